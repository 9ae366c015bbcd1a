import CFB from 'cfb'
import { strFromU8, unzipSync } from 'fflate'
import { expect, test } from 'vitest'
import { rowsOf } from '../../src/documents/cells.ts'
import { select } from '../../src/documents/selection.ts'
import { DocumentView } from '../../src/documents/view.ts'
import { writeCompoundFile } from '../../src/formats/office/compound-file.ts'
import { convert, problemOf, textOf } from '../support/convert.ts'
import { makeOds, makeXlsx, makeZip, relationships } from '../support/make-office.ts'
import { makeOdp, makePptx } from '../support/make-slides.ts'

/** A part is replaced by a string, or edited by a function. */
function changed(zip, changes) {
  const parts = Object.fromEntries(Object.entries(unzipSync(zip)).map(([name, bytes]) => [name, strFromU8(bytes)]))
  for (const [name, change] of Object.entries(changes))
    parts[name] = typeof change === 'function' ? change(parts[name]) : change
  return makeZip(parts)
}
const SHEET = 'xl/worksheets/sheet1.xml'
const SHEET_RELATIONS = 'xl/worksheets/_rels/sheet1.xml.rels'
const SLIDE = 'ppt/slides/slide1.xml'
const SLIDE_RELATIONS = 'ppt/slides/_rels/slide1.xml.rels'
const book = (cells, parts = {}) =>
  changed(makeXlsx({ S: [] }), {
    [SHEET]: `<worksheet><sheetData><row>${cells}</row></sheetData></worksheet>`,
    ...parts,
  })
const firstLine = async (bytes) => (await textOf(bytes, 'a')).split('\n')[0]
const styles = (ids, more = '') => ({
  'xl/styles.xml': `<styleSheet>${more}<cellXfs>${ids.map((id, font) => `<xf numFmtId="${id}" fontId="${font}"/>`).join('')}</cellXfs></styleSheet>`,
})
const body = (text) => `<txBody><p><r><t>${text}</t></r></p></txBody>`
const deck = (shapes, parts = {}) =>
  changed(makePptx(['']), { [SLIDE]: (xml) => xml.replace('</p:spTree>', `${shapes}$&`), ...parts })
const chartOf = (xml) =>
  convert(
    deck('<graphicFrame><graphic><graphicData><chart r:id="rId1"/></graphicData></graphic></graphicFrame>', {
      [SLIDE_RELATIONS]: relationships([['chart', '../chart.xml']]),
      'ppt/chart.xml': `<chartSpace>${xml}</chartSpace>`,
    }),
    'a',
  )
const chartText = async (xml) => (await chartOf(xml)).text
const plot = (xml) => `<chart><plotArea>${xml}</plotArea></chart>`
const points = (name, values) =>
  `<${name}><numRef><numCache>${values.map((value, index) => (value === null ? '' : `<pt idx="${index}"><v>${value}</v></pt>`)).join('')}</numCache></numRef></${name}>`

test.each([
  [31, 45000, '2023-03-15'],
  [57, 45000, '2023-03-15'],
  [34, 0.75, '18:00:00'],
  [22, 45000.5, '2023-03-15 12:00:00'],
  [10, 0.1234, '12.34%'],
  [0, 0.1 + 0.2, '0.3'],
  ['[$-411]ggge&quot;年&quot;m&quot;月&quot;d&quot;日&quot;', 45000, '2023-03-15'],
  ['[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy', 45000, '2023-03-15'],
  ['[DBNum1][$-804]yyyy&quot;年&quot;m&quot;月&quot;', 45000, '2023-03'],
  [17, 45000, '2023-03'],
  ['mmm\\-yy', 45000, '2023-03'],
  ['yyyy', 45000, '2023'],
  [47, 252.3 / 86400, '00:04:12.3'],
  ['d/m/yy h:mm:ss.00', 45000 + 1.25 / 86400, '2023-03-15 00:00:01.25'],
  ['[h]:mm', 1.5, '36:00'],
  ['0.0&quot; days&quot;', 3, '3.0 days'],
  [';;;', 7, '7'],
])('shows a number in the format %s', async (format, value, shown) => {
  const parts =
    typeof format === 'number'
      ? styles([format])
      : styles([164], `<numFmts><numFmt numFmtId="164" formatCode="${format}"/></numFmts>`)
  expect(await firstLine(book(`<c><v>${value}</v></c>`, parts))).toBe(shown)
})

