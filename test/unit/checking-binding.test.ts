import { expect, test } from 'vitest'
import { checkAnswer } from '../../src/checking/check-answer.ts'
import { packDocument } from '../../src/documents/document.ts'
import { convert } from '../support/convert.ts'

async function check(files, answer, more = {}) {
  const sources = []
  for (const [label, text] of Object.entries(files))
    sources.push({ label, document: packDocument(await convert(text, label)), filter: {} })
  return checkAnswer({ sources, question: 'What does it say?', answer, ...more })
}

const SALES = { 'a.csv': 'Region,2025,2024\nNorth,1204,980\nSouth,3410,3655\nWest,772,615\n' }
const CHINESE = { 'a.csv': '地区,收入,成本\n华北,1204,980\n华南,3410,3655\n' }
const CODE = { 'a.ts': 'const READ_TIMEOUT_MS = 10_000\nconst CONNECT_TIMEOUT_MS = 2_500\n' }
const PLANS = { 'a.json': '{\n "basic": {\n  "seats": 15\n },\n "premium": {\n  "seats": 40\n }\n}' }
const TWO = { 'a.txt': 'The limit is 5.', 'b.txt': 'The limit is 7.' }
const text = (words) => ({ 'a.txt': words })

test('shows what the named cell holds, and where the figure belongs', async () => {
  expect(await check(SALES, 'North took 980 in 2025.')).toMatchObject([
    {
      text: '980',
      verdict: 'contradicted',
      why: 'place',
      holds: '1204',
      about: ['North', '2025'],
      belongsTo: ['2024'],
      evidence: { first: 2, words: 'North,1204,980', column: '2025' },
    },
  ])
})

test.each([
  ['place', SALES, 'North took 1,204 in 2025.', 'North took 3,410 in 2025.'],
  ['place', SALES, 'North took 1,204 and South 3,410.', 'North took 3,410 and South 1,204.'],
  ['place', SALES, 'It was 1,204 for North and 772 for West.', 'It was 772 for North and 1,204 for West.'],
  ['place', SALES, '| Region | 2024 |\n|---|---|\n| West | 615 |', '| Region | 2024 |\n|---|---|\n| West | 772 |'],
  ['place', CHINESE, '华北的收入为1204。', '华北的收入为3410。'],
  ['place', CODE, 'The read timeout is 10 s.', 'The connect timeout is 10 s.'],
  ['place', PLANS, 'Premium has 40 seats.', 'Premium has 15 seats.'],
  ['place', text('Adult fare: 125\nChild fare: 60\n'), 'The child fare is 60.', 'The child fare is 125.'],
  [
    'place',
    { 'a.md': '# Oslo\n\nFare: 125\n\n# Bergen\n\nFare: 160\n' },
    'The Oslo fare is 125.',
    'The Oslo fare is 160.',
  ],
  ['place', TWO, 'a.txt says 5 and b.txt says 7.', 'a.txt says 7 and b.txt says 5.'],
  ['place', text('标准存储每月120元，低频存储每月85元。'), '低频存储每月85元。', '低频存储每月120元。'],
  ['sign', text('The balance is -4,350.'), 'The balance is -4,350.', 'The balance is 4,350.'],
  ['unit', text('The deposit is 4,350 euros.'), 'The deposit is €4,350.', 'The deposit is $4,350.'],
  [
    'unit',
    text('The margin rose 2.5 percentage points.'),
    'The margin rose 2.5 percentage points.',
    'The margin rose 2.5%.',
  ],
  ['unit', CODE, 'The read timeout is 10,000 ms.', 'The read timeout is 10,000 s.'],
  ['scale', text('Sales were $450 million.'), 'Sales were $450M.', 'Sales were $450.'],
  ['scale', text('Sales were 450 million.'), 'Sales were 450 million.', 'Sales were 450.'],
  ['scale', text('研发投入为3.25亿元'), '研发投入为32,500万元', '研发投入为3.25万元'],
  ['word', text('It needs version 3.10 or later.'), 'It needs version 3.10.', 'It needs version 3.1.'],
  [
    'word',
    text('Each event is sent at least once a day.'),
    '"Each event is sent at least once"',
    '"Each event is sent at most once"',
  ],
])('contradicts by %s, case %#', async (why, files, right, wrong) => {
  expect(new Set((await check(files, right)).map(({ verdict }) => verdict))).toEqual(new Set(['found']))
  expect((await check(files, wrong))[0]).toMatchObject({ verdict: 'contradicted', why })
})

