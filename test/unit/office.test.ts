import { expect, test } from 'vitest'
import { convert, problemOf, textOf } from '../support/convert.ts'
import {
  makeDocx,
  makeOds,
  makeRawDocx,
  makeXlsx,
  relationships,
  wordParagraph,
  wordPart,
  wordRun,
} from '../support/make-office.ts'

test('leaves the words of a Word file as they are, whatever their style', async () => {
  const docx = makeRawDocx(`<w:p>${wordRun('max_')}${wordRun('size', '<w:b/>')}${wordRun(' [1] is 2*3 <b>')}</w:p>`)
  expect(await convert(docx, 'no-extension')).toMatchObject({ format: 'Word', text: 'max_size [1] is 2*3 <b>\n' })
})

test('keeps a link address only when asked', async () => {
  const docx = makeRawDocx(`<w:p><w:hyperlink r:id="rId1">${wordRun('Site')}</w:hyperlink></w:p>`, {
    'word/_rels/document.xml.rels': relationships([['hyperlink', 'https://example.com/']]),
  })
  expect(await textOf(docx, 'a.docx')).toBe('Site\n')
  expect(await textOf(docx, 'a.docx', { links: true })).toBe('[Site](https://example.com/)\n')
})

test('reads every sheet, with a title above the header, empty rows and merged cells', async () => {
  const merge = (xml) =>
    xml.includes('North') ? xml.replace('</sheetData>', '$&<mergeCells><mergeCell ref="A4:A5"/></mergeCells>') : xml
  const xlsx = makeXlsx(
    {
      Fares: [['Price list'], [], ['Route', 'Kind', 'Fare'], ['North', 'Adult', 4.5], ['', 'Child', 2]],
      Other: [['a', 'b']],
    },
    merge,
  )
  expect(await textOf(xlsx, 'A.XLSX')).toBe(
    '## Fares\n\nPrice list\n| Route | Kind | Fare |\n|---|---|---|\n| North | Adult | 4.5 |\n| North | Child | 2 |\n\n## Other\n\n| a | b |\n|---|---|\n',
  )
})

test('reads filtered rows and hidden sheets, and does not repeat a footnote across the table', async () => {
  const edit = (xml) =>
    xml
      .replace('<row r="2">', '<row r="2" hidden="1">')
      .replace('name="Old"', '$& state="hidden"')
      .replace(/(?<=Footnote.*)<\/sheetData>/, '$&<mergeCells><mergeCell ref="A3:B3"/></mergeCells>')
  const xlsx = makeXlsx({ New: [['a', 'b', 'c'], ['filtered é', 1, 2], ['Footnote']], Old: [['x', 'y']] }, edit)
  expect(await textOf(xlsx, 'a.xlsx')).toMatch(
    /\| filtered é \| 1 \| 2 \|\n\| Footnote \| \| \|\n\n## Old \(hidden\)\n\n\| x/,
  )
})

test("keeps a power apart from its base, and reads a Word file's header and comments", async () => {
  const docx = makeRawDocx(
    `<w:p>${wordRun('10')}${wordRun('6', '<w:vertAlign w:val="superscript"/>')}${wordRun(' m')}</w:p>`,
    {
      'word/header1.xml': wordPart('hdr', wordParagraph('Draft & café')),
      'word/comments.xml': wordPart('comments', `<w:comment>${wordParagraph('Is this right?')}</w:comment>`),
    },
  )
  expect(await textOf(docx, 'a.docx')).toBe('10^6 m\n\nPage header: Draft & café\n\nComment: Is this right?\n')
})

test('reads RTF', async () => {
  expect(await convert(String.raw`{\rtf1\ansi caf\'e9 au lait\par}`, 'a.doc')).toMatchObject({
    format: 'RTF',
    text: 'café au lait\n',
  })
})

test('names an empty file and a protected one', async () => {
  expect(await problemOf(convert(makeDocx([]), 'a.docx'))).toEqual({ code: 'empty' })
  const locked = Buffer.concat([
    Buffer.from('d0cf11e0a1b11ae1', 'hex'),
    Buffer.alloc(600),
    Buffer.from('EncryptedPackage', 'utf16le'),
  ])
  expect(await problemOf(convert(locked, 'a.xlsx'))).toEqual({ code: 'password', format: 'Excel' })
})

test('reads the filtered rows, hidden columns and hidden sheets of an OpenDocument spreadsheet', async () => {
  const row = (cells, attribute = '') =>
    `<table:table-row ${attribute}>${cells.map((cell) => `<table:table-cell office:value-type="string"><text:p>${cell}</text:p></table:table-cell>`).join('')}</table:table-row>`
  const ods = makeOds(`
      <office:automatic-styles><style:style style:name="away" style:family="table"><style:table-properties table:display="false"/></style:style></office:automatic-styles>
      <office:body><office:spreadsheet>
        <table:table table:name="New"><table:table-column/><table:table-column table:visibility="collapse"/>${row(['a', 'b'])}${row(['filtered', 'c'], 'table:visibility="filter"')}</table:table>
        <table:table table:name="Old" table:style-name="away">${row(['x', 'y'])}</table:table>
      </office:spreadsheet></office:body>`)
  expect(await textOf(ods, 'a.ods')).toMatch(/\| a \| b \|[\s\S]*\| filtered \| c \|[\s\S]*## Old[\s\S]*\| x \| y \|/)
})

test.each([
  ['Z100000', '| a | b | |\n|---|---|---|\n| 1 | 2 | |\n| | | far |\n'],
  ['XFD3', '| a | b | |\n|---|---|---|\n| 1 | 2 | |\n| | | far |\n'],
  ['XFD1048576', '| a | b | |\n|---|---|---|\n| 1 | 2 | |\n| | | far |\n'],
  ['B900000', '| a | b |\n|---|---|\n| 1 | 2 |\n| | far |\n'],
  ['ZZ3', '| a | b | | | | |\n|---|---|---|---|---|---|\n| 1 | 2 | | | | |\n| | | | | | far |\n'],
])('closes the gap before a cell at %s', async (place, table) => {
  const move = (xml) => xml.replace('r="A3"', `r="${place}"`).replace('r="3"', `r="${place.replace(/\D/g, '')}"`)
  expect(await textOf(makeXlsx({ S: [['a', 'b'], [1, 2], ['far']] }, move), 'a.xlsx')).toBe(table)
})

test.each([
  [99_998, 25],
  [1, 16_383],
  [1_000_000, 16_383],
])('closes a gap of %i rows and %i columns in an OpenDocument spreadsheet', async (rows, columns) => {
  const cell = (text) => `<table:table-cell office:value-type="string"><text:p>${text}</text:p></table:table-cell>`
  const gap = `<table:table-cell table:number-columns-repeated="${columns}"/>`
  const ods = makeOds(`<office:body><office:spreadsheet><table:table table:name="S">
    <table:table-row>${cell('a')}${cell('b')}</table:table-row>
    <table:table-row table:number-rows-repeated="${rows}">${gap}</table:table-row>
    <table:table-row>${gap}${cell('far')}</table:table-row>
  </table:table></office:spreadsheet></office:body>`)
  expect(await textOf(ods, 'a.ods')).toBe('| a | b | |\n|---|---|---|\n| | | far |\n')
})
