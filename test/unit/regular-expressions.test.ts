import { execFileSync } from 'node:child_process'
import { hash } from 'node:crypto'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { check } from 'recheck'
import { beforeEach, expect, test, vi } from 'vitest'
import { literalPattern } from '../../src/common/literal-pattern.ts'

const lister = fileURLToPath(new URL('../support/source-patterns.ts', import.meta.url))
const { patterns, madeLater } = JSON.parse(execFileSync(process.execPath, [lister], { encoding: 'utf8' }))

// With no time limits and a fixed seed, the verdict does not depend on the machine's speed.
const OPTIONS = { randomSeed: 1, timeout: null, seedingTimeout: null, incubationTimeout: null, attackTimeout: null }

// Checking them all takes minutes, so a pattern that was found safe is remembered until the next install.
const SAFE_FOLDER = fileURLToPath(new URL('../../node_modules/.cache/safe-patterns', import.meta.url))

// recheck prefers Java where it finds it, which takes several times the CPU of its own program for these systems.
const HAS_NATIVE_CHECKER = ['linux x64', 'darwin x64', 'darwin arm64', 'win32 x64'].includes(
  `${process.platform} ${process.arch}`,
)
beforeEach(() => {
  if (HAS_NATIVE_CHECKER) vi.stubEnv('RECHECK_BACKEND', 'native')
})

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

test('every regular expression in the source takes linear time', { timeout: 2_700_000 }, async () => {
  const faults = []
  mkdirSync(SAFE_FOLDER, { recursive: true })
  for (const each of new Map(patterns.map((found) => [`/${found.pattern}/${found.flags}`, found])).values()) {
    const stamp = join(SAFE_FOLDER, hash('sha256', JSON.stringify([each.pattern, each.flags, OPTIONS])))
    const verdict = existsSync(stamp) ? 'safe' : await verdictOn(each)
    if (verdict === 'safe') writeFileSync(stamp, '')
    else faults.push(`${each.file}:${each.line} /${each.pattern.slice(0, 80)}/ ${verdict}`)
  }
  expect(patterns.length).toBeGreaterThan(100)
  expect(faults).toEqual([])
})

test('the only pattern that is made during a call is one of literal texts', async () => {
  expect(madeLater.map(({ file }) => file.replaceAll('\\', '/'))).toEqual(['src/common/literal-pattern.ts'])
  const { source, flags } = literalPattern(['(a+)+$', 'two  words'], { anySpace: true })
  expect(await verdictOn({ pattern: source, flags })).toBe('safe')
})