test('counts days from 1904 where the workbook does', async () => {
  const parts = { ...styles([14]), 'xl/workbook.xml': (xml) => xml.replace('<sheets>', '<workbookPr date1904="1"/>$&') }
  expect(await firstLine(book('<c><v>43538</v></c>', parts))).toBe('2023-03-15')
})

test('reads an East Asian date in an xls', async () => {
  const words = (...values) => Buffer.from(new Uint16Array(values).buffer)
  const record = (type, ...data) => Buffer.concat([words(type, Buffer.concat(data).length), ...data])
  const begin = (kind) => record(0x809, words(0x600, kind, 0, 0, 0, 0, 0, 0))
  const globals = (sheetAt) =>
    Buffer.concat([
      begin(5),
      record(0xe0, words(0, 31), Buffer.alloc(16)),
      record(0x85, words(sheetAt, 0, 0, 1), Buffer.from('S')),
      record(0x0a),
    ])
  const cell = record(0x203, words(0, 0, 0), Buffer.from(new Float64Array([45000]).buffer))
  const container = CFB.utils.cfb_new()
  CFB.utils.cfb_add(container, 'Workbook', Buffer.concat([globals(globals(0).length), begin(0x10), cell, record(0x0a)]))
  expect(await textOf(writeCompoundFile(container), 'a.xls')).toBe('2023-03-15\n')
})

test('tells a result that awaits calculation from a real zero', async () => {
  const cells = '<c><f>1+1</f><v>0</v></c><c><f>2+2</f><v/></c>'
  const awaiting = { 'xl/workbook.xml': (xml) => xml.replace('</sheets>', '$&<calcPr fullCalcOnLoad="1"/>') }
  expect(await firstLine(book(cells))).toBe('| 0 | [formula not calculated: =2+2] |')
  expect(await firstLine(book(cells, awaiting))).toBe(
    '| [formula not calculated: =1+1] | [formula not calculated: =2+2] |',
  )
})

test('marks struck cells and runs, and a power typed as two runs', async () => {
  const run = (text, look = '') => `<r><rPr>${look}</rPr><t>${text}</t></r>`
  const raised = '<vertAlign val="superscript"/>'
  const cells = `<c s="1"><v>5</v></c><c><is>${run('90', '<strike/>')}${run('75')}</is></c><c><is>${run('10')}${run('1', raised)}${run('2', raised)}</is></c>`
  const parts = styles([0, 0], '<fonts><font><strike val="0"/></font><font><strike/></font></fonts>')
  expect(await firstLine(book(cells, parts))).toBe('| ~~5~~ | ~~90~~75 | 10^12 |')
})

test('reads a text box on an empty sheet, and a thread once', async () => {
  const parts = {
    [SHEET_RELATIONS]: relationships([
      ['drawing', '../box.xml'],
      ['comments', '../notes.xml'],
      ['threadedComment', '../threads.xml'],
    ]),
    'xl/box.xml': `<wsDr><twoCellAnchor><grpSp><sp>${body('In tonnes')}</sp></grpSp></twoCellAnchor></wsDr>`,
    'xl/notes.xml':
      '<comments><comment ref="A1"><text><t>Copy</t></text></comment><comment ref="B1"><text><t>Old</t></text></comment></comments>',
    'xl/threads.xml': '<all><threadedComment ref="A1"><text>Why?</text></threadedComment></all>',
  }
  expect(await textOf(book('', parts), 'a')).toBe('In tonnes\n\nComment on B1: Old\n\nComment on A1: Why?\n')
})

