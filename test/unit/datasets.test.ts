import { describe, expect, test } from 'vitest'
import { datasetsOf } from '../../src/tables/datasets.ts'
import { convert } from '../support/convert.ts'
import { makeXlsx } from '../support/make-office.ts'
import { drawPdf } from '../support/make-pdf.ts'

async function sourceOf(content, label, extra = {}) {
  const document = await convert(content, label)
  return { label, document, spans: [{ start: 0, end: document.text.length }], ...extra }
}

function load(dataset) {
  let [rows, restarts] = [[], 0]
  const facts = dataset.read(
    (values) => rows.push([...values]),
    () => {
      rows = []
      restarts++
    },
  )
  const left = Object.fromEntries(facts.leftOut.map(({ why, count }) => [why, count]))
  return { ...facts, rows, restarts, left, header: dataset.columnNames(), last: rows.map((row) => row.at(-1)) }
}

const tablesOf = async (content, label = 'data.csv') => datasetsOf([await sourceOf(content, label)]).map(load)
const tableOf = async (...args) => (await tablesOf(...args))[0]
const columnOf = (cells) => tableOf(`name\tvalue\n${cells.map((cell, index) => `n${index}\t${cell}\n`).join('')}`)

describe('values', () => {
  test.each([
    [
      ['£1,204.50', '(£3.10)', '-£2', '7.25-', ''],
      [1204.5, -3.1, -2, -7.25, null],
    ],
    [
      ['1.204,50 €', '1.204 €', '12,- €'],
      [1204.5, 1204, 12],
    ],
    [
      ['1\u202f204,5', '12 000', '−3'],
      [1204.5, 12000, -3],
    ],
    [
      ['CHF 1’204.50', "CHF 2'000"],
      [1204.5, 2000],
    ],
    [
      ['₹1,20,400', '₹5'],
      [120400, 5],
    ],
    [
      ['١٬٢٠٤٫٥', '１２', '४२'],
      [1204.5, 12, 42],
    ],
    [
      ['00417', '10417'],
      ['00417', '10417'],
    ],
    [
      ['9007199254740993', '5'],
      [9007199254740993n, 5],
    ],
    [
      ['99999999999999999999', '5'],
      ['99999999999999999999', '5'],
    ],
    [
      ['1e-3', '.5', '3504.'],
      [0.001, 0.5, 3504],
    ],
  ])('%j', async (cells, values) => {
    const { last, columns } = await columnOf(cells)
    expect(last).toEqual(values)
    expect(columns[1].doubt).toBeUndefined()
  })

  test.each([
    [['1.204', '3.500'], [1.204, 3.5], { kind: 'ambiguous', readAs: '1.204' }],
    [['12.3%', '7%', '0'], [0.123, 0.07, 0], { kind: 'ambiguous', readAs: '0.123' }],
    [['12%', '7'], ['12%', 7], { kind: 'mixed' }],
    [['4', '<=5', '9'], [4, '<=5', 9], { kind: 'mixed', numbers: 2, texts: 1, example: '<=5' }],
    [['$4', '€7'], [4, '€7'], { kind: 'mixed', example: '€7' }],
    [['1.5', '2.5', '3,5'], [1.5, 2.5, '3,5'], { kind: 'mixed' }],
  ])('doubts %j', async (cells, values, doubt) => {
    const { last, columns } = await columnOf(cells)
    expect(last).toEqual(values)
    expect(columns[1].doubt).toMatchObject(doubt)
  })

  test('starts again only when a late value proves another style', async () => {
    const cells = Array(1500).fill('1.204')
    expect((await columnOf(cells)).restarts).toBe(0)
    const { restarts, last } = await columnOf([...cells, '7,50'])
    expect([restarts, last.length, last[0], last.at(-1)]).toEqual([1, 1501, 1204, 7.5])
  })

  test('JSON goes by key, and what is nested stays JSON', async () => {
    const { header, rows } = await tableOf('[{"a":1,"b":{"c":[2]}},{"d":true,"a":null}]', 'x.json')
    expect(header).toEqual(['a', 'b', 'd'])
    expect(rows).toEqual([
      [1, '{"c":[2]}', null],
      [null, null, 1],
    ])
  })

  test('a typed document is taken as it is', async () => {
    const source = await sourceOf(
      makeXlsx({
        S: [
          ['k', 'v'],
          ['1,204', 2],
          ['b', 3],
          ['Total', 5],
        ],
      }),
      'x.xlsx',
    )
    source.document.isTyped = true
    expect(load(datasetsOf([source])[0]).rows).toEqual([
      ['1,204', 2],
      ['b', 3],
      ['Total', 5],
    ])
  })
})

