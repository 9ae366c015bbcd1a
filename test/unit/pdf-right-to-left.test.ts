import { expect, test } from 'vitest'
import { textOf } from '../support/convert.ts'
import { makeRawPdf, pdfStream } from '../support/make-pdf.ts'

const hex = (code, digits) => code.toString(16).padStart(digits, '0')

/** Draws the glyphs from left to right. Each word of `drawn` is one glyph, or a figure or a Latin word. */
async function read(drawn: string) {
  const glyphs = drawn.split(' ').flatMap((word) => (/^[!-~]+$/.test(word) ? [...word.replace('_', ' ')] : word))
  const pairs = glyphs.map(
    (text, at) => `<${hex(65 + at, 2)}> <${[...text].map((c) => hex(c.charCodeAt(0), 4)).join('')}>`,
  )
  const map = `begincmap 1 begincodespacerange <00> <FF> endcodespacerange ${pairs.length} beginbfchar ${pairs.join(' ')} endbfchar endcmap`
  const content = `BT /F1 10 Tf 72 700 Td <${glyphs.map((_, at) => hex(65 + at, 2)).join('')}> Tj ET`
  const font = '<< /Subtype /Type1 /BaseFont /Courier /ToUnicode 3 0 R >>'
  const pdf = makeRawPdf([pdfStream(content)], { font, extras: [pdfStream(map)] })
  return (await textOf(pdf, 'a.pdf')).trimEnd().split('\n').at(-1)
}

test.each([
  ['shaped letters and a ligature', '\ufee1 \ufefc \ufeb3', 'سلام'],
  ['a ligature of plain letters', 'م لا س', 'سلام'],
  ['a full stop after a figure', '.450 _ ר י ח מ', 'מחיר 450.'],
  ['a comma between figures', '7 _ ,1,200 _ ר י ח מ', 'מחיר 1,200, 7'],
  ['brackets named by shape', '.( ל ו ח ) _ 08:00-16:30 _ ח ו ת פ', 'פתוח 08:00-16:30 (חול).'],
  ['brackets named as typed', '.) ל ו ח ( _ 08:00-16:30 _ ח ו ת פ', 'פתוח 08:00-16:30 (חול).'],
  ['a figure in brackets', '(15%) _ ה ח נ ה', 'הנחה (15%)'],
  ['a range and a share in Arabic', '%12 _ 2024-2020 _ م ا ع', 'عام 2020-2024 12%'],
  ['a Latin name', '.Sea_Pink _ ה י י נ ו א ה', 'האונייה Sea Pink.'],
  ['a Hebrew phrase in English', 'They_wrote _ ב ו ט _ ם ו י _ on_page _ 4.', 'They wrote יום טוב on page 4.'],
])('reads %s as typed', async (_, drawn, typed) => {
  expect(await read(drawn)).toBe(typed)
})
