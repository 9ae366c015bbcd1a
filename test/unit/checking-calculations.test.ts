import { expect, test } from 'vitest'
import { check, last } from '../support/checking.ts'

const REPORT = 'Segment\t2025\t2024\nCloud sales\t1,204\t980\nDevice sales\t3,410\t3,655\n'

test.each([
  ['Sales were 1,204 + 3,410 = 4,614', '1,204 + 3,410'],
  [String.raw`\[ \frac{1,204 - 980}{980} \times 100 \approx 22.9\% \]`, '((1,204 - 980) / (980)) × 100'],
  ['Sales = (1,204 + 980) / 2\nSales = 1,092', '(1,204 + 980) / 2'],
  ['Cloud sales went from 980 to 1,204, a rise of 224.', '1,204 − 980'],
  ['Cloud sales went from 980 to 1,204, and so grew 22.9%.', '(1,204 − 980) ÷ 980'],
])('recalculates %j', (answer, working) => {
  expect(last(REPORT, answer)).toMatchObject({ verdict: 'calculated', working })
})

test('gives the right value of wrong working, even where the wrong one stands elsewhere', () => {
  const claim = last(`${REPORT}The sales ratio of others is 1.79.`, 'The sales ratio is 1,204 / 980 = 1.79.')
  expect(claim).toMatchObject({ text: '1.79', verdict: 'miscalculated', rightValue: '1.229' })
})

test('does not vouch for working on a figure that is not in the source, and never runs an answer', () => {
  expect(check(REPORT, 'Sales are 1,204 + 5,555 = 6,759').map(({ verdict }) => verdict)).toEqual([
    'found',
    'missing',
    'missing',
  ])
  expect(last(REPORT, 'Sales are process.exit(1,204) + 980 = 9,999').verdict).toBe('missing')
})

test('takes a figure of the question as a claim only where the answer asserts it', () => {
  const question = 'Were Cloud sales 2,500, or more than 700 on a 3-year average?'
  expect(check(REPORT, 'Yes, Cloud sales were 2,500.', question)).toMatchObject([{ text: '2,500', verdict: 'missing' }])
  expect(check(REPORT, 'They were not 2,500. The 3-year average passes 700.', question)).toEqual([])
})

test('searches no row for arithmetic on figures that the answer does not give', () => {
  expect(last(REPORT, 'Cloud sales grew 22.9%.').verdict).toBe('missing')
})

test('takes no chance product of two cells for a calculation', () => {
  expect(last('| Free | 1,000 | 500 MB |', 'Free has 500 GB.')).toMatchObject({ verdict: 'contradicted', why: 'unit' })
})

test('judges working in brackets where words stand between it and its result', () => {
  expect(check(`${REPORT}Other sales 4,700`, 'Sales were 4,700 units (1,204 + 3,410).')[0]).toMatchObject({
    verdict: 'miscalculated',
    rightValue: '4,614',
  })
})

test.each([
  [REPORT, 'Cloud sales went from 980 to 1,204, a rise of 224. Also 3,655 - 3,410 = 224.', '224', 'miscalculated'],
  ['Sales fell 16.5%.', 'Sales fell 16.5%. Sales rose 16.5%.', '16.5%', 'contradicted'],
  [
    'We do not expect a dividend.',
    'They do not "expect a dividend". They "expect a dividend".',
    'expect a dividend',
    'missing',
  ],
])('reports what is said twice by its worse verdict, case %#', (source, answer, claimed, verdict) => {
  expect(check(source, answer).filter(({ text }) => text === claimed)).toMatchObject([{ verdict }])
})

test('does not vouch for a change in the wrong direction', () => {
  expect(last(REPORT, 'Cloud sales went from 980 to 1,204, and so fell 22.9%.').verdict).toBe('missing')
  expect(last(REPORT, 'Device sales went from 3,655 to 3,410, and so fell 6.7%.').verdict).toBe('calculated')
})

test.each([
  ['1,204 - 980 = -224', '224'],
  ['1,204 - 980 = (224)', '224'],
  ['$980 - $1,204 = $224', '-$224'],
  ['(1,204 - 980) / 980 = -22.9%', '22.9%'],
])('gives the right sign of %j', (working, rightValue) => {
  expect(last(REPORT, `Cloud sales: ${working}`)).toMatchObject({ verdict: 'miscalculated', rightValue })
})

test.each([
  'Device sales: 3,410 - 3,655 = -245',
  'Device sales: 3,410 - 3,655 = (245)',
  'Device sales: 3,410 - 3,655 = 245 decrease',
  'Device sales had a fall of 245 (3,410 - 3,655).',
  'Device sales had a fall of 245 (3,655 - 3,410).',
  'Device sales went from 3,655 to 3,410, a fall of 245.',
])('takes the real fall in %j', (answer) => {
  expect(check(REPORT, answer).find(({ text }) => text.includes('245')).verdict).toBe('calculated')
})

test.each([
  'Cloud sales went from 980 to 1,204, a fall of 224.',
  'Cloud sales went from 980 to 1,204, a change of -224.',
  'Cloud sales 从980到1,204，减少了224。',
])('does not vouch for a change against the order of its own figures in %j', (answer) => {
  expect(last(REPORT, answer).verdict).toBe('missing')
})
