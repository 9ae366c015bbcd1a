import { expect, test } from 'vitest'
import { rowsOf } from '../../src/documents/cells.ts'
import { convert, problemOf, textOf } from '../support/convert.ts'
import { makeDocxBomb, makeRawDocx, relationships, wordRun as run, wordPart } from '../support/make-office.ts'

const RAISED = '<w:vertAlign w:val="superscript"/>'
const p = (content, format = '') => `<w:p><w:pPr>${format}</w:pPr>${content}</w:p>`
const read = (body, parts = {}, options = {}) => textOf(makeRawDocx(body, parts), 'a.docx', options)
const step = (type, inside = '') => `<w:r><w:fldChar w:fldCharType="${type}">${inside}</w:fldChar></w:r>`
const field = (instruction, { form = '', result = '' }) =>
  `${step('begin', `<w:ffData>${form}</w:ffData>`)}<w:r><w:instrText>${instruction}</w:instrText></w:r>${step('separate')}${result}${step('end')}`
const related = (...targets) => ({ 'word/_rels/document.xml.rels': relationships(targets) })
const cell = (text, format = '') => `<w:tc><w:tcPr>${format}</w:tcPr>${p(run(text))}</w:tc>`
const row = (cells, format = '') => `<w:tr><w:trPr>${format}</w:trPr>${cells}</w:tr>`
const withTable = (...rows) => convert(makeRawDocx(`<w:tbl>${rows.join('')}</w:tbl>`), 'a.docx')
const oursIn = ({ text, marks }) => marks.map(({ start, end }) => text.slice(start, end))

test.each([
  ['an inserted symbol', `${run('15 ')}<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>${run('g')}`, '15 μg'],
  ['a typed symbol', run('£', '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>') + run('4'), '≤4'],
  ['a symbol field', field('SYMBOL 177 \\f "Symbol" \\s 10', {}), '±'],
  ['a sign of an unknown font', '<w:r><w:sym w:font="Runes" w:char="F041"/></w:r>', '\ufffd'],
  ['a Wingdings box', run('þ¨', '<w:rFonts w:ascii="Wingdings" w:hAnsi="Wingdings"/>'), '☑☐'],
  ['a non-breaking hyphen', `${run('7')}<w:r><w:noBreakHyphen/></w:r>${run('9')}`, '7-9'],
  [
    'an old tick box',
    field('FORMCHECKBOX', { form: '<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>' }),
    '☐',
  ],
  [
    'an old list',
    field('FORMDROPDOWN', {
      form: '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Tea"/><w:listEntry w:val="Milk"/></w:ddList>',
    }),
    'Milk',
  ],
  ['a new tick box', '<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="1"/></w14:checkbox></w:sdtPr></w:sdt>', '☒'],
  [
    'ruby text',
    `<w:r><w:ruby><w:rt>${run('やま')}</w:rt><w:rubyBase>${run('山')}</w:rubyBase></w:ruby></w:r>`,
    '山(やま)',
  ],
  ['hidden text', run('9', '<w:vanish/>') + run('40', '<w:vanish w:val="0"/>'), '40'],
  ['moved text', `<w:moveFrom>${run('1')}</w:moveFrom><w:moveTo>${run('2')}</w:moveTo>`, '2'],
  ['a split power', run('10') + run('−', RAISED) + run('1', RAISED) + run('5', `${RAISED}<w:b/>`), '10^-15'],
  ['a private-use character after a number', run('12\uf735'), '12\uf735'],
  ['an ordinal', run('4') + run('th', RAISED), '4th'],
  ['a base', run('101') + run('2', '<w:vertAlign w:val="subscript"/>'), '101_2'],
  [
    'a fraction',
    '<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>',
    '$\\frac{1}{2}$',
  ],
])('reads %s', async (_, content, shown) => {
  expect(await read(p(content))).toBe(`${shown}\n`)
})

