import { spawnSync } from 'node:child_process'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { drawPage } from '../src/formats/ocr/draw-page.ts'
import { asPgm } from '../src/formats/ocr/grey.ts'
import { startRecogniser } from '../src/formats/ocr/recognise.ts'
import { textIn } from '../src/formats/pdf/layout.ts'
import { assets } from '../test/support/assets.ts'
import { readCases } from './filings.ts'
import { note, reportRatio, reportShare } from './report.ts'

export const MEASURES = [
  { name: 'words', pattern: /[A-Za-z]{4,}/g, target: 0.97 },
  { name: 'figures', pattern: /\d[\d.,]+\d/g, target: 0.97 },
  { name: 'Chinese pairs', pattern: /[\u4e00-\u9fff]{2}/g, target: 0.95 },
]

/** It is handed a PDF's page ready drawn, while our time includes the drawing. */
function nativeCpuMs(picture) {
  const command = 'TIMEFORMAT="%U %S"; time OMP_THREAD_LIMIT=1 tesseract - - -l eng+chi_sim --psm 1 >/dev/null 2>&1'
  const { status, stderr } = spawnSync('bash', ['-c', command], { input: picture, encoding: 'utf8' })
  const [user, system] = stderr?.split(' ').map(Number) ?? []
  return status === 0 ? (user + system) * 1000 : Number.NaN
}

/** For each word or figure of the pages' `wanted` text, whether what was `read` holds it. */
export const heldIn = (pages, pattern) =>
  pages.flatMap(({ wanted, read }) => {
    const solid = read.normalize('NFKC').replace(/\s/g, '')
    return (wanted.normalize('NFKC').match(pattern) ?? []).map((each) => solid.includes(each))
  })

export async function run({ options: { scans } }) {
  if (!scans) return note('not measured', 'give --scans <folder>')
  const pages = []
  const cpu = [0, 0]
  let recognise
  for (const { file, text } of await readCases(scans)) {
    const bytes = await readFile(join(scans, file))
    const kind = file.endsWith('.pdf') ? 'PDF' : 'picture'
    const before = process.cpuUsage()
    recognise ??= await startRecogniser(assets)
    const { blocks } = await recognise({ kind, bytes, number: 1 })
    const { user, system } = process.cpuUsage(before)
    cpu[0] += (user + system) / 1000
    cpu[1] += nativeCpuMs(kind === 'PDF' ? asPgm(await drawPage(bytes, 1, assets)) : bytes)
    pages.push({ wanted: text, read: textIn(blocks) })
  }
  for (const { name, pattern, target } of MEASURES) {
    const held = heldIn(pages, pattern)
    reportShare(name, held.filter(Boolean).length, held.length, target)
  }
  if (Number.isNaN(cpu[1])) note('CPU time', 'not compared, because tesseract with eng and chi_sim is not installed')
  else reportRatio("CPU time against the system's Tesseract", cpu, 1.3)
}
