import CFB from 'cfb'
import { expect, test } from 'vitest'
import { writeCompoundFile } from '../../src/formats/office/compound-file.ts'
import { convert, problemOf, textOf } from '../support/convert.ts'
import { makeZip } from '../support/make-office.ts'

test.each([
  ['a deletion', String.raw`{\deleted 4\'30\u8364?}55`, '55'],
  ['a deletion that is switched off', String.raw`\deleted 40\deleted0 55`, '55'],
  ['hidden text', String.raw`\v 1\plain 20`, '20'],
  ['a split power', String.raw`10{\super\u8722?1}{\super\b 2} m`, '10^-12 m'],
  ['a symbol', String.raw`5 {\f1 m}g {\f1\'a3} caf\u233\'e9`, '5 μg ≤ café'],
  ['a comment', String.raw`a\chatn{\*\annotation\pard\plain Sure?} b`, 'a b\n\nComment: Sure?'],
  [
    'headers and footers',
    String.raw`{\headerl\pard\plain Draft \u1046?7{\deleted 8}\par}{\headerr\pard\plain Draft \u1046?7\par}{\footerf - {\field{\*\fldinst PAGE}{\fldrslt 2}} -}{\footer\pard 4471, p. {\field{\*\fldinst PAGE}{\fldrslt\plain 2}}\par}Body`,
    'Body\n\nPage header: Draft Ж7\n\nPage footer: 4471, p. #',
  ],
  ['a deleted note', String.raw`a{\deleted\chftn{\footnote\pard\plain gone}}`, 'a'],
  ['a tick box', String.raw`{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\ffres25\ffdefres1}}}{\fldrslt}}`, '☒'],
  ['a list', String.raw`{\field{\*\fldinst FORMDROPDOWN {\*\formfield{\ffres1{\*\ffl A}{\*\ffl B}}}}{\fldrslt}}`, 'B'],
  ['a symbol field', String.raw`5 {\field{\*\fldinst SYMBOL 109 \\f "Symbol"}{\fldrslt\f1}}g`, '5 μg'],
  ['a private-use character', String.raw`12\u-2251?`, '12\uf735'],
  ['emphasis', String.raw`10{\b 6}{\i 7}{\b\i 8}`, '10678'],
  ['a lowered figure', String.raw`101{\i\sub 2} \b 3\super 4\nosupersub  5`, '101_2 3^4 5'],
  [
    'a power in a bold heading',
    String.raw`{\stylesheet{\s1\b\outlinelevel0 heading 1;}}\pard\s1\b 10{\super 6}`,
    '# 10^6',
  ],
  ['code', String.raw`{\stylesheet{\s2 Source Code;}}\pard\s2 106`, '```\n106\n```'],
  ['a power in code', String.raw`{\stylesheet{\s2 Source Code;}}\pard\s2 10{\super 6}`, '10^6'],
  ['a raised note mark', String.raw`a{\super\chftn{\footnote 12}} b`, 'a[^1] b\n\n[^1]: 12'],
  ['a non-breaking hyphen', String.raw`7\_9`, '7-9'],
])('reads %s in RTF', async (_, body, shown) => {
  const fonts = String.raw`{\fonttbl{\f0 Arial;}{\f1\fcharset2{\*\panose 0505}Symbol;}}`
  expect(await textOf(`{\\rtf1\\ansi${fonts}${body}\\par}`, 'a.rtf')).toBe(`${shown}\n`)
})

/** A Word 97 file of one paragraph. Each run is its text and the bytes of its format. */
function makeDoc(runs, encoding, data = Buffer.alloc(1)) {
  const [TEXT, PAGE] = [1024, 1536]
  const all = [...runs, ['\r', '']]
  const length = all.reduce((total, [text]) => total + text.length, 0)
  const [main, table] = [Buffer.alloc(4096), Buffer.alloc(64)]
  for (const [at, value] of [
    [0, 0xa5ec],
    [2, 0xc1],
    [0x20, 14],
    [0x3e, 22],
    [0x4c, length],
    [0x98, 93],
    [0xfe, 12],
    [0x1a2, 12],
    [0x1a6, 21],
  ])
    main.writeUInt16LE(value, at)
  let end = TEXT
  main.writeUInt32LE(end, PAGE)
  for (const [index, [text, format]] of all.entries()) {
    end += main.write(text, end, encoding)
    main.writeUInt32LE(end, PAGE + 4 * index + 4)
    main[PAGE + 4 * (all.length + 1) + index] = 100 + 8 * index
    main[PAGE + 200 + 16 * index] = main.write(format, PAGE + 201 + 16 * index, 'hex')
  }
  main[PAGE + 511] = all.length
  const place = encoding === 'latin1' ? 0x40000000 + 2 * TEXT : TEXT
  for (const [at, value] of [
    [0, TEXT],
    [4, end],
    [8, PAGE / 512],
    [12, 2],
    [13, 16],
    [21, length],
    [27, place],
  ])
    table.writeUInt32LE(value, at)
  const file = CFB.utils.cfb_new()
  CFB.utils.cfb_add(file, '/WordDocument', main)
  CFB.utils.cfb_add(file, '/0Table', table)
  CFB.utils.cfb_add(file, '/Data', data)
  return writeCompoundFile(file)
}

