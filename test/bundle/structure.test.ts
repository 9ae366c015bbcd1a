import { expect, test } from 'vitest'
import { startPlugin } from '../support/fixtures.ts'
import { makeXlsx } from '../support/make-office.ts'
import { drawPdf } from '../support/make-pdf.ts'
import { makePptx } from '../support/make-slides.ts'
import { isForNotes } from '../support/material.ts'

test.each([
  ['a.pptx', makePptx(['North quay', '', 'South quay']), '[slide 3]\nSouth quay'],
  ['a.xlsx', makeXlsx({ A: [['North quay', 1]], B: [], C: [['South quay', 2]] }), '## C\n\n| South quay'],
])('`pages` picks the third of %s', async (file, bytes, sent) => {
  const host = await startPlugin({ files: { [file]: bytes } })
  await host.squeeze({ file, pages: '3' })
  expect(host.requests[0].text).toContain(sent)
  expect(host.requests[0].text).not.toContain('North')
})

test("repeats a PDF table's header in every part, and above a row that `find` picks", async () => {
  const rows = Array.from({ length: 900 }, (_, index) => [`Harbour account ${index}`, `${index}.25`, `${index}.75`])
  const pdf = await drawPdf((document) => {
    document.addPage({ size: [612, 13_000] }).fontSize(10)
    for (const [y, row] of [['(in millions)'], ['Item', '2024', '2023'], ...rows].entries())
      for (const [x, cell] of row.entries()) document.text(cell, 72 + x * 150, 80 + y * 14, { lineBreak: false })
  })
  const host = await startPlugin({
    files: { 'a.pdf': pdf },
    windows: { quick: { window: 8192 }, spare: { window: 8192 } },
  })
  await host.squeeze({ file: 'a.pdf', split: true })
  const parts = host.requests.splice(0).filter(isForNotes)
  expect(parts.length).toBeGreaterThan(1)
  await host.squeeze({ file: 'a.pdf', find: 'account 700' })
  for (const { text } of [...parts, host.requests[0]]) expect(text).toContain('(in millions)\nItem\t2024\t2023\n')
})