describe('rows that are not data', () => {
  test.each([
    ['a total and notes', 'a,10\nb,25\nTotal,35\n\nSource: ours\n* rounded', [10, 25], { total: 1, footnote: 2 }],
    ['a total in Chinese', '甲,10\n乙,25\n合计,36', [10, 25], { total: 1 }],
    ['a total with no label', 'a,10\nb,25\n,35', [10, 25], { total: 1 }],
    ['an unknown label', 'a,120.5\nb,80.25\nc,310\nKokku,510.75', [120.5, 80.25, 310], { total: 1 }],
    ['a chance match', 'a,10\nb,20\nc,30', [10, 20, 30], {}],
    ['a firm', 'a,10\nb,20\nTotal Produce,7', [10, 20, 7], {}],
    ['subtotals', 'a,1\nb,4\nNorth total,5\nc,7\nSouth total,7\nGrand total,12', [1, 4, 7], { total: 3 }],
    ['a total on top', 'Total,35\na,10\nb,25', [10, 25], { total: 1 }],
    ['an average', 'a,10\nb,20\nTotal,30\nAverage,15', [10, 20], { total: 2 }],
    ['a row of units', ',kg\na,10\nb,25', [10, 25], { header: 1 }],
    ['a repeated header', 'a,10\nname,amount\nb,25', [10, 25], { header: 1 }],
    ['a last row with no amount', 'a,10\nb,25\nc,', [10, 25, null], {}],
    ['an amount without quotation marks', 'a,10\nb,1,204.50\nc,3\nd,4', [10, 1204.5, 3, 4], {}],
  ])('%s', async (_, body, values, left) => {
    const table = await tableOf(`name,amount\n${body}\n`)
    expect([table.last, table.left]).toEqual([values, left])
  })

  test('tells of a total that adds nothing up', async () => {
    const { keptTotals } = await tableOf('name,amount\na,10\nTotal,99\nb,25\nc,3\n')
    expect(keptTotals).toEqual({ count: 1, example: 'Total | 99' })
  })

  test('a sheet with a title and a second table', async () => {
    const rows = [
      ['Spending'],
      [],
      ['Item', 'Cost'],
      ['a', 10],
      ['b', 25],
      ['Total', 35],
      [],
      ['By team'],
      ['Team', 'Share'],
      ['x', 30],
      ['y', 5],
    ]
    const tables = await tablesOf(makeXlsx({ Costs: rows }), 'book.xlsx')
    expect(tables.map(({ names, header, last }) => [names, header, last])).toEqual([
      [
        ['t1', 'Costs'],
        ['Item', 'Cost'],
        [10, 25],
      ],
      [
        ['t2', 'Costs_2'],
        ['Team', 'Share'],
        [30, 5],
      ],
    ])
  })

  test('a page with two header rows and a merged amount', async () => {
    const html = `<table><tr><th rowspan=2>Town<th colspan=2>Men<th colspan=2>Women<tr><th>Old<th>Young<th>Old<th>Young
      <tr><td>Ayr<td>1<td>2<td>3<td rowspan=2>40<tr><td>Uig<td>5<td>6<td>7<tr><td colspan=5>Counted in May</table>`
    const { header, last, left } = await tableOf(html, 'page.html')
    expect(header).toEqual(['Town', 'Men Old', 'Men Young', 'Women Old', 'Women Young'])
    expect([last, left]).toEqual([[40, null], { footnote: 1 }])
  })

  test('a PDF table that runs over pages is one table', async () => {
    const rows = Array.from({ length: 24 }, (_, index) => [
      `Supplier ${'abcdef'[index % 6]}`,
      `${index + 1}`,
      '1,000.50',
    ])
    const pages = [rows.slice(0, 12), [...rows.slice(12), ['Total', '300', '24,012.00']]]
    const bytes = await drawPdf((pdf) => {
      for (const page of pages) {
        pdf.addPage()
        for (const [line, row] of [['Name', 'Units', 'Amount'], ...page].entries())
          for (const [column, text] of row.entries()) pdf.text(text, 72 + 160 * column, 100 + 18 * line)
      }
    })
    const tables = await tablesOf(bytes, 'paid.pdf')
    expect(tables.map(({ header, last, left }) => [header, last, left])).toEqual([
      [['Name', 'Units', 'Amount'], Array(24).fill(1000.5), { total: 1 }],
    ])
  })
})

