import { unpackText } from '../src/documents/document.ts'
import { unpack } from '../src/loading/unpack.ts'
import { compare } from '../src/reading/changes/compare.ts'
import { assets } from '../test/support/assets.ts'
import { sourceOf } from '../test/support/convert.ts'
import { drawPdf } from '../test/support/make-pdf.ts'
import { proseLines } from '../test/support/material.ts'
import { percent, report, reportRatio } from './report.ts'

const PAGES = 300
const CHARS = PAGES * 3400
const EDITS = ['not', '4,812', 'quarterly', '-17', 'except on Sundays']

/** The text, and the text with five edits spread through it. */
function versions(chars) {
  const before = proseLines(chars)
  const after = [...before]
  for (const [index, edit] of EDITS.entries()) {
    const at = Math.floor(((index + 0.5) * before.length) / EDITS.length)
    after[at] = after[at].replace(' ', ` ${edit} `)
  }
  return [before, after].map((lines) => lines.join(' '))
}

/** The text flows, so an edit moves the line and page breaks after it. */
const pdfOf = (text) =>
  drawPdf(
    (pdf) => {
      pdf.addPage()
      for (let start = 0; start < text.length; ) {
        const end = text.indexOf(' the harbour ', start + 5000) + 1 || text.length
        pdf.text(text.slice(start, end))
        start = end
      }
      for (let page = 0; page < pdf.bufferedPageRange().count; page++) {
        pdf.switchToPage(page)
        pdf.text('Harbour report', 72, 30, { lineBreak: false }).text(`${page + 1}`, 300, 750, { lineBreak: false })
      }
    },
    { bufferPages: true },
  )

async function cpuTime(work) {
  const started = process.cpuUsage()
  const value = await work()
  const { user, system } = process.cpuUsage(started)
  return { ms: (user + system) / 1000, value }
}

async function sourceFrom(bytes) {
  const [{ document }] = await unpack({ bytes, name: 'report.pdf', isNamed: true }, { links: false, assets })
  return { label: 'report.pdf', document, filter: {} }
}

export async function run() {
  const pdfs = await Promise.all(versions(CHARS * 1.15).map(pdfOf))
  const converting = await cpuTime(async () => ({
    before: await sourceFrom(pdfs[0]),
    after: await sourceFrom(pdfs[1]),
  }))
  const finding = await cpuTime(() => compare(converting.value))
  const { chars, paging } = converting.value.before.document
  const shown = unpackText(finding.value.document.utf8)
  const found = EDITS.filter((edit) => shown.includes(`Added: ${edit}\n`)).length
  report(`edits found in ${paging.count} pages`, `${found}`, `all ${EDITS.length}`, found === EDITS.length)
  const share = shown.length / chars
  report('of one text shown', `${percent(share)}, ${shown.length} characters`, '< 2%', share < 0.02)
  reportRatio('finding against converting', [finding.ms, converting.ms], 1, 'ms of CPU')

  const times = []
  for (const size of [CHARS * 10, CHARS]) {
    const [before, after] = versions(size).map((text) => sourceOf(text))
    times.push((await cpuTime(() => compare({ before, after }))).ms)
  }
  reportRatio('ten times the text', times, 15, 'ms of CPU')
}
