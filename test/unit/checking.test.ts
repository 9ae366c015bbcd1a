import { expect, test } from 'vitest'
import { checkAnswer } from '../../src/checking/check-answer.ts'
import { figuresIn, readAnswer } from '../../src/checking/claims.ts'
import { packDocument } from '../../src/documents/document.ts'
import { check, last, verdicts } from '../support/checking.ts'
import { convert, sourceOf } from '../support/convert.ts'
import { makeXlsx } from '../support/make-office.ts'

test.each([
  ['the ferry left\n   early today', '"The Ferry left early"'],
  ['an inter-\nnational ﬁnal', '“an international final”'],
  ['the captain’s “old” log', "\"the captain's 'old' log\""],
  ['a very late boat', '"a **very** _late_ boat."'],
  ['first we sailed, then we slept, and last we ate', '"first we sailed … last we ate"'],
  ['first we sailed, then we slept, and last we ate', '> first we sailed [...] we ate (line 1)'],
  ['渡轮因为大雾\n停航，乘客退票', '他说「渡轮因为大雾停航」'],
  ['it went on\n[page 2]\nand on', '"went on and on"'],
  ['| North | 1,200 | a<br>b |', '"North 1200 a b"'],
  ['call retry_later() now', 'Use `retry_later()`.'],
  ['we carried 10 000 people', 'About 10,000.'],
  ['we carried 10,000 people', '"carried 10 000 people"'],
  ['we carried 10000 people', '约10,000人'],
  ['共１２人', 'There were 12.'],
  ['it cost 1.234.567,50 euros', 'It cost 1,234,567.5.'],
  ['a rise of 3,5 %', 'It rose 3.50%.'],
  ['North 120 345', 'It had 345.'],
  ['a loss of (81)', 'It was -81.'],
  ['on 2024-03-05 at 12:30:45', 'At 12:30:45.'],
  ['code E1234 came', 'It was E1234.'],
  ['It raised $1,200,000.', 'It raised $1.2M.'],
  ['营业收入 4,755,785.11', '营业收入475.58万元'],
  ['timeout = 600_000', 'The timeout is 600,000.'],
  ['The board has seven members.', 'It has 7 members.'],
  ['共有十二名董事', '董事有12名'],
  ['The margin was 41.7 percent.', 'The margin was 42%.'],
  ['(In thousands)\nSales\t1,204', 'Sales were $1,204,000.'],
  ['The timeout is 30000ms.', 'The timeout is 30 seconds.'],
  ['It closed on 2025-09-30.', 'It closed on 30 September 2025.'],
  ['于2025年9月30日关闭', 'It closed on September 30.'],
  ['12:29:30.004Z started', 'It started at 12:29:30.'],
  ['Acme 4.2.1', 'It is v4.2.1.'],
  ['run npm install  -g acme-cli first', 'Run `npm install -g acme-cli`.'],
  ['See https://a.test/fares.', 'It is at https://a.test/fares.'],
  ['Use [the guide](https://a.test/g) first.', '"Use the guide first."'],
  ['// Retry on time-outs and\n// on limits.', '"Retry on time-outs and on limits"'],
  ['> the period is\n> three months', '"the period is three months"'],
  [String.raw`{"name":"Jos\u00e9 \"Pepe\"\nGarcía"}`, '“José "Pepe" García”'],
  ['We do not expect a dividend.', 'They do not "expect a dividend".'],
  ['Cloud revenue 1204', '```json\n{"revenue": 1204}\n```'],
  ['the margin was −5% in May', '"the margin was –5% in May"'],
  ['COVID-19 cases rose', '"19 cases rose"'],
  ['rooms 1,5 and 7', '"rooms 1, 5 and 7"'],
  ['about 10⁶ cells', '"about 10^6 cells"'],
  ['The fee is $250.', 'The fee is CAD 250.'],
])('finds in %j the claim of %j', (text, answer) => {
  expect(verdicts(text, answer)).toEqual([true])
})

