import { expect, test } from 'vitest'
import { convert, problemOf, textOf } from '../support/convert.ts'
import {
  makeDocx,
  makeRawDocx,
  makeXlsx,
  makeZip,
  relationships,
  wordParagraph,
  wordPart,
  wordRun,
} from '../support/make-office.ts'

test('leaves the words of a Word file as they are, whatever their style', async () => {
  const docx = makeRawDocx(`<w:p>${wordRun('max_')}${wordRun('size', '<w:b/>')}${wordRun(' [1] is 2*3 <b>')}</w:p>`)
  expect(await convert(docx, 'no-extension')).toEqual({ format: 'Word', text: 'max_size [1] is 2*3 <b>\n' })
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
  expect(await convert(String.raw`{\rtf1\ansi caf\'e9 au lait\par}`, 'a.doc')).toEqual({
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
  const namespaces = ['office', 'table', 'text', 'style']
    .map((name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
    .join(' ')
  const ods = makeZip({
    mimetype: 'application/vnd.oasis.opendocument.spreadsheet',
    'content.xml': `<office:document-content ${namespaces}>
      <office:automatic-styles><style:style style:name="away" style:family="table"><style:table-properties table:display="false"/></style:style></office:automatic-styles>
      <office:body><office:spreadsheet>
        <table:table table:name="New"><table:table-column/><table:table-column table:visibility="collapse"/>${row(['a', 'b'])}${row(['filtered', 'c'], 'table:visibility="filter"')}</table:table>
        <table:table table:name="Old" table:style-name="away">${row(['x', 'y'])}</table:table>
      </office:spreadsheet></office:body></office:document-content>`,
  })
  expect(await textOf(ods, 'a.ods')).toMatch(/\| a \| b \|[\s\S]*\| filtered \| c \|[\s\S]*## Old[\s\S]*\| x \| y \|/)
})
