import { expect, test } from 'vitest'
import { checkAnswer } from '../../src/reading/checking/check-answer.ts'
import { sourceOf } from '../support/convert.ts'

const marksIn = (text) => [...text.matchAll(/\[page \d\]/g)].map(({ index }) => ({ start: index, end: index + 8 }))
const check = (text, answer, question = 'Why?', facts = {}) =>
  checkAnswer({ sources: [sourceOf(text, { marks: marksIn(text), ...facts })], question, answer })
const verdicts = (...args) => check(...args).map(({ found }) => found !== undefined)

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
])('does not find in %j the claim of %j', (text, answer) => {
  expect(verdicts(text, answer)).toEqual([false])
})

test.each([
  'See page 4, pp. 7-9 and lines 120–130 [2].',
  '1. First\n2) Second\n   - **3.** Third',
  '见第 12 页和第3行。',
  'Nothing on 2023 or on "late ferries".',
  "It's the crew's and the owners' Q3 plan, at https://example.com/2020/17.",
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
      tables: [{ start: 0, end: csv.length, header: { start: 0, end: 9 }, delimiter: ',' }],
    }),
  ).toEqual([true])
})

test('places a common figure where the words around it fit', () => {
  const text = `There are 12 months.\n${'Filler.\n'.repeat(40)}The harbour has 12 cranes.`
  expect(check(text, 'The harbour owns 12 cranes.')[0].found).toMatchObject({ unit: 'line', first: 42 })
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
  expect(claims.map(({ found }) => found?.first)).toEqual([undefined, undefined, 3])
})
