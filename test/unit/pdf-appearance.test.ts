import { expect, test } from 'vitest'
import { textOf } from '../support/convert.ts'
import { assemblePdf, pdfStream } from '../support/make-pdf.ts'

const OPENING = 'An opening line that is long enough for the page not to be taken for a scan.'
const UNSEEN = '(Text that is painted over, in the colour of its background or in a hidden layer is left out.)'
/** Every glyph of Courier at 10 points is 6 wide. */
const put = (text, x, y, size = 10) => `BT /F1 ${size} Tf ${x} ${y} Td (${text}) Tj ET `
const row = (cells, y) => cells.map((cell, at) => (cell ? put(cell, 72 + at * 100, y) : '')).join('')
const mapping = (pairs) =>
  pdfStream(`begincmap 1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfchar ${pairs} endbfchar endcmap`)

/** Object 3 is a layer that is off, and 4 is `extra`. */
async function read(pages, { extra = 'null', font = '/BaseFont /Courier', page = '', catalog = '' } = {}) {
  const streams = [pages].flat()
  const resources = `/Font << /F1 << /Subtype /Type1 /BaseFont /Courier >> /F2 << /Subtype /Type1 ${font} >> >>
    /Properties << /Off 3 0 R >> /XObject << /X 4 0 R >> /ExtGState << /Half << /ca 0.4 >> /Ink << /BM /Multiply >> >>`
  const pdf = assemblePdf([
    `<< /Type /Catalog /Pages 2 0 R /OCProperties << /OCGs [3 0 R] /D << /OFF [3 0 R] >> >> ${catalog} >>`,
    `<< /Type /Pages /Count ${streams.length} /Kids [${streams.map((_, at) => `${5 + at * 2} 0 R`).join(' ')}] >>`,
    '<< /Type /OCG /Name (Old) >>',
    extra,
    ...streams.flatMap((stream, at) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << ${resources} >> ${page} /Contents ${6 + at * 2} 0 R >>`,
      pdfStream(put(OPENING, 72, 770) + stream),
    ]),
  ])
  const lines = (await textOf(pdf, 'a.pdf')).trimEnd().split('\n')
  return lines.filter((line) => line !== OPENING && !line.startsWith('[page'))
}

const RENT = put('Rent 900 750 a month', 100, 500)

test.each([
  ['glyph', [...'Bill 1100'].map((c, at) => put(c, 100 + at * 6, 500) + put(c, 100.4 + at * 6, 500)).join('')],
  ['word', put('Bill', 100, 500) + put('Bill', 100.3, 500) + put('1100', 130, 500) + put('1100', 130, 500)],
  ['line', [0, 0.3, 0.6].map((shift) => put('Bill 1100', 100 + shift, 500 - shift)).join('')],
])('reads bold once when each %s is drawn again', async (_, content) => {
  expect(await read(content)).toEqual(['Bill 1100'])
})

test.each([
  ['a stroke', `${RENT} 130 503 m 148 503 l S`, ''],
  ['a thin rectangle drawn first', `130 502.5 18 0.7 re f ${RENT}`, ''],
  ['a rule on a turned page', `0 1 -1 0 612 0 cm ${RENT} 130 503 m 148 503 l S`, ''],
  [
    'an annotation',
    RENT,
    '/Annots [<< /Subtype /StrikeOut /Rect [130 497 148 509] /QuadPoints [130 509 148 509 130 497 148 497] >>]',
  ],
])('marks text that is struck by %s', async (_, content, page) => {
  expect(await read(content, { page })).toContain('Rent ~~900~~ 750 a month')
})

test('strikes a phrase as one, and part of a word alone', async () => {
  expect(await read(`${RENT} 130 503 m 172 503 l S`)).toEqual(['Rent ~~900 750~~ a month'])
  expect(await read(`${RENT} 130 503 m 142 503 l S`)).toEqual(['Rent ~~90~~0 750 a month'])
})

test.each([
  ['an underline', `${RENT} 100 498.5 m 220 498.5 l S`],
  ['a grid line behind it', `20 503 m 590 503 l S ${RENT}`],
  ['a shaded row', `0.9 g 90 495 300 16 re f 0 g ${RENT}`],
  ['a see-through highlight', `${RENT} /Half gs 90 495 300 16 re f`],
  ['a blended highlight', `${RENT} /Ink gs 90 495 300 16 re f`],
  ['a cell border across a letter', `${RENT} 102.5 490 1 30 re f`],
  ['a frame', `${RENT} 90 490 300 30 re 91 491 298 28 re f*`],
  ['paint that is clipped away', `${RENT} 0 0 50 50 re W n 0 0 612 792 re f`],
  ['paint in a layer that is off', `${RENT} /OC /Off BDC 90 495 300 16 re f EMC`],
])('leaves text alone under %s', async (_, content) => {
  expect(await read(content)).toEqual(['Rent 900 750 a month'])
})

test('leaves out text that is painted over, and says so', async () => {
  const content = `${put('Due 940 now', 100, 500)} 1 g 123 497 20 12 re f 0 g ${put('945', 124, 500)}`
  expect(await read(content)).toEqual(['Due 945 now', UNSEEN])
})

test('leaves out a layer that is off, in the page or as a form', async () => {
  const extra = pdfStream(put('Older', 100, 400), '/Subtype /Form /BBox [0 0 612 792] /OC 3 0 R')
  const content = `/OC /Off BDC ${put('Old', 100, 500)} EMC /X Do /X Do ${put('New', 100, 500)}`
  expect(await read(content, { extra })).toEqual(['New', UNSEEN])
})

test.each([
  ['grey', `q 0.8 g ${put('PAID', 150, 478, 50)} Q`],
  ['red', `q 1 0 0 rg ${put('PAID', 160, 484, 20)} Q`],
  ['see-through between cells', `q /Half gs ${put('PAID', 205, 484, 20)} Q`],
  ['tagged', `/Artifact << /Subtype /Watermark >> BDC ${put('PAID', 220, 486)} EMC`],
])('keeps a stamp out of a table when it is %s', async (_, stamp) => {
  const rows = [
    ['Item', 'Net', 'Tax'],
    ['Rope', '18.00', '3.60'],
    ['Tar', '5.00', '1.00'],
  ]
  const lines = await read(rows.map((cells, at) => row(cells, 500 - at * 14)).join('') + stamp)
  expect(lines).toEqual([...rows.map((cells) => cells.join('\t')), '[stamp: PAID]'])
})

test.each([
  ['a private-use code of Symbol', '/BaseFont /Symbol', 'F0B3', '≥'],
  ['a control code with a glyph name', '/BaseFont /Courier /Encoding << /Differences [65 /minus] >>', '0002', '−'],
  ['a soft hyphen that is drawn', '/BaseFont /Courier', '00AD', '-'],
  ['a code with no meaning', '/BaseFont /Courier', 'E123', '\ufffd'],
  ['a Kangxi radical', '/BaseFont /Courier', '2F49', '月'],
  ['a supplementary radical', '/BaseFont /Courier', '2ED3', '长'],
])('reads %s', async (_, font, code, character) => {
  const content = 'BT 100 500 Td /F2 10 Tf (A) Tj /F1 10 Tf (18) Tj ET'
  const options = { font: `${font} /ToUnicode 4 0 R`, extra: mapping(`<41> <${code}>`) }
  expect(await read(content, options)).toEqual([`${character}18`])
})

test('reads ActualText in place of its glyphs', async () => {
  const span = (text, glyphs) => `/Span << /ActualText (${text}) >> BDC (${glyphs}) Tj EMC`
  const content = `BT /F1 10 Tf 100 500 Td (4) Tj ${span('.', ' ')} (5 ) Tj ${span('kg net', 'x y z')} ( each) Tj ET`
  expect(await read(content)).toEqual(['4.5 kg net each'])
})

test('keeps the glyphs where ActualText means nothing', async () => {
  expect(await read(`/Span << /ActualText <FEFFFFFD> >> BDC ${put('1.5', 100, 500)} EMC`)).toEqual(['1.5'])
})

const HEADER = ['Day', 'Out', 'In', 'Left']
const [CREDIT, DEBIT] = [
  ['2 May', '', '7.00', '9.00'],
  ['3 May', '4.00', '', '5.00'],
]

test.each([
  ['in a table of one row', [[HEADER, CREDIT]]],
  ['where no row is full', [[CREDIT, DEBIT]]],
  ['on later pages that have only credits', [[HEADER, DEBIT], [CREDIT, CREDIT], [CREDIT]]],
])('keeps empty cells %s', async (_, pages) => {
  const lines = await read(pages.map((rows) => rows.map((cells, at) => row(cells, 700 - at * 14)).join('')))
  expect(lines).toEqual(pages.flat().map((cells) => cells.join('\t')))
})

test('reads the fields of a dynamic XFA form, or says that it is one', async () => {
  const catalog = '/NeedsRendering true /AcroForm << /Fields [] /DR << /Font << >> >> /XFA 4 0 R >>'
  const form = `<xdp:xdp xmlns:xdp="http://ns.adobe.com/xdp/"><template xmlns="http://www.xfa.org/schema/xfa-template/3.3/">
    <subform name="claim" layout="tb"><pageSet><pageArea><contentArea w="500pt" h="700pt"/><medium short="612pt" long="792pt"/></pageArea></pageSet>
    <field name="sum" w="200pt" h="20pt"><ui><numericEdit/></ui><caption><value><text>Sum claimed</text></value></caption></field></subform></template>
    <xfa:datasets xmlns:xfa="http://www.xfa.org/schema/xfa-data/1.0/"><xfa:data><claim><sum>412</sum></claim></xfa:data></xfa:datasets></xdp:xdp>`
  expect(await read('', { catalog, extra: pdfStream(form) })).toEqual(['Sum claimed 412'])
  expect((await read('', { catalog, extra: pdfStream('<broken') })).join()).toContain('XFA form')
})