test.each(['latin1', 'utf16le'])('reads deleted, hidden and raised text in a doc stored as %s', async (encoding) => {
  const runs = [
    ['40', '000801'],
    ['55 or ', ''],
    ['9', '3c0881'],
    ['10', ''],
    ['1', '482a01'],
    ['2', '482a01'],
    [' in 7\x1e9', ''],
  ]
  expect(await textOf(makeDoc(runs, encoding), 'a.doc')).toBe('55 or 10^12 in 7-9\n')
})

test('tells emphasis and a private-use character from a power in a doc', async () => {
  const runs = [
    ['12\uf735 1', ''],
    ['2', '350801'],
    ['3', '350801360801'],
    ['4', '360801482a01'],
    [' 101', ''],
    ['2', '350801482a02'],
  ]
  expect(await textOf(makeDoc(runs, 'utf16le'), 'a.doc')).toBe('12\uf735 123^4 101_2\n')
})

test('marks the label of a comment in RTF as ours', async () => {
  const { text, marks } = await convert(String.raw`{\rtf1{\b\i a}{\*\annotation Sure?}\par}`, 'a.rtf')
  expect(marks.map(({ start, end }) => text.slice(start, end))).toEqual(['Comment: '])
})

test('reads a tick box and a symbol field in a doc', async () => {
  const form = Buffer.alloc(100)
  form.writeUInt16LE(0b101, 0x48)
  const runs = [
    ['\x13 FORMCHECKBOX ', ''],
    ['\x01', '036a00000000'],
    ['\x15 5 \x13SYMBOL 109 \\f "Symbol"\x15g', ''],
  ]
  expect(await textOf(makeDoc(runs, 'latin1', form), 'a.doc')).toBe('☒ 5 μg\n')
})

