import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { check } from 'recheck'
import { expect, test } from 'vitest'
import { literalPattern } from '../../src/common/literal-pattern.ts'

const lister = fileURLToPath(new URL('../support/source-patterns.ts', import.meta.url))
const { patterns, madeLater } = JSON.parse(execFileSync(process.execPath, [lister], { encoding: 'utf8' }))

// With no time limits and a fixed seed, the verdict does not depend on the machine's speed.
const OPTIONS = { randomSeed: 1, timeout: null, seedingTimeout: null, incubationTimeout: null, attackTimeout: null }

async function verdictOn({ pattern, flags }) {
  const { status, complexity, error } = await check(pattern, flags, OPTIONS)
  return status === 'safe' ? 'safe' : (complexity?.summary ?? JSON.stringify(error))
}

test('the checker tells a slow pattern from a linear one', async () => {
  const verdicts = ['(?:"[^"]*"|[^\\n])+\\n', '\\s+$', '^\\s+'].map((pattern) => verdictOn({ pattern, flags: '' }))
  expect(await Promise.all(verdicts)).toEqual([
    expect.stringContaining('exponential'),
    expect.stringContaining('polynomial'),
    'safe',
  ])
})

test('every regular expression in the source takes linear time', { timeout: 1_200_000 }, async () => {
  const faults = []
  for (const each of new Map(patterns.map((found) => [`/${found.pattern}/${found.flags}`, found])).values()) {
    const verdict = await verdictOn(each)
    if (verdict !== 'safe') faults.push(`${each.file}:${each.line} /${each.pattern.slice(0, 80)}/ ${verdict}`)
  }
  expect(patterns.length).toBeGreaterThan(100)
  expect(faults).toEqual([])
})

test('the only pattern that is made during a call is one of literal texts', async () => {
  expect(madeLater.map(({ file }) => file.replaceAll('\\', '/'))).toEqual(['src/common/literal-pattern.ts'])
  const { source, flags } = literalPattern(['(a+)+$', 'two  words'], { anySpace: true })
  expect(await verdictOn({ pattern: source, flags })).toBe('safe')
})