test.each([
  ['the ferry left early', '"the ferry left late"'],
  ['it was impossible to go', '"possible to go"'],
  ['we do not agree', '"we do agree"'],
  ['we carried 21,000 people', 'It was 1,000.'],
  ['we carried 21 000 people', 'It was 1 000.'],
  ['we carried 21,000 people', '"1,000 people"'],
  ['we carried 21,000 people', '"we carried 21"'],
  ['we carried 21,000 people', 'It was 21.'],
  ['it rose 1.5 points', '"it rose 15 points"'],
  ['it rose 1.5 points', 'It rose 5.'],
  ['it rose 15 points', 'It was -15.'],
  ['x < y holds', '"x > y holds"'],
  ['last we ate, and first we sailed', '"first we sailed … last we ate"'],
  ['[page 7]\nNo figure here', 'There are 7.'],
  ['id=9f47ab21', 'There are 47.'],
  ['code E1234 came', 'It was E1235.'],
  ['研发投入为3.2亿元', 'Research cost 3.2 billion yuan.'],
  ['Amounts are in thousands. It raised $1,200,000.', 'It raised $1.2 billion.'],
  ['The board has seven members.', 'The board has nine members.'],
  ['净利润 -4,648,986.52', '净利润为464.90万元'],
  ['Storage is 500 MB.', 'Storage is 500 GB.'],
  ['Cloud has a staff of 45.', 'Cloud has 45% of the staff.'],
  ['(In thousands)\nSales\t5,374', 'Sales were $5,374 million.'],
  ['The fee is €250.', 'The fee is $250.'],
  ['Sales fell 16.5%.', 'Sales rose 16.5%.'],
  ['It closed on 2025-09-30.', 'It closed on 30 November 2025.'],
  ['12:40:00 ok\n12:32:05 failed', 'It failed at 12:40:05.'],
  ['Acme 4.2.15', 'It is v4.2.1.'],
  ['JSON is defined in ECMA-404.', 'JSON gives a 404.'],
  ['3.1 Revenue\nRevenue grew.', 'Revenue was CHF 3.1 billion.'],
  ['The ferry has 7 cabins.', 'There are 7 warehouses.'],
  ['The board has seven members and met 11 times.', 'The board has 11 members.'],
  ['Services closed on 30 September.', 'Services has 30 staff.'],
  ['run npm install -g acme-cli', 'Run `npm install -g @acme/cli`.'],
  ['if (a >= b) stop()', 'It tests `a > b`.'],
  ['See https://a.test/fares.', 'It is at https://a.test/fare.'],
  ['Cloud revenue 1204', '```json\n{"revenue": 1240}\n```'],
  ['We do not expect a dividend.', 'They "expect a dividend".'],
  ['Refunds are not given after that.', '"Refunds are … given after that"'],
  ['此水不可饮用，请注意', '原文：「可饮用，请注意」'],
  ['the margin was -5% in May', '"the margin was 5% in May"'],
  ['at -40 degrees it froze', '"40 degrees it froze"'],
  ['give 1,5 mg daily', '"give 15 mg daily"'],
  ['give 15 mg daily', '"give 1,5 mg daily"'],
  ['about 10⁶ cells', '"about 106 cells"'],
  ['It closed on 2025-09-30.', 'It closed at 00:00.'],
  ['The fee is CAD 250.', 'The fee is USD 250.'],
  ['The fee is 500 yen.', 'The fee is 500 yuan.'],
  ['Mail ann@acme.co.uk now', 'Mail ann@acme.co now'],
  ['Edit /etc/app.conf.bak', 'Edit /etc/app.conf now'],
])('does not find in %j the claim of %j', (text, answer) => {
  expect(verdicts(text, answer)).toEqual([false])
})

test.each([
  'See page 4, pp. 7-9 and lines 120–130 [2].',
  '1. First\n2) Second\n   - **3.** Third',
  '见第 12 页和第3行。',
  'There are two reasons. It does not mention "cash flow" or `maxAge`.',
  '1) Costs rose, and 2) the 10-K says why.',
  'Nothing on 2023 or on "late ferries".',
  "It's the crew's and the owners' Q3 plan.",
])('sees no claim in %j', (answer) => {
  expect(check('Text', answer, 'Any late ferries in 2023?')).toEqual([])
})

test('takes a figure after a page reference as a claim', () => {
  expect(check('Text', 'On page 4, 310 boats sank.').map(({ text }) => text)).toEqual(['310'])
})

test('reads a comma as a separator only in a table that uses it so', () => {
  const csv = 'id,count\n12,345\n'
  expect(verdicts(csv, 'It is 345.')).toEqual([false])
  expect(
    verdicts(csv, 'It is 345.', 'Why?', {
      tables: [{ start: 0, end: csv.length, header: { start: 0, end: 9 }, syntax: { kind: 'csv', delimiter: ',' } }],
    }),
  ).toEqual([true])
})

test('places a common figure where the words around it fit', () => {
  const text = `There are 12 months.\n${'Filler.\n'.repeat(40)}The harbour has 12 cranes.`
  expect(check(text, 'The harbour owns 12 cranes.')[0].evidence).toMatchObject({ unit: 'line', first: 42 })
})

test('looks only in what was selected', () => {
  const source = {
    ...sourceOf('alpha 11\nbeta 22\ngamma 33'),
    filter: {
      lines: [
        { first: 1, last: 1 },
        { first: 3, last: 3 },
      ],
    },
  }
  const claims = checkAnswer({ sources: [source], question: '', answer: '"alpha 11 gamma", 22 and 33' })
  expect(claims.map(({ evidence }) => evidence?.first)).toEqual([undefined, undefined, 3])
})

