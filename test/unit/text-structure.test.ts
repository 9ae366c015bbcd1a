import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { rowsOf } from '../../src/documents/cells.ts'
import { jsonPathAt } from '../../src/documents/json.ts'
import { render } from '../../src/documents/render.ts'
import { text as textFormat } from '../../src/formats/text/text.ts'

async function open(text, name, { links = false, ...more } = {}) {
  const { contents } = await textFormat.convert({ name, bytes: Buffer.from(text), ...more }, { links })
  return render(contents, { links })
}
const shown = (document, { start, end }) => document.text.slice(start, end)
const textsOf = (rows) => Array.from(rows, ({ cells }) => cells.map(({ text }) => text))
const outlineOf = ({ sections }) => sections.map(({ level, title }) => `${level} ${title}`)
function namesAndData(document) {
  const [table] = document.tables
  const names = textsOf(rowsOf(document, table, table.header)).at(-1)
  return [names, ...textsOf(rowsOf(document, table, { start: table.header.end, end: table.end }))]
}

test.each([
  ['a comment in a fence of tildes', '# A\n~~~\n# comment\n~~~\n## B', ['1 A', '2 B']],
  ['a line that starts with inline backticks', '```x``` is code\n\n# A\n', ['1 A']],
  ['underlines', 'Step 1: 安装\n==\n\n`b`\n---\n', ['1 Step 1: 安装', '2 `b`']],
  ['front matter', '---\n# note\ntitle: x\nDraft\n---\n# A #\n', ['1 A']],
  ['a rule on the first line', '---\n# A\n\ntext\n\n---\n', ['1 A']],
])('outlines Markdown with %s', async (_name, text, outline) => {
  for (const end of ['\n', '\r\n']) expect(outlineOf(await open(text.replaceAll('\n', end), 'a.md'))).toEqual(outline)
})

test('outlines plain text that is underlined, and no log', async () => {
  const text = '=====\nTitle\n=====\n\nPart\n~~~~\n\nLast\n----\n'
  expect((await open(text, 'a.rst')).sections.map(({ title }) => title)).toEqual(['Title', 'Part', 'Last'])
  expect((await open(text, 'a.log')).sections).toEqual([])
})

test.each([
  '| a | b |\n|---|--:|\n| x \\| y | 2 |\n',
  'a | b\r\n--- | ---\r\nx \\| y | 2',
  '> |a|b|\n> |-|-|\n> |x \\| y|2|',
])('reads the Markdown table %j', async (table) => {
  const document = await open(`Before\n\n${table}`, 'a.md')
  expect(namesAndData(document)).toEqual([
    ['a', 'b'],
    ['x | y', '2'],
  ])
  const start = document.text.indexOf('2')
  const [{ cells }] = rowsOf(document, document.tables[0], { start, end: start + 1 })
  expect(cells.map((cell) => shown(document, cell))).toEqual(['x \\| y', '2'])
})

test('Markdown sent for a page keeps its list of links', async () => {
  const rest = '\n\n[r]: /3\n~~~\n[no](link)\n~~~\n'
  const text = `# [Top](#top)\n[![logo](l.png)](/1 "t") [two][r] <https://b.test>\n\n| a | b |\n|-|-|\n| [四](4) | 5 |${rest}`
  const document = await open(text, '/', { contentType: 'text/markdown' })
  expect(document.text).toBe(`# Top\nlogo [two][r] <https://b.test>\n\n| a | b |\n|-|-|\n| 四 | 5 |${rest}`)
  expect(document.links.map(({ href, text }) => `${text} ${href}`)).toEqual([
    'logo /1',
    'two /3',
    'https://b.test https://b.test',
    '四 4',
  ])
  expect(outlineOf(document)).toEqual(['1 Top'])
  expect(namesAndData(document)[1]).toEqual(['四', '5'])
})

test.each([
  ['decimal commas', 'a;b\n1,5;2,5\n3,5;4,5\n', 'a|b/1,5|2,5/3,5|4,5'],
  ['titles and empty rows', 'Fares, 2024\n\nMade:,today,\n,,\na,b,c\nx,1,2\n,,\ny,3,4', 'a|b|c/x|1|2/y|3|4'],
  ['blank and repeated names', ',a,,a\nx,1,2,z\ny,3,4,z\n', '|a||a/x|1|2|z/y|3|4|z'],
  ['a blank last name', 'a,b,\nx,1,z\ny,3,z\n', 'a|b/x|1|z/y|3|z'],
  ['a delimiter at the end of each line', 'a;b;\nx;1;\n', 'a|b/x|1'],
  ['an empty corner', ',sum\nx,1\ny,2\n', '|sum/x|1/y|2'],
  ['years for names', 'land,2023,2024\nx,1,2\n', 'land|2023|2024/x|1|2'],
  ['no header', 'x,5.1,3.5\ny,4.9,3\n', '/x|5.1|3.5/y|4.9|3'],
  ['one column', '姓名\n张三\n"Li, Si"\n', '姓名/张三/Li, Si'],
  ['one column under a title', 'Report\nsum\n1,5\n2,25\n3,5\n', 'sum/1,5/2,25/3,5'],
  ['one column with decimal commas', 'sum\n1,5\n2,25\n', 'sum/1,5/2,25'],
  ['spaces before quotes', 'a, b, c\n"x, ""y"" z", "p, q", 1\nw, "r\ns", 2', 'a|b|c/x, "y" z|p, q|1/w|r\ns|2'],
  ['a stated delimiter', 'sep=;\r\na,b;c\r\n1,2,3;4\r\n', 'a,b|c/1,2,3|4'],
  ['a stray quotation mark', 'a,b\n"Big" Al,1\n"open,2\nx,"3"\n', 'a|b/"Big" Al|1/"open|2/x|3'],
])('reads CSV with %s', async (_name, text, expected) => {
  expect(
    namesAndData(await open(text, 'a.csv'))
      .map((row = []) => row.join('|'))
      .join('/'),
  ).toBe(expected)
})