test('follows styles for hidden text, powers in notes and headings', async () => {
  const style = (id, inside) => `<w:style w:styleId="${id}">${inside}</w:style>`
  const styles =
    style('A', '<w:rPr><w:vanish/></w:rPr>') +
    style('B', '<w:basedOn w:val="A"/>') +
    style('Up', `<w:rPr>${RAISED}</w:rPr>`) +
    style('H', '<w:name w:val="heading 2"/>')
  const body =
    p(run('Fees'), '<w:pStyle w:val="H"/>') +
    p(`${run('8', '<w:rStyle w:val="B"/>')}${run('60')}<w:r><w:footnoteReference w:id="5"/></w:r>`)
  const document = await convert(
    makeRawDocx(body, {
      'word/styles.xml': wordPart('styles', styles),
      'word/footnotes.xml': wordPart(
        'footnotes',
        `<w:footnote w:id="5">${p(run('2') + run('8', '<w:rStyle w:val="Up"/>'))}</w:footnote>`,
      ),
    }),
    'a.docx',
  )
  expect(document).toMatchObject({ text: '## Fees\n\n60[^1]\n\n[^1]: 2^8\n', sections: [{ title: 'Fees' }] })
})

test('numbers items as Word does, passing over the deleted and the moved', async () => {
  const level = (index, format, text) =>
    `<w:lvl w:ilvl="${index}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`
  const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, 'chineseCounting', '第%1章')}${level(1, 'ideographTraditional', '%2、')}</w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
    <w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="11"/></w:lvlOverride></w:num>`
  const item = (content, depth = 0, id = 1, mark = '') =>
    p(content, `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${id}"/></w:numPr><w:rPr>${mark}</w:rPr>`)
  const gone = (how) => item(`<w:${how}>${run('x')}</w:${how}>`, 0, 1, `<w:${how}/>`)
  const body = [
    item(run('a')),
    item(run('b'), 1),
    item(run('c'), 1),
    gone('del'),
    gone('moveFrom'),
    item(run('d')),
    item(run('e'), 1),
    item(run('f'), 0, 2),
  ]
  expect(await read(body.join(''), { 'word/numbering.xml': wordPart('numbering', numbering) })).toBe(
    '第一章 a\n  甲、 b\n  乙、 c\n第二章 d\n  甲、 e\n第十一章 f\n',
  )
})

test('keeps cells in their columns past merges, late starts and deleted rows', async () => {
  const rows = [
    row(cell('a') + cell('b')),
    row(cell('N', '<w:vMerge w:val="restart"/>') + cell('1')),
    row(cell('', '<w:vMerge/>') + cell('2')),
    row(cell('x') + cell('y'), '<w:del/>'),
    row(cell('3'), '<w:gridBefore w:val="1"/>'),
  ]
  expect(await read(`<w:tbl>${rows.join('')}</w:tbl>`)).toBe('| a | b |\n|---|---|\n| N | 1 |\n| N | 2 |\n| | 3 |\n')
})

test('lines cells up under their headers, whatever grid Word draws them on', async () => {
  const span = (count) => `<w:gridSpan w:val="${count}"/>`
  const [down, across] = ['<w:vMerge/>', '<w:hMerge/>']
  const document = await withTable(
    row(cell('a') + cell('b') + cell('c', span(9))),
    row(cell('N', '<w:hMerge w:val="restart"/><w:vMerge w:val="restart"/>') + cell('', across) + cell('1', span(9))),
    row(cell('', down) + cell('', down + across) + cell('x | y', span(9))),
  )
  expect(Array.from(rowsOf(document, document.tables[0]), ({ cells }) => cells.map(({ text }) => text))).toEqual([
    ['a', 'b', 'c'],
    ['N', 'N', '1'],
    ['N', 'N', 'x | y'],
  ])
})

test.each([
  [2, '| a | 0 |\n|---|---|\n| b | 1 |\n'],
  [3, '| a | 0 |\n|---|---|\n'],
])('finds the header of a table with %i of its 3 rows marked to repeat', async (marked, expected) => {
  const rows = ['a', 'b', 'c'].map((name, at) => row(cell(name) + cell(`${at}`), at < marked ? '<w:tblHeader/>' : ''))
  const { text, tables } = await withTable(...rows)
  expect(text.slice(tables[0].header.start, tables[0].header.end)).toBe(expected)
})