test('finds the fitting one of thousands of occurrences, and names a wrong citation', () => {
  const log = `${'GET /items status 503\n'.repeat(3000)}POST /checkout status 503\n`
  expect(last(log, 'Checkout returned 503.').evidence.first).toBe(3001)
  expect(last(log, 'Line 17 has "POST /checkout".')).toMatchObject({
    verdict: 'elsewhere',
    cited: 'Line 17',
    evidence: { first: 3001 },
  })
  expect(last(log, 'Line 17 has "GET /items".')).toMatchObject({ verdict: 'found', evidence: { first: 17 } })
})

test('gives the row, the column, and a place that a person can open', async () => {
  const evidenceIn = async (content, name, answer) => {
    const sources = [{ label: name, document: packDocument(await convert(content, name)), filter: {} }]
    return checkAnswer({ sources, question: '', answer })[0].evidence
  }
  const rows = [['Route', '2025', '2024'], [], ['North', 4120, 3980]]
  expect(await evidenceIn(makeXlsx({ Fares: rows }), 'a.xlsx', 'North took 3,980.')).toMatchObject({
    sheet: 'Fares',
    row: 3,
    column: '2024',
    words: 'North | 4120 | 3980',
  })
  expect(await evidenceIn('Route,Note,Fare\nNorth,"a, b",250\n', 'a.csv', 'North costs 250.')).toMatchObject({
    column: 'Fare',
  })
  expect(await evidenceIn('<h2>Winter</h2><p>The fare is 4,120.', 'a.html', 'The fare is 4,120.')).toMatchObject({
    heading: 'Winter',
  })
})

test('takes a time for a place only where all sources are subtitles', () => {
  const [film, log] = [sourceOf('Hello', { isTimed: true }), sourceOf('12:32:05 failed')]
  const claimsWith = (...sources) => checkAnswer({ sources, question: '', answer: 'It failed at 12:40:05.' })
  expect(claimsWith(film)).toEqual([])
  expect(claimsWith(film, log)).toMatchObject([{ verdict: 'missing' }])
})

test.each([
  '| # | Boat |\n|---|---|\n| 1 | Gull |\n| 2 | Tern |',
  'Gull is ranked 4, and Tern is 6th.',
  'There are 3 boats:\n- Gull\n  - old\n- Tern\n- Skua',
  'There are 3 boats: Gull, Tern and Skua.',
  'You could run `grep -c late boats.log`, or filter with `delay > 15`.',
  '它写道：「渡轮因为大雾停航，乘客可以退票」',
  'Dort steht: „Die Fähre ist nicht mit der Flut gefahren“',
])('takes nothing in %j for a claim on the source', (answer) => {
  expect(check('The ferry is late and the crew is tired.', answer)).toEqual([])
})

test('takes a count that its list does not bear out, and an invented quote, as claims', () => {
  expect(verdicts('The ferry is late.', 'There are 4 boats:\n- Gull\n- Tern')).toEqual([false])
  expect(verdicts('The ferry is late.', '"Nobody told the captain"')).toEqual([false])
})

test.each([
  ['1991-2000', [1991, 2000]],
  ['won 34-23', [34, 23]],
  ['5%-8%, 5万-8万', [5, 8, 5, 8]],
  ['利润-5, (-6), $-7, at -8', [-5, -6, -7, -8]],
  ['二〇二五年', [2025]],
])('reads the figures of %j', (text, values) => {
  expect(figuresIn(text).map(({ value, sign }) => (sign === 'minus' ? -value : value))).toEqual(values)
})

test('reads a date in Chinese numerals', () => {
  expect(verdicts('It closed on 2025-03-28.', '于二〇二五年三月二十八日关闭')).toEqual([true])
})

test('gives each claim the heading, items and column that it stands under', () => {
  const answer =
    '## Fares\n- `North`\n  - Adult: 41\n- South: 42\n\n## Boats\n| Name | Seats |\n|---|---|\n| Gull | 43 |\n\nIt is 44.'
  const figures = readAnswer(answer, []).claims.filter(({ kind }) => kind === 'figure')
  expect(figures.map(({ lead }) => lead)).toEqual(['Fares\nNorth', 'Fares', 'Boats\nSeats', undefined])
})

test.each([
  ['Guests must leave the deck before dusk.', '"Guests must leave the cabin before dusk"'],
  ['It needs Python 3.10.', 'It needs Python 3.1.'],
  ['The mooring deposit is 6,125 euros.', 'The mooring deposit is $6,125.'],
  ['The freight margin rose 12.5 percentage points.', 'The freight margin rose 12.5%.'],
])('finds that %j speaks against %j', (text, answer) => {
  expect(last(text, answer).verdict).toBe('contradicted')
})