test('reads raised and hidden text, comments and charts in an odt', async () => {
  const spaces = ['office', 'text', 'style', 'table'].map(
    (name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
  )
  const style = (name, format) =>
    `<style:style style:name="${name}" style:family="text"><style:text-properties ${format}/></style:style>`
  const row = (...cells) =>
    `<table-row>${cells.map((text) => `<table-cell value="${text}"><p>${text}</p></table-cell>`).join('')}</table-row>`
  const odt = makeZip({
    mimetype: 'application/vnd.oasis.opendocument.text',
    'content.xml': `<office:document-content ${spaces.join(' ')}><office:automatic-styles>${style('U', 'style:text-position="super 58%"')}${style('H', 'text:display="none"')}</office:automatic-styles>
      <office:body><office:text><text:p><text:span text:style-name="H">4 &amp; 3</text:span>10<text:span text:style-name="U">&#54;1</text:span><office:annotation><text:p>Sure?</text:p></office:annotation><draw:frame><draw:object xlink:href="./Object 1"/></draw:frame></text:p></office:text></office:body></office:document-content>`,
    'Object 1/content.xml': `<c><body><chart><chart><title><p>Rain</p></title>${row('When', 'mm')}${row('May', 'NaN')}${row('June', '8')}</chart></chart></body></c>`,
  })
  expect(await textOf(odt, 'a.odt')).toBe(
    '10^61\n\nChart: Rain\n\n| When | mm |\n|---|---|\n| May | |\n| June | 8 |\n\nComment: Sure?\n',
  )
})

const makeEpub = (more = {}) =>
  makeZip({
    mimetype: 'application/epub+zip',
    'META-INF/container.xml': '<container><rootfiles><rootfile full-path="b/book.opf"/></rootfiles></container>',
    'b/book.opf':
      '<package><manifest><item id="b" href="two.xhtml"/><item id="a" href="part%201.xhtml"/></manifest><spine><itemref idref="a"/><itemref idref="b"/></spine></package>',
    'b/part 1.xhtml': '<html><head><title>x</title></head><body><h1>One</h1><p>10<sup>4</sup></p></body></html>',
    'b/two.xhtml':
      '<html><head><link rel="stylesheet" href="s.css"/></head><body><p>2<span class="c7">8</span></p></body></html>',
    'b/s.css': '.c7 { vertical-align: super }',
    ...more,
  })

test('reads the chapters of an EPUB in order, with powers raised by tag or style sheet', async () => {
  expect(await convert(makeEpub(), 'a.epub')).toMatchObject({
    text: '# One\n\n10^4\n\n2^8\n',
    sections: [{ title: 'One' }],
  })
})

test('refuses an EPUB whose chapters are encrypted', async () => {
  const locked = makeEpub({
    'META-INF/encryption.xml': '<encryption><CipherReference URI="b/two.xhtml"/></encryption>',
  })
  expect(await problemOf(convert(locked, 'a.epub'))).toEqual({ code: 'password', format: 'EPUB' })
})

test.each(['latin1', 'utf16le'])('reads the headers and footers of a doc stored as %s', async (encoding) => {
  const stories = ['Café 7\r', 'Café 7\r', '- \x13 PAGE \x142\x15 -\r', '\x13 TITLE \x144471\x15\r', '', '']
  const file = CFB.parse(makeDoc([[`Body\r${stories.join('')}`, '']], encoding))
  const main = Buffer.from(CFB.find(file, '/WordDocument').content)
  const ends = stories.map((_, index) => stories.slice(0, index + 1).join('').length)
  const positions = Buffer.from(Uint32Array.of(...Array(7).fill(0), ...ends, ends.at(-1) + 1).buffer)
  for (const [at, value] of [
    [0x4c, 5],
    [0x54, ends.at(-1) + 1],
    [0xf2, 64],
    [0xf6, positions.length],
  ])
    main.writeUInt32LE(value, at)
  CFB.utils.cfb_add(file, '/WordDocument', main)
  CFB.utils.cfb_add(file, '/0Table', Buffer.concat([Buffer.from(CFB.find(file, '/0Table').content), positions]))
  expect(await textOf(writeCompoundFile(file), 'a.doc')).toBe('Body\n\nPage header: Café 7\n\nPage footer: 4471\n')
})

test('reads the comments of a ppt, and not those of an earlier saving', async () => {
  const longs = (...values) => Buffer.from(Uint32Array.from(values).buffer)
  const record = (kind, type, ...data) =>
    Buffer.concat([longs(type * 0x10000 + kind, Buffer.concat(data).length), ...data])
  const text = (kind, type, words) => record(kind, type, Buffer.from(words, 'utf16le'))
  const comment = (words) => record(15, 12000, text(0, 4026, 'Ann'), text(16, 4026, words))
  const slide = (words) =>
    record(15, 1006, record(15, 5000, record(15, 5002, text(0, 4026, '___PPT10'), record(0, 5003, comment(words)))))
  const list = record(
    15,
    4080,
    record(0, 1011, longs(2, 0, 1, 256, 0)),
    record(0, 3999, longs(1)),
    text(0, 4000, 'Budget'),
  )
  const parts = []
  const put = (part) => {
    parts.push(part)
    return Buffer.concat(parts).length - part.length
  }
  const save = (previous, ...entries) =>
    put(record(0, 4085, longs(256, 0x3000000, previous, put(record(0, 6002, longs(...entries))), 1, 3, 1)))
  const first = save(0, 0x200001, put(record(15, 1000, list)), put(slide('Old')))
  const last = save(first, 0x100002, put(slide('Только 40')))
  const file = CFB.utils.cfb_new()
  CFB.utils.cfb_add(file, '/PowerPoint Document', Buffer.concat(parts))
  CFB.utils.cfb_add(file, '/Current User', record(0, 4086, longs(20, 0xe391c05f, last, 0x3f40000, 3, 8)))
  expect(await textOf(writeCompoundFile(file), 'a.ppt')).toBe('Budget\n\nComment on slide 1 (Ann): Только 40\n')
})
