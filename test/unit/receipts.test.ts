import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { makeReceipt } from '../../src/trimming/receipt.ts'
import { proseLines } from '../support/material.ts'
import TOOL_ERRORS from '../support/tool-errors.json' with { type: 'json' }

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

const rowsOf = (row) => Array.from({ length: 900 }, (_, index) => row(index + 1))
const BODIES = {
  page: `# Report\n${rowsOf((line) => `## Part ${line}\nSome words.`).join('\n')}`,
  search: rowsOf((line) => `源码/文件${line % 9}.ts:${line}:const fare = 1`).join('\n'),
  log: rowsOf((line) => `step ${line} is done`).join('\n'),
  line: 'word '.repeat(4000),
}

test.each([
  '[exit code: 3]',
  '[sandbox: file access denied under read-only mode]\n[timed out after 500ms]\n[killed by signal: SIGTERM]',
  '[shell exited: code 2]\nThe persistent bash shell was reset; the next call starts afresh.',
  '(Content truncated. Fetch a more specific URL or section for the full text.)',
])('every kind of preview ends with %j, once', (closing) => {
  for (const body of Object.values(BODIES))
    for (const limit of [1000, 8000]) {
      const receipt = receiptFor('bash', `${body}\n\n${closing}`, limit)
      expect(receipt.slice(receipt.indexOf(closing))).toBe(closing)
    }
})

test.each([
  ['[output truncated; full output: /logs/all.log]', true],
  ['[some output was dropped from memory; full output: /logs/all.log]', true],
  ['(Full grep result stored at: /logs/all.log. Read it.)', true],
  ['[output truncated; full output: (unavailable)]', false],
  ['(Content truncated. Fetch a more specific URL or section for the full text.)', false],
  ['<response clipped>', false],
])('output that its tool had cut, saying %s, is not called whole', (note, namesFile) => {
  const receipt = receiptFor('bash', `${BODIES.log}\n${note}\n[stderr]\n${BODIES.log}\n[exit code: 1]`)
  expect(receipt).not.toContain('All of it')
  expect(receipt.includes('names the full output')).toBe(namesFile)
  expect(receipt.split('\n').slice(-2)).toEqual([note, '[exit code: 1]'])
})

test('a page does not hide what the command wrote to standard error', () => {
  expect(receiptFor('bash', `${BODIES.page}\n[stderr]\nno such table\n[exit code: 1]`)).toContain('no such table')
})

test.each(['ERROR disk is full', 'error: disk is full', 'connection refused', 'Ошибка записи', '書き込みエラー'])(
  'a log whose lines open with path:line: keeps %s',
  (message) => {
    const lines = rowsOf((line) => `app/main.go:${line}: step is done`).with(450, `app/main.go:77: ${message}`)
    expect(receiptFor('bash', lines.join('\n'))).toContain(`451: app/main.go:77: ${message}`)
  },
)

test('a receipt is always under the threshold, and cuts no character in half', async () => {
  const stretch = fc.tuple(
    fc.constantFrom(
      '😀',
      'ERROR 😀😀\n',
      '\n',
      '# 😀 title\n## part\n',
      'a/b.ts:1:😀\n',
      'plain ',
      '\n[1, 2]',
      '\n[output truncated]\n',
      'a.go:1: refused\n',
      '汉',
    ),
    fc.nat(900),
  )
  await fc.assert(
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

const steps = (count) => Array.from({ length: count }, (_, index) => `step ${index} is done`)

test.each(Object.entries(TOOL_ERRORS))(
  'keeps the place of an error from %s, wherever it stands',
  (_, { lines, place }) => {
    const all = steps(1500)
    const positions = [...Array(70).keys()].flatMap((offset) => [offset, 1500 - offset])
    for (const position of [750, ...positions])
      expect(receiptFor('bash', all.toSpliced(position, 0, ...lines).join('\n')), `at ${position}`).toContain(place)
  },
)

test.each([
  ['each of its own kind', (index) => `cannot find value \`${'x'.repeat(index + 1)}\``],
  ['all alike', () => 'mismatched types'],
])('of more errors than fit, %s, those shown have their place', (_name, message) => {
  const errors = Array.from({ length: 90 }, (_, index) => [
    `error[E0308]: ${message(index)}`,
    `  --> 源码/main.rs:${index + 1}:5`,
    '   |',
    '',
  ])
  const receipt = receiptFor('bash', [...steps(500), ...errors.flat(), ...steps(500)].join('\n'))
  const shown = receipt.match(/^\d+: error\[/gm).length
  expect(shown).toBeGreaterThan(10)
  expect(receipt.match(/^\d+: --> /gm).length).toBeGreaterThanOrEqual(shown - 1)
})

test.each([
  [['/work/src/fare.js', '  3:1  warning  no console', '  4:5  error  x is not defined'], '/work/src/fare.js'],
  [['panic: no fare', '', 'goroutine 1 [running]:', 'main.main()', '\t/work/main.go:5 +0x25'], 'main.go:5'],
  [['Error: no fare', `    at f (/${'folder/'.repeat(40)}a.js:1:2)`], 'a.js:1:2)'],
])('keeps the place in %j', (lines, place) => {
  expect(receiptFor('bash', [...steps(500), ...lines, ...steps(500)].join('\n'))).toContain(place)
})

test("output that DSH's own limit had cut is not called whole", () => {
  const note = '(Omitted 90000 bytes. Full formatted result stored at: /logs/all.txt. Read it.)'
  const receipt = receiptFor('mcp', `${BODIES.log}\n\n${note}`)
  expect(receipt).toMatch(/^.*had already cut it; its note below names the full output/)
  expect(receipt.endsWith(note)).toBe(true)
})
