import { expect, test } from 'vitest'
import { rowsOf } from '../../src/documents/cells.ts'
import { convert, problemOf, textOf } from '../support/convert.ts'
import { makeZip } from '../support/make-office.ts'

const make = (kind, body, styles = '', parts = {}) =>
  makeZip({
    mimetype: `application/vnd.oasis.opendocument.${kind}`,
    'content.xml': `<o:document-content><o:automatic-styles>${styles}</o:automatic-styles><o:body><o:${kind}>${body}</o:${kind}></o:body></o:document-content>`,
    ...parts,
  })
const item = (text, more = '') => `<list-item><p>${text}</p>${more}</list-item>`
const sheet = (name, cells, repeats = 1) =>
  `<table name="${name}"><table-row number-rows-repeated="2"/><table-row number-rows-repeated="${repeats}">${cells}</table-row></table>`
const frame = (kind, text) => `<frame class="${kind}"><text-box><p>${text}</p></text-box></frame>`
const oursIn = ({ text, marks }) => marks.map(({ start, end }) => text.slice(start, end))

test.each([
  ['a private-use character', '<p>12\uf735</p>', '12\uf735'],
  ['text around elements', '<p>甲<span>乙</span>丙<s c="2"/>丁<line-break/>戊</p>', '甲乙丙  丁\n戊'],
  ['a deletion', '<tracked-changes><deletion><p>40</p></deletion></tracked-changes><p>55</p>', '55'],
  [
    'a footnote',
    '<p>9<note><note-citation>1</note-citation><note-body><p>Net</p></note-body></note></p>',
    '9[^1]\n\n[^1]: Net',
  ],
  ['a text box', '<p>a<frame><text-box><p>Box</p></text-box></frame>b</p>', 'ab\n\nBox'],
  ['code', '<p style-name="Source_20_Code">a</p><p style-name="Source_20_Code"><s/>b</p>', '```\na\n b\n```'],
  ['a quotation', '<p style-name="Quotations">a</p><p style-name="Quotations">b</p>', '> a\n> b'],
])('reads %s in an odt', async (_, body, shown) => {
  expect(await textOf(make('text', body), 'a.odt')).toBe(`${shown}\n`)
})

test('numbers headings, nested lists and a list that goes on', async () => {
  const styles = `<outline-style><l level="1" num-format="I"/></outline-style>
    <list-style name="L"><l level="1" num-format="1" start-value="4"/><l level="2" num-format="a" display-levels="2" num-suffix=")"/></list-style>`
  const body = `<h outline-level="1">Terms</h><list style-name="L">${item('Rent', `<list>${item('Due')}</list>`)}</list>
    <p>Aside</p><list style-name="L" continue-numbering="true">${item('Term')}</list><list>${item('Dot')}</list>`
  expect(await textOf(make('text', body, styles), 'a.odt')).toBe(
    '# I. Terms\n\n4. Rent\n  4.a) Due\n\nAside\n\n5. Term\n\n- Dot\n',
  )
})

test('keeps a formula in its sentence', async () => {
  const parts = { 'F/content.xml': '<math><msup><mn>10</mn><mn>6</mn></msup></math>' }
  const odt = make('text', '<p>Up to <frame><object href="./F"/></frame> m</p>', '', parts)
  expect(await textOf(odt, 'a.odt')).toMatch(/^Up to \$?10\^\{?6\}?\$? m\n$/)
})

test('keeps the values and row numbers of the sheet that is asked for', async () => {
  const cells = `<table-cell value="-1234.56"><p>(1,235)</p></table-cell><table-cell date-value="2026-03-15T06:00:00"/>
    <table-cell time-value="PT36H00M00S"><p>36:00</p></table-cell><table-cell boolean-value="false" number-columns-repeated="2"/>`
  const ods = make('spreadsheet', sheet('A', '<table-cell value="1"/>') + sheet('B', cells))
  const document = await convert(ods, 'a.ods', { pages: [{ first: 2, last: 2 }] })
  const [row] = rowsOf(document, document.tables[0])
  expect(row.number).toBe(3)
  expect(row.cells.map(({ value }) => value)).toEqual([-1234.56, new Date('2026-03-15T06:00Z'), 1.5, false, false])
})

test('reads a slide with its title first, and marks our words', async () => {
  const styles = '<style name="h" family="drawing-page"><properties visibility="hidden"/></style>'
  const slide = `<page style-name="h">${frame('outline', 'Body')}${frame('title', 'Plan')}<notes>${frame('notes', 'Say')}</notes><annotation><p>Why</p></annotation></page>`
  const document = await convert(make('presentation', slide, styles), 'a.odp')
  expect(document.text).toBe('[slide 1]\n(hidden slide)\n\n## Plan\n\nBody\n\n> Say\n\nComment: Why\n')
  expect(oursIn(document)).toEqual(['[slide 1]', '(hidden slide)', 'Comment'])
})

test.each([
  ['inflates-too-far', make('spreadsheet', sheet('A', '<table-cell value="1" number-columns-repeated="9999"/>', 1e6))],
  ['password', make('text', '', '', { 'META-INF/manifest.xml': '<m><encryption-data/></m>' })],
  ['damaged', make('text', '', '', { 'content.xml': '<c><body><text><p>Cut' })],
  ['empty', make('spreadsheet', sheet('A', ''))],
])('names the problem %s', async (code, file) => {
  expect(await problemOf(convert(file, 'a.ods'))).toMatchObject({ code })
})
