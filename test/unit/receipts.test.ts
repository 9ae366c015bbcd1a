import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { makeReceipt } from '../../src/trimming/receipt.ts'
import { proseLines } from '../support/material.ts'

const receiptFor = (toolName, text, belowChars = 8000) =>
  makeReceipt(text, { toolName, path: '/spill/out.txt', belowChars })

test('a log keeps its head, its tail and the errors in its middle', () => {
  const lines = Array.from({ length: 2000 }, (_, index) => `✓ handles an error in case ${index}`)
  lines.splice(700, 2, '\x1b[31mFAIL\x1b[0m test/fare.test.ts', '  expected 42 but got 41')
  lines[1200] = 'src/a.ts(3,1): error TS2304: Cannot find name'
  const receipt = receiptFor('bash', `${lines.join('\n')}\n[exit code: 1]`)
  expect(receipt).toMatch(
    /^\[squeeze trimmed this bash output: 6\d,\d{3} characters, 2,001 lines\..*\n\/spill\/out.txt\n.*squeeze.*`file`.*read/,
  )
  expect(receipt).toMatch(
    /case 0\n[\s\S]*\n701: .*FAIL.*\n702: expected 42 but got 41\n1201: .*TS2304[\s\S]*case 1999\n\[exit code: 1\]$/,
  )
})

test('a flood of one error does not crowd out another', () => {
  const lines = Array.from({ length: 2000 }, (_, index) => `ERROR retry ${index} failed`).with(
    1500,
    'FATAL disk is full',
  )
  expect(receiptFor('bash', lines.join('\n'))).toContain('1501: FATAL disk is full')
})

test('a page keeps its head and its headings', () => {
  const sections = Array.from({ length: 12 }, (_, index) => `## Chapter ${index}\n${proseLines(2000, index).join(' ')}`)
  const receipt = receiptFor('web_fetch', `Fetched a page\n${sections.join('\n')}`)
  expect(receipt).toContain('Fetched a page\n## Chapter 0')
  expect(receipt).toMatch(/\n4: ## Chapter 1\n[\s\S]*24: ## Chapter 11$/)
})

test.each([
  [
    "DSH's grep",
    (path, matches) => `${path}\n${matches.map((line) => `Line ${line}: const fare = ${line}`).join('\n')}\n`,
  ],
  ['grep -n', (path, matches) => matches.map((line) => `${path}:${line}:const fare = ${line}`).join('\n')],
])('the output of %s is folded by file', (_name, format) => {
  const matches = Array.from({ length: 40 }, (_, index) => index + 1)
  const text = Array.from({ length: 12 }, (_, index) => format(`src/file${index}.ts`, matches)).join('\n')
  const receipt = receiptFor('grep', `${text}\n(Full result stored elsewhere.)`)
  expect(receipt).toContain('480 matches in 12 files')
  expect(receipt).toMatch(/src\/file11.ts \(40\): lines 1, 2, .*\n {2}1: const fare = 1\n[\s\S]*stored elsewhere\.\)$/)
})

test('a receipt is always under the threshold, and cuts no character in half', () => {
  const stretch = fc.tuple(
    fc.constantFrom('😀', 'ERROR 😀😀\n', '\n', '# 😀 title\n## part\n', 'a/b.ts:1:😀\n', 'plain ', '汉'),
    fc.nat(900),
  )
  fc.assert(
    fc.property(
      fc.array(stretch, { minLength: 1 }),
      fc.integer({ min: 1000, max: 9000 }),
      fc.constantFrom('bash', 'web_fetch'),
      (stretches, limit, tool) => {
        const once = `x${stretches.map(([text, count]) => text.repeat(count + 1)).join('')}`
        const receipt = receiptFor(tool, once.repeat(Math.ceil((limit + 1) / once.length)), limit)
        expect(receipt.length).toBeLessThan(limit)
        expect(receipt.isWellFormed()).toBe(true)
      },
    ),
    { seed: 6, numRuns: 400 },
  )
})
