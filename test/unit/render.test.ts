import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { flatten, note } from '../../src/documents/blocks.ts'
import { rowsOf } from '../../src/documents/cells.ts'
import { packDocument, unpackDocument } from '../../src/documents/document.ts'
import { render } from '../../src/documents/render.ts'
import { select } from '../../src/documents/selection.ts'
import { DocumentView } from '../../src/documents/view.ts'

const rendered = (blocks, facts = {}, links = false) =>
  unpackDocument(packDocument(render({ format: 'test', blocks, ...facts }, { links, baseUrl: 'https://a.test/b/' })))
const table = (rows, more) => ({ kind: 'table', rows: rows.map((cells) => ({ cells })), ...more })
const text = (content, more) => ({ kind: 'text', content, ...more })
const shown = (document, { start, end }) => document.text.slice(start, end)
const cellsOf = (document) => [...rowsOf(document, document.tables[0])].map(({ cells }) => cells)

test('writes pages, headings, lists, quotations and code, and records their sections', () => {
  const document = rendered(
    [
      { kind: 'page', unit: 'slide', number: 1 },
      { kind: 'heading', level: 2, content: 'Fares' },
      text('one\nmore', { within: ['item'], label: '1.' }),
      text('inner', { within: ['item', 'item'], label: '-', isTight: true }),
      text(' '),
      { kind: 'page', unit: 'slide', number: 2 },
      text('[slide 9]'),
      text('said', { within: ['quote'] }),
      { kind: 'code', text: '```' },
    ],
    { paging: { unit: 'slide', count: 2 } },
  )
  const second = '[slide 2]\n(slide 9)\n\n> said\n\n````\n```\n````\n'
  expect(document.text).toBe(`[slide 1]\n## Fares\n\n1. one\n  more\n  - inner\n\n${second}`)
  expect(document.sections.map(({ unit, title, level }) => [unit, title, level])).toEqual([
    ['slide', undefined, undefined],
    ['heading', 'Fares', 2],
    ['slide', undefined, undefined],
  ])
  expect(shown(document, document.sections[2])).toBe(second)
})

test.each([
  [['10', { text: '1', script: 'raised' }, { text: '2', script: 'raised' }], '10^12'],
  [['10', { text: '−6', script: 'raised' }, '5'], '10^(-6)5'],
  [['1', { text: 'st', script: 'raised' }], '1st'],
  [['CO', { text: '2', script: 'lowered' }], 'CO2'],
  [['101', { text: '2', script: 'lowered' }], '101_2'],
  [['V', { text: 'max', script: 'lowered' }], 'V_max'],
  [['12\uf735'], '12\uf735'],
  [[{ text: 'was ', isStruck: true }, { text: '40 ', isStruck: true }, '30'], '~~was 40~~ 30'],
])('spells %j as %s', (content, spelled) => expect(rendered([text(content)]).text).toBe(`${spelled}\n`))

test('keeps every link, whether or not the text shows it', () => {
  const blocks = [text(['See ', { text: 'fares ', href: 'c' }, 'now']), { kind: 'link', href: '/2', text: 'Next' }]
  expect(rendered(blocks).text).toBe('See fares now\n')
  expect(rendered(blocks).links.map(({ href, text }) => [href, text])).toEqual([
    ['c', 'fares'],
    ['/2', 'Next'],
  ])
  expect(rendered(blocks, {}, true).text).toBe('See [fares](https://a.test/b/c) now\n')
})

test('marks our own words wherever they stand', () => {
  const content = [' a | b\n', ...note('image', 'Heron')]
  const document = rendered([text(content, { within: ['quote'] }), table([['x', { content }]])])
  expect(document.marks.map((mark) => shown(document, mark))).toEqual(['[image: ', ']', '[image: ', ']'])
})

test('a cell keeps its value beside its look, also where a merged one is repeated', () => {
  const day = new Date('2025-03-01')
  const rows = [
    ['Title'],
    ['Item', 'Sum'],
    [
      { content: 'Mar', value: day, rows: 2 },
      { content: '(1,235)', value: -1234.56 },
    ],
    ['7'],
  ]
  const document = rendered([table(rows)])
  expect(document.text).toBe('Title\n| Item | Sum |\n|---|---|\n| Mar | (1,235) |\n| Mar | 7 |\n')
  expect(shown(document, document.tables[0].header)).toBe('Title\n| Item | Sum |\n|---|---|\n')
  expect(cellsOf(document).slice(2)).toMatchObject([
    [{ value: day }, { text: '(1,235)', value: -1234.56 }],
    [{ text: 'Mar', value: day, isRepeat: true }, { text: '7' }],
  ])
})

test.each(['a | b', 'first second', 'first\nsecond', 'a \\| b', '合计 金额'])('`find` finds %j in a cell', (find) => {
  const lines = flatten([text('first'), text('second')])
  const document = rendered([
    table([
      ['h', 'i'],
      ['x', 'y'],
      ['a | b', { content: lines }, '合计\n金额'],
      ['x', 'y'],
    ]),
  ])
  const { spans, foundLines } = select(new DocumentView(document), { find }, 0)
  expect([shown(document, spans[0]), foundLines]).toEqual(['| a \\| b | first<br>second | 合计<br>金额 |\n', 1])
})

test('every cell is read back as it was given', () => {
  const line = fc.stringMatching(/^[a|\\<br>字]{1,6}$/)
  const cell = fc.array(line, { minLength: 1, maxLength: 3 }).map((lines) => lines.join('\n'))
  const rows = fc.array(fc.array(cell, { minLength: 2, maxLength: 4 }), { minLength: 1, maxLength: 4 })
  fc.assert(
    fc.property(rows, fc.boolean(), (given, isLaidOut) => {
      const document = rendered([text('Before'), table(given, { isLaidOut })])
      expect(cellsOf(document).map((cells) => cells.map((each) => each.text))).toEqual(given)
    }),
    { seed: 1 },
  )
})