test('every CSV cell is read back, in the whole table and from any offset', async () => {
  const cell = fc.stringMatching(/^[a字"][a字",; \n]{0,6}[a"]$/)
  const rows = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 8 })
  const written = (text) => (/[",;\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : ` ${text} `)
  await fc.assert(
    fc.asyncProperty(rows, fc.constantFrom('\n', '\r\n', '\r'), fc.nat(), async (some, end, at) => {
      const given = Array(100).fill(some).flat()
      const document = await open(`sep=;${end}${given.map((row) => row.map(written).join(';')).join(end)}`, 'a.csv')
      const [table] = document.tables
      const start = table.start + (at % (table.end - table.start))
      const touched = () => [...rowsOf(document, table, { start, end: start + 1 })]
      const [first, all] = [touched(), [...rowsOf(document, table)]]
      expect(textsOf(all)).toEqual(given)
      expect(all.map(({ cells }) => cells.map((each) => shown(document, each).replaceAll('""', '"')))).toEqual(given)
      expect([first, touched()]).toEqual(Array(2).fill(all.filter((row) => row.start <= start && start < row.end)))
    }),
    { seed: 1, numRuns: 40 },
  )
})

const SHIP = '{"id":9007199254740993,"名":"a\\"]\\\\","t":-1.5e3,"ok":true,"no":null,"in":{"x":[1, "}"]}}'

test.each([
  ['a.json', `[${SHIP}, {"id":7}]`],
  ['a.json', `{"count":2,"ships":[\n${SHIP},\n{"id":7}\n],"end":[1]}`],
  ['a.jsonl', `${SHIP}\r\n\r\n{"id":7}`],
])('reads the rows of %s, case %#', async (name, text) => {
  const document = await open(text, name)
  const [table, ...others] = document.tables
  const rows = [...rowsOf(document, table)]
  expect([shown(document, table.header), others, rows.length]).toEqual(['', [], 2])
  expect(rows[0].cells.map(({ name, text, value }) => [name, text, value])).toEqual([
    ['id', '9007199254740993', undefined],
    ['名', 'a"]\\', undefined],
    ['t', '-1.5e3', -1500],
    ['ok', 'true', true],
    ['no', '', undefined],
    ['in', '{"x":[1, "}"]}', undefined],
  ])
  const [seven] = rows[1].cells
  expect([shown(document, seven), [...rowsOf(document, table, seven)]]).toEqual(['7', [rows[1]]])
  expect(jsonPathAt(document, text.indexOf('1, "')).slice(-3)).toEqual(['in', 'x', 0])
})

test('JSON Lines stay a log, and a line that is no object is kept', async () => {
  const document = await open(`${'{"level":"info"}\n'.repeat(3)}Killed\n`, 'out')
  expect([document.isLog, textsOf(rowsOf(document, document.tables[0])).at(-1)]).toEqual([true, ['Killed']])
})

test.each(['{"a":{"x":1},"b":[0,{"c":5}]}', '// it\'s "odd\n{\n    "a": {"x": 1 /* } */},\n    "b": [0, {"c": 5'])(
  'outlines the keys of %j',
  async (text) => {
    const document = await open(text, 'a.json')
    expect(outlineOf(document)).toEqual(['1 a', '1 b'])
    expect(jsonPathAt(document, text.indexOf('5'))).toEqual(['b', 1, 'c'])
  },
)

test('any text arrives unchanged, and its tables can be read', async () => {
  const pieces = [
    '{"a":',
    '[{"b":',
    '}',
    ']',
    '"',
    ',',
    '\n',
    '\r',
    '# h',
    '---',
    '~~~~',
    '|a|b|\n|-|-|\n',
    '字',
    '/*',
    '1',
  ]
  const text = fc.array(fc.constantFrom(...pieces), { size: 'medium' }).map((some) => some.join(''))
  await fc.assert(
    fc.asyncProperty(text, fc.constantFrom('a.md', 'a.csv', 'a.jsonl', 'a.txt', 'a.yml'), async (given, name) => {
      const document = await open(given, name)
      expect(document.text).toBe(given)
      for (const table of document.tables)
        for (const { start, end } of rowsOf(document, table))
          expect(table.start <= start && end <= table.end).toBe(true)
    }),
    { seed: 2, numRuns: 500 },
  )
})
