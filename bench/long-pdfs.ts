import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { sum } from '../src/common/text.ts'
import { withPdf } from '../src/formats/pdf/open-pdf.ts'
import { convertInRanges } from '../src/loading/page-ranges.ts'
import { WorkerPool } from '../src/workers/pool.ts'
import { assets } from '../test/support/assets.ts'
import { startBarePdfJs } from './bare-pdfjs.ts'
import { readCases } from './filings.ts'
import { note, report, reportRatio } from './report.ts'

const FILINGS = 3
const { signal } = new AbortController()

async function timed(work) {
  const started = performance.now()
  const value = await work()
  return { ms: performance.now() - started, value }
}

/** A first read, so no process is warm. */
async function inNewPool(packed, work) {
  const pool = new WorkerPool(pathToFileURL(join(packed.folder, 'dist/worker.js')))
  try {
    return await timed(() => work(pool))
  } finally {
    pool.stopIdle()
  }
}

export async function run({ packed, options: { filings } }) {
  if (!filings) return note('not measured', 'give --filings <folder>')
  const pdfs = []
  for (const name of new Set((await readCases(filings)).map(({ file }) => file))) {
    const bytes = await readFile(join(filings, name))
    pdfs.push({ name, bytes, count: await withPdf(bytes, assets, async ({ pdf }) => pdf.numPages) })
  }
  const times = []
  const pdfJs = startBarePdfJs()
  await pdfJs.extractText(pdfs[0].bytes)
  for (const { name, bytes, count } of pdfs.sort((a, b) => b.count - a.count).slice(0, FILINGS)) {
    const request = { inputs: [{ bytes, name, isNamed: true }], links: false }
    const shared = await inNewPool(packed, (pool) => convertInRanges(pool, request, signal, () => {}))
    const alone = await inNewPool(packed, (pool) => pool.run('convert', request, signal))
    const bare = await timed(() => pdfJs.extractText(bytes))
    const isSame = Buffer.compare(...[shared, alone].map(({ value }) => value[0][0].document.utf8)) === 0
    const [inRanges, inOne, inPdfJs] = [shared, alone, bare].map(({ ms }) => Math.round(ms))
    report(
      `${count} pages`,
      `${inRanges} ms in ranges, ${inOne} in one process, ${inPdfJs} in bare pdf.js; ${isSame ? 'the same' : 'DIFFERENT'} text`,
      'the same text',
      isSame,
    )
    reportRatio(`${count} pages, against bare pdf.js`, [inRanges, inPdfJs], 1)
    times.push([inRanges, inOne])
  }
  await pdfJs.stop()
  reportRatio(
    'ranges against one process',
    [0, 1].map((side) => sum(times.map((each) => each[side]))),
    0.75,
  )
}
