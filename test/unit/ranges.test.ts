import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { formatRange, parseRanges } from '../../src/documents/ranges.ts'

const tidy = (written) => parseRanges(written)?.map(formatRange).join(',')

test.each([
  ['7, 1 – 3', '1-3,7'],
  ['2-5,4-9,10', '2-10'],
  ['１，３～４', '1,3-4'],
  ['200 to 400', '200-400'],
  ['5-end', '5-'],
])('reads %j as %s', (written, ranges) => {
  expect(tidy(written)).toBe(ranges)
})

test.each(['', '0', '-3', '5-2', '1.5', 'a', '1-2-3', '1e9'])('refuses %j', (written) => {
  expect(parseRanges(written)).toBeUndefined()
})

test('covers exactly the numbers written, in sorted ranges that do not touch', async () => {
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.integer({ min: 1, max: 60 }), fc.nat(8)), { minLength: 1 }), (pairs) => {
      const ranges = parseRanges(pairs.map(([first, more]) => `${first}-${first + more}`).join(', '))
      const numbers = (first, more) => Array.from({ length: more + 1 }, (_, index) => first + index)
      const written = [...new Set(pairs.flatMap(([first, more]) => numbers(first, more)))].sort((a, b) => a - b)
      expect(ranges.flatMap(({ first, last }) => numbers(first, last - first))).toEqual(written)
      expect(ranges).toHaveLength(written.filter((number) => !written.includes(number - 1)).length)
    }),
    { seed: 4 },
  )
})

test('reads back what it writes, whatever it was given', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'01239-,, x') }), (written) => {
      expect(tidy(tidy(written) ?? '')).toBe(tidy(written))
    }),
    { seed: 4, numRuns: 2000 },
  )
})
