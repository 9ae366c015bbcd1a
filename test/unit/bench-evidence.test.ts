import { expect, test } from 'vitest'
import { isEvidenceShown } from '../../bench/evidence.ts'

const isShown = (pieces, received) => isEvidenceShown({ evidence: pieces.map((text) => ({ text })) }, received)

const figures = Array.from({ length: 10 }, (_, index) => `1,50${index}`)
const table = `Cash flows 2018 2017 2016 2015 2014\n${figures.map((figure) => `(${figure}) \n 370`).join('\n')}`
const prose = 'The board agreed to sell the northern mill for 1,250 million before next spring'

test('a table is shown by 70% of its long figures, years aside', () => {
  expect(isShown([table], figures.slice(0, 7).join(' | '))).toBe(true)
  expect(isShown([table], `2018 2017 2016 2015 2014 370 ${figures.slice(0, 6).join(' | ')}`)).toBe(false)
})

test('a figure inside a longer one does not count', () => {
  expect(isShown([table], figures.map((figure) => `2${figure}`).join(' '))).toBe(false)
})

test('a piece with few figures is shown by its runs of words, however they are spaced', () => {
  expect(isShown([prose], prose.replaceAll(' ', ' \n').replace('northern', 'north ern'))).toBe(true)
  expect(isShown([prose], prose.split(' ').reverse().join(' '))).toBe(false)
  expect(isShown([prose], prose.slice(0, 40))).toBe(false)
  expect(isShown(['No dividend'], 'A dividend')).toBe(false)
})

test('every piece must be shown', () => {
  expect(isShown([table, prose], table)).toBe(false)
  expect(isShown([table, prose], `${prose}\n${table}`)).toBe(true)
})