test.each([
  ['header', 'hdr'],
  ['footer', 'ftr'],
])('keeps a %s of digits alone, and drops only page numbers', async (type, root) => {
  const page = field(' page \\* MERGEFORMAT ', { result: run('2') })
  const count = `<w:fldSimple w:instr="NUMPAGES">${run('9')}</w:fldSimple>`
  const lines = [run('20417'), field('REF Case', { result: run('88') }), page, page + run(' / ') + count]
  const part = wordPart(root, lines.map((line) => p(line)).join(''))
  expect(await read(p(run('Text')), { [`word/${type}1.xml`]: part, [`word/${type}2.xml`]: part })).toBe(
    `Text\n\nPage ${type}: 20417\n\nPage ${type}: 88\n`,
  )
})

test('marks our own words and the page number in a footer as no evidence', async () => {
  const picture = '<w:drawing><wp:docPr descr="Карта"/></w:drawing>'
  const document = await convert(
    makeRawDocx(`${p(`<w:r>${picture}<w:endnoteReference w:id="3"/></w:r>`)}<w:altChunk r:id="rId9"/>`, {
      'word/footer1.xml': wordPart('ftr', p(run('Seite ') + field('PAGE', { result: run('7') }))),
      'word/comments.xml': wordPart('comments', `<w:comment w:author="Mei">${p(run('42'))}</w:comment>`),
      'word/endnotes.xml': wordPart('endnotes', `<w:endnote w:id="3">${p(run(' Ibid.'))}</w:endnote>`),
    }),
    'a.docx',
  )
  expect(document.text).toBe(
    '[image: Карта][^1]\n\n[embedded file that could not be read]\n\nPage footer: Seite 7\n\nComment (Mei): 42\n\n[^1]: Ibid.\n',
  )
  const ours = oursIn(document).join('')
  for (const words of ['image', '[^1]:', 'embedded file', 'Page footer', '7', 'Comment']) expect(ours).toContain(words)
  for (const words of ['Карта', 'Seite', '42', 'Ibid']) expect(ours).not.toContain(words)
})

test('reads a text box once, a chart, and the link of a field', async () => {
  const box = `<w:txbxContent>${p(run('Boxed'))}</w:txbxContent>`
  const both = `<mc:AlternateContent><mc:Choice><w:drawing>${box}</w:drawing></mc:Choice><mc:Fallback><w:pict>${box}</w:pict></mc:Fallback></mc:AlternateContent>`
  const link = field('HYPERLINK "https://example.com/"', { result: run('Site') })
  const text = await read(
    p(`${link}<w:r>${both}<w:drawing><c:chart r:id="rId1"/></w:drawing></w:r>`),
    {
      ...related(['chart', 'chart.xml']),
      'word/chart.xml':
        '<chartSpace><chart><plotArea><ser><val><numLit><pt idx="1"><v>7</v></pt></numLit></val></ser></plotArea></chart></chartSpace>',
    },
    { links: true },
  )
  expect(text).toMatch(/^\[Site\]\(https:\/\/example.com\/\)\n\nBoxed\n\n\| Category.*\| 2 \| 7 \|/s)
})

test.each([
  ['a.htm', '<p>Due: 12 €</p>'],
  ['a.txt', 'Due: 12 €'],
  ['a.rtf', '{\\rtf1 Due: 12 \\u8364?\\par}'],
  ['a.docx', makeRawDocx(p(run('Due: 12 €')))],
  [
    'a.mht',
    'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=b\r\n\r\n--b\r\nContent-Type: text/html; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n<p>Due: 12 =E2=82=AC</p>\r\n--b--\r\n',
  ],
])('reads %s embedded as the body', async (name, content) => {
  const text = await read('<w:altChunk r:id="rId1"/>', { ...related(['aFChunk', name]), [`word/${name}`]: content })
  expect(text.trim()).toBe('Due: 12 €')
})

test('refuses a file that unpacks too far', async () => {
  expect(await problemOf(convert(makeDocxBomb(512), 'a.docx'))).toEqual({ code: 'inflates-too-far', format: 'Word' })
})
