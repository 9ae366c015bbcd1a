import { expect, test } from 'vitest'
import { convert, entriesOf, problemOf } from '../support/convert.ts'
import { makeDocx, makeXlsx } from '../support/make-office.ts'
import { drawPdf } from '../support/make-pdf.ts'
import { makeOdp, makePptx } from '../support/make-slides.ts'

const only = (number) => ({ pages: [{ first: number, last: number }] })
const tablesOf = ({ text, tables }) =>
  tables.map(({ header, end }) => [text.slice(header.start, header.end), text.slice(header.end, end)])
const pdfOf = (rows) =>
  drawPdf((pdf) => {
    pdf.addPage()
    for (const [y, row] of rows.entries())
      for (const [x, cell] of row.split('\t').entries())
        pdf.fontSize(row === 'Accounts' ? 16 : 10).text(cell, 72 + x * 150, 80 + y * 24, { lineBreak: false })
  })

test('takes the headings and tables of a page from its markup, and not from text that looks like them', async () => {
  const html =
    '<title>T</title><p># no heading</p><h2>Fares <b>now</b></h2><table><tr><th>a<th>b<tr><td>1<td>2</table><p>end'
  const document = await convert(html, 'a.html')
  expect(document.sections).toEqual([
    { unit: 'heading', title: 'Fares now', start: document.text.indexOf('## F'), end: document.text.length },
  ])
  expect(tablesOf(document)).toEqual([['| a | b |\n|---|---|\n', '| 1 | 2 |\n']])
  expect((await convert(makeDocx(['# no heading']), 'a.docx')).sections).toEqual([])
})

test.each([
  ['pptx', makePptx],
  ['odp', makeOdp],
])('numbers the slides of a %s, empty ones included', async (extension, make) => {
  const [deck, name] = [make(['码头', '', '[slide 9]']), `a.${extension}`]
  expect(await convert(deck, name)).toMatchObject({
    text: '[slide 1]\n码头\n\n[slide 2]\n[slide 3]\n(slide 9)\n',
    paging: { unit: 'slide', count: 3 },
    marks: [
      { start: 0, end: 9 },
      { start: 14, end: 23 },
      { start: 24, end: 33 },
    ],
  })
  expect(await problemOf(convert(deck, name, only(4)))).toMatchObject({ code: 'pages-out-of-range', pageCount: 3 })
  expect(await problemOf(convert(make(['', '']), name))).toEqual({ code: 'empty' })
})

test('numbers sheets past an empty one, and names a lone sheet', async () => {
  const rows = [['In euros'], ['a', 'b', 'c'], [1, 2, 3]]
  const third = await convert(makeXlsx({ One: [['x', 'y']], Blank: [], 'R&D 表': rows }), 'a.xlsx', only(3))
  expect(third.sections).toEqual([{ unit: 'sheet', number: 3, title: 'R&D 表', start: 0, end: third.text.length }])
  expect(tablesOf(third)).toEqual([['In euros\n| a | b | c |\n|---|---|---|\n', '| 1 | 2 | 3 |\n']])
  expect((await convert(makeXlsx({ Lone: rows }), 'a.xlsx', only(1))).sections).toMatchObject([
    { number: 1, title: 'Lone' },
  ])
})

test("gives each of a PDF's tables its own header, and none to rows that have none", async () => {
  const first = [
    'Accounts',
    '(in millions)',
    'Item\t2024\t2023',
    'Assets',
    'Cash\t1,200\t900',
    'Rate\tn/a\tn/a',
    'Debt\t5\t6',
  ]
  const rest = ['Staff\t2022\t2021', 'Pilots\t7\t8', 'Other matters follow.', 'Boats\t3\t4', 'Cars\t5\t6']
  const document = await convert(await pdfOf([...first, ...rest]), 'a.pdf')
  expect(tablesOf(document)).toEqual([
    ['## Accounts\n(in millions)\nItem\t2024\t2023\n', `${first.slice(3).join('\n')}\n`],
    ['Staff\t2022\t2021\n', 'Pilots\t7\t8\n'],
  ])
  expect(document.sections).toMatchObject([{ unit: 'page' }, { unit: 'heading', title: 'Accounts', start: 9 }])
})

test('reads the files attached to a PDF or pinned to its pages, each under a name of its own', async () => {
  const pdf = await drawPdf((document) => {
    document.addPage().text('Open this in a viewer')
    document.file(Buffer.from('first'), { name: 'a/note.txt' })
    document.file(Buffer.from('second'), { name: '../note.txt' })
    document.fileAnnotation(10, 10, 20, 20, { src: Buffer.from('third'), name: 'pinned.txt' })
  })
  const entries = await entriesOf(pdf, 'a.pdf')
  expect(entries.map(({ path }) => path)).toEqual(['', 'note.txt', '2/note.txt', 'pinned.txt'])
  expect(
    entries
      .slice(1)
      .map(({ document }) => document.text.trim())
      .sort(),
  ).toEqual(['first', 'second', 'third'])
})