test('puts a tick box in its cell', async () => {
  const parts = {
    [SHEET_RELATIONS]: relationships([['vmlDrawing', '../form.vml']]),
    'xl/form.vml':
      '<xml><shape><textbox><div>Paid</div></textbox><ClientData ObjectType="Checkbox"><Anchor>1, 0, 0, 0</Anchor><Checked>1</Checked></ClientData></shape></xml>',
  }
  expect(await firstLine(book('<c><v>7</v></c>', parts))).toBe('| 7 | [x] Paid |')
})

test('refuses a sheet that is cut short', async () => {
  const cut = book('<c><v>7</v></c>', { [SHEET]: '<worksheet><sheetData><row><c><v>7' })
  expect(await problemOf(convert(cut, 'a'))).toMatchObject({ code: 'damaged', format: 'Excel' })
})

test('keeps the place of blank points and late series on a date axis', async () => {
  const dates = points('cat', [45000, 45001, 45002])
  const text = await chartText(
    plot(
      `<ser>${dates}${points('val', [1, null, 3])}</ser><ser>${dates}${points('val', [null, null, 9])}</ser><dateAx/>`,
    ),
  )
  expect(text).toContain('| 2023-03-15 | 1 | |\n| 2023-03-16 | | |\n| 2023-03-17 | 3 | 9 |')
})

test('gives each scatter series its own x values', async () => {
  const series = (x, y) => `<ser>${points('xVal', [x])}${points('yVal', [y])}</ser>`
  expect(await chartText(plot(series(2, 20) + series(5, 70)))).toMatch(
    /Series 1 \|\n.{9}\n\| 2 \| 20 \|\n\n\| X \| Series 2 \|\n.{9}\n\| 5 \| 70/,
  )
})

test('reads a waterfall chart', async () => {
  const data =
    '<strDim type="cat"><lvl><pt idx="0">Tax</pt></lvl></strDim><numDim type="val"><lvl><pt idx="0">-4</pt></lvl></numDim>'
  expect(
    await chartText(`<chartData><data id="0">${data}</data></chartData>${plot('<series><dataId val="0"/></series>')}`),
  ).toContain('| Tax | -4 |')
})

test('marks a hidden slide, and reads a comment with its reply', async () => {
  const hidden = deck('', {
    [SLIDE]: (xml) => xml.replace('<p:sld ', '$&show="0" '),
    [SLIDE_RELATIONS]: relationships([['comments', '../thread.xml']]),
    'ppt/thread.xml': `<cmLst><cm><replyLst><reply>${body('Yes')}</reply></replyLst>${body('Sure?')}</cm></cmLst>`,
  })
  expect(await textOf(hidden, 'a')).toBe('[slide 1]\n(hidden slide)\n\nComment: Sure?\n\nComment: Yes\n')
})

test('keeps the power in a formula on a slide', async () => {
  const formula = '<m><oMath><sSup><e><r><t>10</t></r></e><sup><r><t>4</t></r></sup></sSup></oMath></m>'
  expect(await textOf(deck(`<sp><txBody><p>${formula}</p></txBody></sp>`), 'a')).toContain('$10^{4}$')
})

test('reads powers and comments in an ods', async () => {
  const ods =
    makeOds(`<office:automatic-styles><style:style style:name="up" style:family="text"><style:text-properties style:text-position="super 58%"/></style:style></office:automatic-styles>
    <office:body><office:spreadsheet><table:table table:name="S"><table:table-row><table:table-cell office:value-type="string"><office:annotation><text:p>Rough</text:p></office:annotation><text:p>10<text:span text:style-name="up">6</text:span></text:p></table:table-cell></table:table-row></table:table></office:spreadsheet></office:body>`)
  expect(await textOf(ods, 'a')).toBe('10^6<br>[Comment: Rough]\n')
})

test('reads the comments of an odp', async () => {
  const comment = '<office:annotation><text:p>Check &amp; send</text:p></office:annotation>'
  const odp = changed(makeOdp(['Plan']), {
    'content.xml': (xml) => xml.replace('</draw:page>', (end) => comment + end),
  })
  expect(await textOf(odp, 'a')).toBe('[slide 1]\nPlan\n\nComment: Check & send\n')
})

