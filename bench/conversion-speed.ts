import { execFileSync, spawnSync } from 'node:child_process'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { sum } from '../src/common/text.ts'
import { loadPlugin } from '../test/support/plugin-host.ts'
import { startBarePdfJs } from './bare-pdfjs.ts'
import { convertCase, ofKind } from './corpus.ts'
import { spreadRanges } from './page-ranges.ts'
import { note, reportRatio, timeSideBySide } from './report.ts'
import { turndownCase } from './turndown.ts'

const PDFTOTEXT_ROUNDS = 5

const forEach = (cases, convert) => async () => {
  for (const each of cases) await convert(each)
}

async function measureHtml(pages) {
  const sides = [convertCase, turndownCase].map((convert) => forEach(pages, (each) => convert(each, { links: false })))
  reportRatio('HTML against turndown, both from bytes', await timeSideBySide(sides, 15), 0.5)
}

async function measurePdfs(pdfs) {
  // File by file, because a turn through all of them lasts long enough for the machine's speed to drift.
  const medians = []
  const bare = startBarePdfJs()
  for (const each of pdfs)
    medians.push(await timeSideBySide([() => convertCase(each), () => bare.extractText(each.bytes)], 15))
  await bare.stop()
  const totals = [0, 1].map((side) => sum(medians.map((times) => times[side])))
  reportRatio('PDF against bare pdf.js', totals, 1.4)
}

async function measureLongestPdf(pdfs, { packed, scratch }) {
  if (spawnSync('pdftotext', ['-v']).error)
    return note('against pdftotext', 'not measured, because it is not installed')
  const counted = []
  for (const each of pdfs) counted.push({ ...each, pageCount: (await convertCase(each)).paging.count })
  const [{ bytes, pageCount }] = counted.sort((a, b) => b.pageCount - a.pageCount)
  // Other pages each time, so that none comes from the cache.
  const ranges = spreadRanges(pageCount, PDFTOTEXT_ROUNDS, 5)
  if (ranges.length === 0) return note('against pdftotext', `not measured: the longest PDF has only ${pageCount} pages`)
  const path = join(scratch, 'long.pdf')
  await writeFile(path, bytes)
  const reply = () => 'It says "the first line" and 1,234.'
  const host = await loadPlugin(packed.folder, {
    files: { 'long.pdf': bytes },
    windows: { quick: { window: 1_000_000 } },
    reply,
  })
  await host.squeeze({ file: 'long.pdf' })
  const [again, fivePages, pdftotext] = await timeSideBySide(
    [
      () => host.squeeze({ file: 'long.pdf', prompt: 'And another thing?' }),
      () => host.squeeze({ file: 'long.pdf', pages: ranges.pop() }),
      () => execFileSync('pdftotext', [path, '-'], { maxBuffer: 2 ** 28 }),
    ],
    PDFTOTEXT_ROUNDS,
  )
  await host.unload()
  reportRatio(`a second question on the longest PDF (${pageCount} pages) against pdftotext`, [again, pdftotext], 0.3)
  reportRatio('5 of its pages against pdftotext on all', [fivePages, pdftotext], 0.3)
}

export async function run({ cases, ...place }) {
  const readable = cases.filter(({ expect }) => expect === 'text')
  const [pages, pdfs] = [ofKind(readable, 'html'), ofKind(readable, 'pdf')]
  if (pages.length > 0) await measureHtml(pages)
  if (pdfs.length === 0) return
  await measurePdfs(pdfs)
  await measureLongestPdf(pdfs, place)
}
