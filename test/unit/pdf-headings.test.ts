import { expect, test } from 'vitest'
import { textOf } from '../support/convert.ts'
import { drawPdf } from '../support/make-pdf.ts'

const PROSE = 'The harbour board met in spring and agreed on the dues for the coming year.'
const BOLD = 'Helvetica-Bold'

const put = (pdf, text, y, { font = 'Helvetica', size = 10, x = 72, colour = 'black' } = {}) =>
  pdf.font(font).fontSize(size).fillColor(colour).text(text, x, y, { lineBreak: false, baseline: 'alphabetic' })

function prose(pdf, top) {
  for (const line of [0, 1, 2]) put(pdf, PROSE, top + line * 12)
}

const headingsIn = (text) => text.split('\n').filter((line) => line.startsWith('#'))

/** `draw` has the room from 130 to 180 between two paragraphs. */
async function headingsOf(draw) {
  const file = await drawPdf((pdf) => {
    prose(pdf.addPage(), 100)
    draw(pdf)
    prose(pdf, 190)
  })
  return headingsIn(await textOf(file, 'a.pdf'))
}

test.each([
  ['bold', 'Mooring fees', { font: BOLD }, '###'],
  ['large', 'Mooring fees', { size: 14 }, '##'],
  ['in another font', 'Mooring fees', { font: 'Times-Roman' }, '###'],
  ['in another colour', 'Mooring fees', { colour: '#3366cc' }, '###'],
  ['in capitals', 'MOORING FEES', {}, '###'],
  ['numbered', '2.1.3 Mooring fees', {}, '####'],
])('finds a heading that is %s', async (_, text, style, marks) => {
  expect(await headingsOf((pdf) => put(pdf, text, 172, style))).toEqual([`${marks} ${text}`])
})

test.each([
  ['a plain short line', 'Mooring fees', {}],
  ['a bold sentence', 'No vessel may moor at the north quay after dark.', { font: BOLD }],
  ['a caption', 'Figure 2: Mooring fees', { font: BOLD }],
  ['an item of a list', '• Mooring fees', { font: BOLD }],
  ['a line of a table of contents', 'Mooring fees ........ 12', { font: BOLD }],
])('takes %s for no heading', async (_, text, style) => {
  expect(await headingsOf((pdf) => put(pdf, text, 172, style))).toEqual([])
})

test('joins the lines of a wrapped heading, and its number', async () => {
  const headings = await headingsOf((pdf) => {
    put(pdf, '4', 160, { font: BOLD })
    put(pdf, 'Fees for vessels that stay', 160, { font: BOLD, x: 95 })
    put(pdf, 'over the winter', 172, { font: BOLD, x: 95 })
  })
  expect(headings).toEqual(['## 4 Fees for vessels that stay over the winter'])
})

test('takes a bold run-in for no heading', async () => {
  const headings = await headingsOf((pdf) => {
    put(pdf, 'Fees for vessels that stay', 178, { font: BOLD })
    put(pdf, 'These are due in', 178, { x: 195 })
  })
  expect(headings).toEqual([])
})

test("takes a table's bold header and labels for no headings", async () => {
  const headings = await headingsOf((pdf) => {
    put(pdf, 'Yearly', 142, { font: BOLD, x: 300 })
    put(pdf, 'Vessel', 153, { font: BOLD })
    put(pdf, 'Fee', 153, { font: BOLD, x: 300 })
    put(pdf, 'Sailing boats', 168, { font: BOLD })
    put(pdf, 'Sloop', 179)
    put(pdf, '120', 179, { x: 300 })
  })
  expect(headings).toEqual([])
})

test("keeps the period under a table's heading as a line of its title", async () => {
  const headings = await headingsOf((pdf) => {
    put(pdf, 'Harbour dues', 144, { font: BOLD })
    put(pdf, 'Year to December', 159, { font: 'Helvetica-BoldOblique' })
    put(put(pdf, 'Sloop', 177), '120', 177, { x: 300 })
  })
  expect(headings).toEqual(['### Harbour dues'])
})

test('takes a running head for a heading only on its first page', async () => {
  const file = await drawPdf((pdf) => {
    for (let page = 0; page < 4; page++) prose(put(pdf.addPage(), 'Harbour report', 70, { size: 14 }), 100)
  })
  const text = await textOf(file, 'a.pdf')
  expect(headingsIn(text)).toEqual(['## Harbour report'])
  expect(text.match(/Harbour report/g)).toHaveLength(4)
})

test('takes a bold line in the top margin for no heading', async () => {
  expect(await headingsOf((pdf) => put(pdf, 'Harbour report', 50, { font: BOLD }))).toEqual([])
})

test('believes the tags of a page', async () => {
  const headings = await headingsOf((pdf) => {
    put(pdf.markContent('Artifact', { type: 'Pagination' }), 'Harbour report', 60, { size: 14 }).endMarkedContent()
    put(pdf.markContent('H3'), 'Mooring fees', 172).endMarkedContent()
  })
  expect(headings).toEqual(['#### Mooring fees'])
})

test('makes a heading of the lines that a bookmark names, on its page alone', async () => {
  const file = await drawPdf((pdf) => {
    for (const page of [1, 2]) {
      prose(pdf.addPage(), 100)
      put(put(pdf, '3 Fees for', 160), 'winter', 172)
      prose(pdf, 190)
      if (page === 2) pdf.outline.addItem('Fees for winter')
    }
  })
  const [first, second] = (await textOf(file, 'a.pdf')).split('[page 2]')
  expect([headingsIn(first), headingsIn(second)]).toEqual([[], ['## 3 Fees for winter']])
})
