import { expect, test } from 'vitest'
import { startPlugin } from '../support/fixtures.ts'
import { logLines } from '../support/material.ts'

const LONG = logLines(20_000).join('\n')
const textResult = (text) => ({ isError: false, content: [{ type: 'text', text }] })

async function startTrimming({ config, services } = {}) {
  const files = {}
  const spillStore = {
    async saveText({ content }) {
      const locator = `spill-${Object.keys(files).length}.txt`
      files[locator] = content
      return { locator }
    },
  }
  const host = await startPlugin({
    files,
    config: { trimToolOutput: true, ...config },
    services: { spillStore, ...services },
  })
  /** The text that replaces the result, if any does. */
  host.finish = async (name, result, { decision = { kind: 'accept' }, ...extras } = {}) => {
    const outcome = await host.root.waterfall(
      'tools/post-execute',
      { ...host.execution(name), ...extras },
      result,
      async () => decision,
    )
    return outcome === decision ? undefined : outcome.content[0].text
  }
  return host
}

test('saves long output once and whole, at any size, and squeeze reads it from the receipt', async () => {
  const host = await startTrimming()
  for (const text of [LONG, logLines(2_000_000).join('\r\n')]) {
    const before = Object.keys(host.files).length
    const receipt = await host.finish('bash', textResult(text))
    const [, path] = receipt.split('\n')
    expect(receipt.length).toBeLessThan(4000)
    expect(host.files[path] === text).toBe(true)
    expect(Object.keys(host.files)).toHaveLength(before + 1)
    expect((await host.squeeze({ file: path, lines: '1-50' })).status).toMatch(/^squeeze: ok/)
  }
})

test('saves text blocks on lines of their own', async () => {
  const host = await startTrimming()
  await host.finish('mcp', { isError: false, content: ['12', '34', LONG].map((text) => ({ type: 'text', text })) })
  expect(Object.values(host.files)).toEqual([`12\n34\n${LONG}`])
})

const keptOut = async (host) =>
  Number.parseInt((await host.commands.get('squeeze').handler({ rawInput: '' })).text.replaceAll(',', ''), 10)

test('counts output once when it is trimmed and then squeezed', async () => {
  const host = await startTrimming()
  const receipt = await host.finish('bash', textResult(LONG))
  await host.squeeze({ file: receipt.split('\n')[1] })
  expect(await keptOut(host)).toBeLessThan(LONG.length - receipt.length)
  expect(await keptOut(host)).toBeGreaterThan(LONG.length - receipt.length - 1000)
})

test('counts no more of an output or a source than DSH would have let in, and a source once', async () => {
  const host = await startTrimming()
  const receipt = await host.finish('bash', textResult('汉'.repeat(100_000)))
  const trimmed = await keptOut(host)
  expect(trimmed).toBe(16_666 - receipt.length)
  host.files['big.txt'] = 'Apples are red. '.repeat(10_000)
  await host.squeeze({ file: 'big.txt' })
  await host.squeeze({ file: 'big.txt' })
  expect((await keptOut(host)) - trimmed).toBeGreaterThan(48_000)
  expect((await keptOut(host)) - trimmed).toBeLessThan(50_000)
})

test('trims from one character past the threshold', async () => {
  const host = await startTrimming({ config: { trimAboveChars: 1000 } })
  expect(await host.finish('bash', textResult(LONG.slice(0, 1000)))).toBeUndefined()
  expect((await host.finish('bash', textResult(LONG.slice(0, 1001)))).length).toBeLessThan(1000)
})

test('lets everything else pass untouched and unsaved', async () => {
  const host = await startTrimming({ config: { trimExcludeTools: ['Mine'] } })
  const long = textResult(LONG)
  for (const [name, result, options] of [
    ...['read', 'squeeze', 'squeeze_read', 'mine'].map((tool) => [tool, long]),
    ['bash', { ...long, isError: true }],
    ['bash', { isError: false, content: [...long.content, { type: 'image' }] }],
    ['bash', long, { parent: {} }],
    ['bash', long, { decision: { kind: 'block', feedback: [] } }],
    ['bash', long, { decision: { kind: 'accept', value: {} } }],
    ['bash', textResult(`[squeeze trimmed this bash output: ${LONG}`)],
  ]) {
    expect(await host.finish(name, result, options)).toBeUndefined()
  }
  expect(host.files).toEqual({})
})

test.each([
  ['saving fails', { spillStore: { saveText: () => Promise.reject(new Error('disk full')) } }],
  ['there is no spill store', { spillStore: null }],
  ['the filesystem cannot resolve the locator', { spillStore: { saveText: async () => ({ locator: 'blob:17' }) } }],
  ['there is no filesystem', { fs: null }],
])('lets the original through when %s, with one log line', async (_name, services) => {
  const host = await startTrimming({ services })
  expect(await host.finish('bash', textResult(LONG))).toBeUndefined()
  expect(await host.finish('bash', textResult(LONG))).toBeUndefined()
  expect(host.warnings.filter((line) => line.includes('left untrimmed'))).toHaveLength(1)
})

test('/squeeze switches trimming and counts what it took off', async () => {
  const host = await startTrimming({ config: { trimToolOutput: false } })
  const command = (rawInput) => host.commands.get('squeeze').handler({ rawInput })
  expect(await host.finish('bash', textResult(LONG))).toBeUndefined()
  expect(await command(' Trim  ON ')).toMatchObject({
    kind: 'success',
    text: expect.stringContaining('written to disk'),
  })
  const receipt = await host.finish('bash', textResult(LONG))
  const kept = (LONG.length - receipt.length).toLocaleString('en-US')
  expect((await command('')).text).toMatch(
    new RegExp(`^${kept} characters kept out[\\s\\S]*Trimming is on[\\s\\S]*- quick: up to`),
  )
  await command('trim off')
  expect(await host.finish('bash', textResult(LONG))).toBeUndefined()
  expect(await command('trim maybe')).toMatchObject({ kind: 'error' })
})

test('points to the whole of a stream that the shell had cut, if that can be opened', async () => {
  const host = await startTrimming()
  host.files['whole.log'] = LONG + LONG
  const receiptWith = (spillPath) =>
    host.finish('bash', {
      ...textResult(`${LONG}\n[output truncated; full output: ${spillPath}]`),
      value: { stdout: { truncated: true, spillPath }, stderr: { truncated: false } },
    })
  expect(await receiptWith('whole.log')).toMatch(
    /^.*already cut it\. All of its stdout is in\nwhole\.log\nFor more, call/,
  )
  expect(await receiptWith('gone.log')).toMatch(/^.*already cut it, and only the part that it returned is saved in\n/)
})