test('reads a chart in an odp', async () => {
  const frame =
    '<draw:frame xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"><draw:object xlink:href="./Object 1" xmlns:xlink="http://www.w3.org/1999/xlink"/></draw:frame>'
  const row = '<table-row><table-cell><p>May</p></table-cell><table-cell value="42"/></table-row>'
  const odp = changed(makeOdp(['Plan']), {
    'content.xml': (xml) => xml.replace('</draw:page>', `${frame}$&`),
    'Object 1/content.xml': `<content><body><chart><chart>${row}</chart></chart></body></content>`,
  })
  expect(await textOf(odp, 'a')).toContain('| May | 42 |')
})

const rowsIn = (document) => [...rowsOf(document, document.tables[0])]
const valuesIn = (document) => rowsIn(document).map(({ cells }) => cells.map(({ value }) => value))
const oursIn = ({ text, marks }) => marks.map(({ start, end }) => text.slice(start, end))
const sheet = (xml, parts = {}) => convert(book('', { [SHEET]: `<worksheet>${xml}</worksheet>`, ...parts }), 'a')
const row = (number, ...texts) =>
  `<row r="${number}">${texts.map((text) => `<c t="str"><v>${text}</v></c>`).join('')}</row>`

test.each([
  [37, 'n', '-1234.56', '(1,235)', -1234.56],
  [9, 'n', '0.1234', '12%', 0.1234],
  [14, 'n', '45000', '2023-03-15', new Date('2023-03-15')],
  [14, 'n', '59', '1900-02-28', new Date('1900-02-28')],
  [14, 'n', '60', '1900-02-29', undefined],
  [14, 'n', '20230315', '20230315', 20230315],
  [22, 'n', '45000.5', '2023-03-15 12:00:00', new Date('2023-03-15T12:00Z')],
  [46, 'n', '1.5', '36:00:00', 1.5],
  [0, 'd', '2023-03-15T12:00:00', '2023-03-15T12:00:00', new Date('2023-03-15T12:00Z')],
  [0, 'b', '0', 'FALSE', false],
  [0, 'e', '#N/A', '#N/A', undefined],
  [0, 'str', '007', '007', undefined],
  [0, 'n', '9007199254740991', '9007199254740991', 9007199254740991],
  [0, 'n', '9007199254740993', '9007199254740993', undefined],
  [3, 'n', '-12345678901234567891', '-12345678901234567891', undefined],
  [11, 'n', '6.02E+23', '6.02E+23', 6.02e23],
])('keeps the value beside the look in format %s, of type %s: %s', async (format, type, stored, text, value) => {
  const [{ cells }] = rowsIn(await convert(book(`<c t="${type}"><v>${stored}</v></c>`, styles([format])), 'a'))
  expect([cells[0].text, cells[0].value]).toEqual([text, value])
})

test('keeps the value and the address of a linked cell, whether or not links are shown', async () => {
  const document = await sheet(
    '<sheetData><row><c><v>7</v></c></row></sheetData><hyperlinks><hyperlink ref="A1" r:id="rId1"/></hyperlinks>',
    { [SHEET_RELATIONS]: relationships([['hyperlink', 'https://example.com/7']]) },
  )
  expect(document).toMatchObject({ text: '7\n', links: [{ href: 'https://example.com/7', text: '7' }] })
  expect(valuesIn(document)).toEqual([[7]])
})

test('lines cells up under a merge that crosses empty rows, and numbers the rows as the sheet does', async () => {
  const rows = row(2, 'Край', 'Город') + row(4, 'Юг', 'Сочи') + row(9, '', 'Анапа') + row(10, 'Север', 'Ухта')
  const document = await sheet(`<sheetData>${rows}</sheetData><mergeCell ref="A4:A9"/><mergeCell ref="B10:B99"/>`)
  expect(rowsIn(document).map(({ number, cells }) => [number, ...cells.map(({ text }) => text)])).toEqual([
    [2, 'Край', 'Город'],
    [4, 'Юг', 'Сочи'],
    [9, 'Юг', 'Анапа'],
    [10, 'Север', 'Ухта'],
  ])
})

