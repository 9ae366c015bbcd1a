import { execFileSync, spawnSync } from 'node:child_process'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { getDocument } from 'pdfjs-dist/legacy/build/pdf.mjs'
import { sum } from '../src/common/text.ts'
import { decodeText } from '../src/documents/decode.ts'
import { convertHtml } from '../src/documents/html/convert-html.ts'
import { assets } from '../test/support/assets.ts'
import { loadPlugin } from '../test/support/plugin-host.ts'
import { turndown } from './conversion-scores.ts'
import { convertCase, ofKind } from './corpus.ts'
import { note, ratio, reportRatio, timeSideBySide } from './report.ts'

async function barePdfJs({ bytes }) {
  const task = getDocument({ data: new Uint8Array(bytes), cMapUrl: assets.cMapDirectory, verbosity: 0 })
  const pdf = await task.promise
  for (let page = 1; page <= pdf.numPages; page++) await (await pdf.getPage(page)).getTextContent()
  await task.destroy()
}

const forEach = (cases, convert) => async () => {
  for (const each of cases) await convert(each)
}

export async function run({ cases, packed, scratch }) {
  const pages = ofKind(cases, 'html')
  const decode = (each) => decodeText(each, 'html')
  const texts = pages.map(decode)
  // Turndown takes text, so both sides start from it, and decoding is shown apart.
  const [ours, theirs, decoding] = await timeSideBySide(
    [forEach(texts, (html) => convertHtml(html, { links: false })), forEach(texts, turndown), forEach(pages, decode)],
    15,
  )
  reportRatio('HTML against turndown', [ours, theirs], 0.5)
  note('with decoding added to both', ratio((ours + decoding) / (theirs + decoding)))

  const pdfs = ofKind(cases, 'pdf').filter(({ expect }) => expect === 'text')
  // File by file, because a turn through all of them lasts long enough for the machine's speed to drift.
  const medians = []
  for (const each of pdfs) medians.push(await timeSideBySide([() => convertCase(each), () => barePdfJs(each)], 15))
  const totals = [0, 1].map((side) => sum(medians.map((times) => times[side])))
  reportRatio('PDF against bare pdf.js', totals, 1.3)

  if (spawnSync('pdftotext', ['-v']).error)
    return note('against pdftotext', 'not measured, because it is not installed')
  const [{ bytes }] = pdfs.toSorted((a, b) => b.bytes.length - a.bytes.length)
  const path = join(scratch, 'long.pdf')
  await writeFile(path, bytes)
  const reply = () => 'It says "the first line" and 1,234.'
  const host = await loadPlugin(packed.folder, {
    files: { 'long.pdf': bytes },
    windows: { quick: { window: 1_000_000 } },
    reply,
  })
  await host.squeeze({ file: 'long.pdf' })
  let first = 1
  const [again, fivePages, pdftotext] = await timeSideBySide([
    () => host.squeeze({ file: 'long.pdf', prompt: 'And another thing?' }),
    // Other pages each time, so that none comes from the cache.
    () => {
      first += 60
      return host.squeeze({ file: 'long.pdf', pages: `${first}-${first + 4}` })
    },
    () => execFileSync('pdftotext', [path, '-'], { maxBuffer: 2 ** 28 }),
  ])
  await host.unload()
  reportRatio('a second question on the longest PDF against pdftotext', [again, pdftotext], 0.3)
  reportRatio('5 of its pages against pdftotext on all', [fivePages, pdftotext], 0.3)
}