describe('names', () => {
  test.each([
    [' a ,,A,a_2\nx,1,2,3\ny,4,5,7\n', ['a', 'column2', 'A_3', 'a_2']],
    ['x,17,2\ny,4,5\n', ['column1', 'column2', 'column3']],
    ['Run 12,by Ann on Monday, 3 May\nwave,height\n40,0.5\n39,0.7\n38,0.1\n', ['wave', 'height']],
  ])('of columns in %j', async (text, names) => {
    expect((await tableOf(text)).header).toEqual(names)
  })

  test('of tables never clash', async () => {
    const sources = await Promise.all(
      ['a/Lines.csv', 'T1.csv', 'pay.csv', 'b/PAY.csv'].map((name) => sourceOf('a,b\nx,1\n', name)),
    )
    expect(datasetsOf(sources).map(({ names }) => names.join())).toEqual([
      't1,Lines_2',
      't2,T1_2',
      't3,pay',
      't4,PAY_2',
    ])
  })

  test('files of a folder with one header make one table, each without its total', async () => {
    const sources = await Promise.all(
      ['pay/a.csv', 'pay/b.csv'].map((name) => sourceOf('k,v\nx,1\ny,3\nTotal,4\n', name, { collection: 'pay' })),
    )
    const [{ names, header, rows }] = datasetsOf(sources).map(load)
    expect([names, header, rows.length, rows[2]]).toEqual([
      ['t1', 'pay', 't'],
      ['file', 'k', 'v'],
      4,
      ['pay/b.csv', 'x', 1],
    ])
  })
})

describe('tables side by side', () => {
  const CELLS = [
    ['Region', 'Sales', '', '品名', '金额'],
    ['North', 10, '', '缆绳', 1],
    ['South', 20, '', '油漆', 2],
    ['Total', 30, '', '燃料', 4],
    ['', '', '', '钉子', 8],
    ['', '', '', '合计', 15],
  ]
  const csvOf = (rows) => rows.map((row) => `${row.join(',')}\n`).join('')

  test.each([
    ['data.csv', csvOf(CELLS)],
    ['titled.csv', csvOf([['Sales in May', '', '', 'Costs in May', ''], ...CELLS])],
    ['book.xlsx', makeXlsx({ Sheet: CELLS })],
  ])("in %s, one's total does not take a row of the other with it", async (name, content) => {
    const tables = await tablesOf(await content, name)
    expect(tables.map(({ header, last }) => [header, last])).toEqual([
      [
        ['Region', 'Sales'],
        [10, 20],
      ],
      [
        ['品名', '金额'],
        [1, 2, 4, 8],
      ],
    ])
  })

  test.each([
    ['figures', 'Region,Q1,,Q2,Q3\nNorth,10,,1,5\nSouth,20,,2,6\nTotal,30,,3,11\n'],
    ['words', 'Region,Sales,,Manager,Staff\nNorth,10,,Ann,5\nSouth,20,,Bo,6\nTotal,30,,All,11\n'],
  ])('a spacer before further %s of the same rows divides nothing', async (_, content) => {
    expect((await tablesOf(content)).map(({ last }) => last)).toEqual([[5, 6]])
  })
})