test.each([
  ['a filter', '<autoFilter ref="A3:B4"/>', undefined, '| Item | Cost |'],
  ['a table', '', '<table ref="A3:B4"/>', '| Item | Cost |'],
  ['a table with no header', '', '<table ref="A4:B4" headerRowCount="0"/>', '|---|---|'],
])('takes the end of the header from %s', async (_, filter, table, lastLine) => {
  const rows = row(1, 'Year', '2024') + row(3, 'Item', 'Cost') + row(4, 'Tea', '3')
  const parts = table && { [SHEET_RELATIONS]: relationships([['table', '../t.xml']]), 'xl/t.xml': table }
  const { text, tables } = await sheet(`<sheetData>${rows}</sheetData>${filter}`, parts)
  expect(text.slice(0, tables[0].header.end).trimEnd().split('\n').at(-1)).toBe(lastLine)
})

test('keeps the values of a chart, and marks the labels that it adds as ours', async () => {
  const values = points('val', [0.256, '9007199254740993']).replace('<numCache>', '$&<formatCode>0%</formatCode>')
  const title = `<title><tx>${body('Share')}</tx></title>`
  const document = await chartOf(`<chart>${title}<plotArea><ser>${values}</ser></plotArea></chart>`)
  expect(document.text).toContain('| 1 | 26% |\n| 2 | 9007199254740993 |')
  expect(valuesIn(document).map(([, value]) => value)).toEqual([undefined, 0.256, undefined])
  expect(oursIn(document)).toEqual(['[slide 1]', 'Chart: ', 'Category', 'Series 1', '1', '2'])
})

test('marks its notes on a sheet and a slide as ours', async () => {
  const parts = {
    [SHEET_RELATIONS]: relationships([['comments', '../notes.xml']]),
    'xl/notes.xml': '<comments><comment ref="B1"><text><t>Old</t></text></comment></comments>',
  }
  expect(oursIn(await convert(book('<c><f>2+2</f></c>', parts), 'a'))).toEqual([
    '[formula not calculated: ',
    ']',
    'Comment on B1 "[formula not calculated: =2+2]"',
  ])
  const hidden = deck('', { [SLIDE]: (xml) => xml.replace('<p:sld ', '$&show="0" ') })
  expect(oursIn(await convert(hidden, 'a'))).toEqual(['[slide 1]', '(hidden slide)'])
  const pictured = await convert(deck('<pic><cNvPr descr="A map"/></pic>'), 'a')
  expect(oursIn(pictured)).toEqual(['[slide 1]', '[image: ', ']'])
})

test('numbers and nests the lists on a slide', async () => {
  const item = (text, level, bullet) => `<p><pPr lvl="${level}">${bullet}</pPr><r><t>${text}</t></r></p>`
  const [roman, dot] = ['<buAutoNum type="romanUcPeriod" startAt="4"/>', '<buChar/>']
  const items = item('Plan', 0, roman) + item('Ask', 2, dot) + item('Build', 0, roman) + item('Rest', 0, dot)
  expect(await textOf(deck(`<sp><txBody>${items}</txBody></sp>`), 'a')).toBe(
    '[slide 1]\nIV. Plan\n  - Ask\nV. Build\n\n- Rest\n',
  )
})

test('calls a workbook or a deck with nothing in it empty', async () => {
  expect(await problemOf(convert(book('<c t="str"><v> </v></c>'), 'a'))).toEqual({ code: 'empty' })
  expect(await problemOf(convert(makePptx(['', ' ']), 'a'))).toEqual({ code: 'empty' })
})

test('joins the lines of a cell, and finds the phrase whole', async () => {
  const document = await sheet(`<sheetData>${row(1, 'Net_x000D_\nsales', 'Q1')}</sheetData>`)
  expect(rowsIn(document)[0].cells[0].text).toBe('Net sales')
  expect(select(new DocumentView(document), { find: 'net sales' }, 0).foundLines).toBe(1)
})