test.each([
  [SALES, 'In 2025 North rose from 980 to 1,204.'],
  [SALES, 'North took 1,204 in 2025, against 980 a year earlier.'],
  [SALES, 'South and North took 3,410 and 1,204 respectively.'],
  [SALES, 'South beat North with 3,410.'],
  [{ 'a.csv': 'Name,Votes,%\nAda,4120,38.57\nBo,3300,30.89\n' }, 'Ada won 38.57%.'],
  [{ 'a.csv': 'a,b\n1,2\n' }, 'b is 2'],
  [{ 'a.csv': 'Date,Ship\n17 March 1944,Dempo\n' }, 'The Dempo sank on the 17th.'],
  [text('segment_bytes = 134217728'), 'A segment is 128 MiB.'],
  [text('Net income was -4,350.'), 'The net loss was 4,350.'],
])('finds what is plainly right, case %#', async (files, answer) => {
  expect(new Set((await check(files, answer)).map(({ verdict }) => verdict))).toEqual(new Set(['found']))
})

test('does not vouch for a short figure by its column alone', async () => {
  const files = { 'a.csv': 'Team,Wins\nLeeds,7\nYork,9\n' }
  expect(await check(files, 'Bristol has 7 wins.')).toMatchObject([{ verdict: 'missing' }])
  expect(await check(files, 'Leeds has 7 wins.')).toMatchObject([{ verdict: 'found' }])
})

test('looks only at the rows that the helper saw, under their header', async () => {
  const start = SALES['a.csv'].indexOf('South')
  const seen = [[{ start, end: start + 16 }]]
  expect(await check(SALES, 'North took 1,204. South took 3,655 in 2025.', { seen })).toMatchObject([
    { verdict: 'missing' },
    { verdict: 'contradicted', holds: '3410' },
  ])
  expect(await check(SALES, 'North took 1,204.', { seen: [[]] })).toMatchObject([{ verdict: 'missing' }])
})

test('takes a count that the helper was told for no claim', async () => {
  expect(await check(SALES, 'There are 137 matches.', { counts: [137] })).toEqual([])
  expect(await check(SALES, 'There are 138 matches.', { counts: [137] })).toMatchObject([{ verdict: 'missing' }])
})

const FARES = { 'a.csv': 'Route,Opened,Fare\nNorth,1987,2050\nSouth,1999,1275\nWest,2004,1980\n' }

test.each([
  [FARES, 'The North fare is 2050.', ['2050 in North,1987,2050']],
  [FARES, 'In 1999 South cost 1275 and West 1980.', ['1275 in South,1999,1275', '1980 in West,2004,1980']],
  [text('The ferry carried 2,048 people in 2019.'), 'It carried 2048 people in 2019.', [/^2048 in The ferry/]],
  [text('2019年渡轮运送了2048人。'), '2019年运送了2048人。', [/^2048 in 2019年/]],
  [text('Паром перевёз 1950 человек.'), 'Перевезено 1950 человек.', [/^1950 in Паром/]],
  [text('The pier was built in 1987.'), 'The pier was built in 1987.', [/^1987 in The pier/]],
  [SALES, '2025: North took 1204.', ['1204 in North,1204,980']],
  [text('In 2024 sales were 3,410.'), '2024 sales were 3,410.', [/^3,410 in/]],
])('gives evidence for a figure that looks like a year, unless it dates another: %#', async (files, answer, shown) => {
  const claims = await check(files, answer)
  expect(claims.map(({ verdict, text, evidence }) => verdict === 'found' && `${text} in ${evidence.words}`)).toEqual(
    shown.map((each) => (typeof each === 'string' ? each : expect.stringMatching(each))),
  )
})

test('binds a figure that looks like a year to its row, and reckons with it', async () => {
  expect(await check(FARES, 'The South fare is 2050.')).toMatchObject([{ verdict: 'contradicted', holds: '1275' }])
  expect((await check(FARES, 'The North fare is 2050 and the South fare 1275, together 3,325.')).at(-1)).toMatchObject({
    verdict: 'calculated',
  })
})
