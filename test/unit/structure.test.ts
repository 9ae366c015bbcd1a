import { strToU8, unzipSync, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { rowsOf } from '../../src/documents/cells.ts'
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
    { unit: 'heading', title: 'Fares now', level: 2, start: document.text.indexOf('## F'), end: document.text.length },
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
    ['', 'Boats\t3\t4\nCars\t5\t6\n'],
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

const numbered = (document) =>
  [...rowsOf(document, document.tables[0])]
    .filter(({ start }) => start >= document.tables[0].header.end)
    .map(({ number, start, end }) => `${number} ${document.text.slice(start, end).trimEnd()}`)
const xlsxRow = (number, texts, attributes = '') =>
  `<row r="${number}"${attributes}>${texts.map((text, index) => `<c r="${'ABC'[index]}${number}" t="inlineStr"><is><t>${text}</t></is></c>`).join('')}</row>`
const xlsxOf = (rows, after = '') => {
  const files = unzipSync(makeXlsx({ Blank: [], Data: [] }))
  files['xl/worksheets/sheet2.xml'] = strToU8(
    `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>${rows.join('')}</sheetData>${after}</worksheet>`,
  )
  return zipSync(files)
}

test.each([12, 900_000])('gives the rows of an xlsx the numbers that Excel shows, up to %i', async (last) => {
  const rows = [
    xlsxRow(3, ['Title']),
    xlsxRow(5, ['a', 'b', 'c']),
    xlsxRow(6, ['hid', 'den'], ' hidden="1"'),
    xlsxRow(8, ['merged', 'x']),
    xlsxRow(last, ['y', 'z']),
  ]
  const book = xlsxOf(rows, '<mergeCells><mergeCell ref="A8:A9"/></mergeCells>')
  expect(numbered(await convert(book, 'a.xlsx', only(2)))).toEqual([
    '6 | hid | den | |',
    '8 | merged | x | |',
    '9 | merged | | |',
    `${last} | y | z | |`,
  ])
})

test('numbers rows past a value that a merged cell covers', async () => {
  const withLast = async (last) => {
    const rows = [xlsxRow(2, ['a', 'b']), xlsxRow(3, ['m', 'x']), xlsxRow(4, ['covered']), xlsxRow(last, ['y', 'z'])]
    return numbered(await convert(xlsxOf(rows, '<mergeCells><mergeCell ref="A3:A4"/></mergeCells>'), 'a.xlsx'))
  }
  expect(await withLast(7)).toEqual(['3 | m | x |', '4 | m | |', '7 | y | z |'])
  expect(await withLast(900_000)).toEqual(['3 | m | x |', '4 | m | |', '900000 | y | z |'])
})

test('gives the rows of an ods the numbers that Calc shows', async () => {
  const row = (texts, repeats = 1, attributes = '') =>
    `<table:table-row table:number-rows-repeated="${repeats}"${attributes}>${texts.map((text) => `<table:table-cell office:value-type="string"><text:p>${text}</text:p></table:table-cell>`).join('') || '<table:table-cell/>'}</table:table-row>`
  const rows = [
    row([], 2),
    row(['a', 'b']),
    row(['c', 'd'], 2),
    row([], 5000),
    row(['hid', 'den'], 1, ' table:visibility="collapse"'),
    row(['y', 'z']),
    row([], 1_000_000),
  ]
  const spaces = ['office', 'table', 'text'].map(
    (name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
  )
  const book = zipSync({
    mimetype: strToU8('application/vnd.oasis.opendocument.spreadsheet'),
    'content.xml': strToU8(
      `<office:document-content ${spaces.join(' ')}><office:body><office:spreadsheet><table:table table:name="S">${rows.join('')}</table:table></office:spreadsheet></office:body></office:document-content>`,
    ),
  })
  expect(numbered(await convert(book, 'a.ods'))).toEqual([
    '4 | c | d |',
    '5 | c | d |',
    '5006 | hid | den |',
    '5007 | y | z |',
  ])
})
