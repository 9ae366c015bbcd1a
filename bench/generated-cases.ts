import iconv from 'iconv-lite'
import { makeDocx, makeXlsx } from '../test/support/make-office.ts'
import { drawPdf, makePasswordPdf, makePdf, makeScannedPdf } from '../test/support/make-pdf.ts'
import { proseLines } from '../test/support/material.ts'

const ROWS = Array.from({ length: 12 }, (_, row) => [`Route ${row}`, `${row * 37 + 1000}`, `${row}.5%`])

/** Prose with a figure in each sentence, so that there is something to quote and to check. */
const reportLines = (chars, seed) =>
  proseLines(chars, seed).map((line, index) =>
    line.replace(' ', ` ${(((index + seed * 613) * 7919) % 900_000).toLocaleString('en-US')} `),
  )

export function makePage(chars, seed = 1) {
  const menu = Array.from(
    { length: 80 },
    (_, index) => `<li><a href="/departments/number-${index}/overview">Department ${index}</a></li>`,
  )
  const table = `<table>${ROWS.map((row) => `<tr>${row.map((cell) => `<td>${cell}</td>`).join('')}</tr>`).join('')}</table>`
  const lines = reportLines(chars / 2, seed)
  const body = lines.map(
    (line, index) =>
      `${index % 20 ? '' : `<h2>Section ${index / 20}</h2>`}<p class="text"><span>${line}</span> <a href="/notes/${index}/in-full?from=page">Note</a></p>\n`,
  )
  const html = `<!doctype html><title>Café</title><nav><ul>${menu.join('')}</ul></nav><main>${table}${body.join('')}</main><footer><a href="/terms">Terms of use</a></footer>`
  return { html, lines }
}

export const makeLongPdf = (pageCount) =>
  makePdf(Array.from({ length: pageCount }, (_, page) => reportLines(2200, page).join(' ')))

/** Stands in for a corpus, in the same form. */
export async function generatedCases() {
  const prose = reportLines(4000, 1)
  const tablePdf = await drawPdf((pdf) => {
    pdf.addPage()
    for (const [y, row] of ROWS.entries())
      for (const [x, cell] of row.entries()) pdf.text(cell, 72 + x * 120, 100 + y * 16)
  })
  const pages = ['utf-8', 'windows-1252', 'utf-16'].map((encoding, seed) => {
    const { html, lines } = makePage(8000, seed)
    return {
      file: `html/${encoding}.html`,
      bytes: iconv.encode(html, encoding),
      contains: ['Café', ...lines],
      sameLine: ROWS,
      absent: ['Department 3', 'Terms of use'],
    }
  })
  return [
    ...pages,
    {
      file: 'pdf/columns.pdf',
      bytes: await drawPdf((pdf) => pdf.addPage().fontSize(10).text(prose.join(' '), { columns: 2 })),
      contains: prose,
    },
    { file: 'pdf/table.pdf', bytes: tablePdf, sameLine: ROWS },
    { file: 'pdf/long.pdf', bytes: await makeLongPdf(400), contains: reportLines(2200, 399) },
    { file: 'pdf/scan.pdf', bytes: await makeScannedPdf(), expect: 'scan' },
    { file: 'pdf/locked.pdf', bytes: await makePasswordPdf(), expect: 'password' },
    { file: 'office/report.docx', bytes: makeDocx(prose), contains: prose },
    { file: 'office/routes.xlsx', bytes: makeXlsx({ Routes: ROWS }), sameLine: ROWS },
  ].map((each) => ({ expect: 'text', ...each }))
}
