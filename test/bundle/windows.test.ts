import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { expect, test } from 'vitest'
import { errorOf, startPlugin } from '../support/fixtures.ts'
import { logLines, proseLines, repeating } from '../support/material.ts'
import { model } from '../support/plugin-host.ts'

const GUESSED = { quick: { window: 262_144 } }
const FACT = 'The spare key is under the stone.'
const tokensOf = ({ system = '', text }) => countTokens(system + text) + 12
const isProbe = ({ text }) => text.includes('This is a size check')
const lineTexts = {
  prose: proseLines(90_000),
  log: logLines(40_000),
  Hindi: Array.from({ length: 900 }, (_, day) => `दिन ${day} को घने कोहरे के कारण नौका सेवा रद्द कर दी गई थी।`),
  Chinese: Array.from({ length: 900 }, (_, day) => `第${day}天，渡轮因为大雾停航，乘客可以在码头办理退票。`),
}

function textOf(kind, tokens) {
  const lines = [FACT, ...lineTexts[kind]]
  const each = countTokens(lines.join('\n')) / lines.length
  return lines.slice(0, Math.round(tokens / each)).join('\n')
}

/** Counts with a real tokenizer. Past its window it drops the start, and reports `kept` tokens. */
const cuttingServer =
  (window, kept = window) =>
  (request) => {
    const tokens = tokensOf(request)
    request.wasCut = tokens > window
    return {
      text: request.wasCut ? 'No idea.' : repeating(/The spare key.*/g)(request),
      usage: { inputTokens: request.wasCut ? kept : tokens },
    }
  }

test.each([
  ['prose', 1.1, 4096, 4096],
  ['prose', 1.1, 4321, 4321],
  ['prose', 1.2, 4096, 2050],
  ['log', 1.1, 3777, 3777],
  ['Chinese', 1.7, 4096, 4096],
  ['Hindi', 3, 4096, 4096],
])('%s at %s times a window of %i, counted as %i, is never ok', async (kind, times, window, kept) => {
  const host = await startPlugin({
    files: { 'a.txt': textOf(kind, window * times) },
    windows: GUESSED,
    reply: cuttingServer(window, kept),
  })
  const { status } = await host.squeeze({ file: 'a.txt' })
  expect(status).toMatch(
    new RegExp(
      `^squeeze: PARTIAL READ \\(the server read only ${kept.toLocaleString('en-US')} .*takes about [\\d,]+ characters`,
    ),
  )
})

test.each(Object.keys(lineTexts))(
  'a server that took all of some %s is not accused, with or without a cache',
  async (kind) => {
    const host = await startPlugin({ windows: GUESSED })
    const seen = []
    const uncached = (request) => {
      const shared = seen.some((text) => text.startsWith(request.text.slice(0, 500))) ? 0.99 : 0
      seen.push(request.text)
      return Math.ceil(tokensOf(request) * (1 - shared)) + (isProbe(request) ? 30 : 0)
    }
    for (const count of [tokensOf, uncached, uncached]) {
      host.reply = (request) => ({ text: 'Yes.', usage: { inputTokens: count(request) } })
      for (const tokens of [1500, 9000]) {
        host.files['a.txt'] = textOf(kind, tokens)
        expect((await host.squeeze({ file: 'a.txt' })).status).toMatch(/^squeeze: ok/)
      }
    }
  },
)

test('a true count that happens to be round is not taken for a ceiling, and a usual one is not probed', async () => {
  const host = await startPlugin({ files: { 'a.txt': textOf('prose', 3800) } })
  for (const [inputTokens, probes] of [
    [4096, 2],
    [4301, 0],
  ]) {
    host.requests.length = 0
    host.reply = (request) => ({
      text: 'Yes.',
      usage: { inputTokens: inputTokens + tokensOf(request) - tokensOf(host.requests[0]) },
    })
    expect((await host.squeeze({ file: 'a.txt' })).status).toMatch(/^squeeze: ok/)
    expect(host.requests.filter(isProbe)).toHaveLength(probes)
  }
})

test.each([{ search: ['spare key'] }, { split: true }])(
  'plans the same call again with %j, and later ones by the true limit',
  async (how) => {
    const host = await startPlugin({
      files: { 'a.txt': textOf('prose', 9000) },
      windows: GUESSED,
      reply: cuttingServer(4096),
    })
    const { description } = host.tools.get('squeeze')
    expect((await host.squeeze({ file: 'a.txt', ...how })).answer).toBe(FACT)
    expect(host.requests.filter((request) => request.wasCut && !isProbe(request))).toHaveLength(1)
    expect(host.tools.get('squeeze').description).toMatch(/quick: up to about \d,\d00 characters/)

    host.requests.length = 0
    await expect(host.squeeze({ file: 'a.txt' })).rejects.toThrow(errorOf('TOO BIG', 'a window of 4,096 tokens'))
    expect(host.requests).toEqual([])
    await host.configure({ maxUrls: 5 })
    expect(host.tools.get('squeeze').description).toBe(description)
  },
)

test('falls back from a server that drops input', async () => {
  const config = { models: [model('quick'), model('large')], fallback: true }
  const reply = (request) => cuttingServer(request.provider === 'quick' ? 4096 : 128_000)(request)
  const host = await startPlugin({ files: { 'a.txt': textOf('prose', 9000) }, windows: GUESSED, config, reply })
  expect((await host.squeeze({ file: 'a.txt' })).status).toMatch(
    /^squeeze: ok \| model large.*\nFALLBACK: quick is too small.*4,096/,
  )
})

test.each([
  '400 request (12374 tokens) exceeds the available context size (8192 tokens), try increasing it',
  "This model's maximum context length is 8192 tokens. However, your messages resulted in 12374 tokens.",
  '400 InternalError.Algo.InvalidParameter: Range of input length should be [1, 8192]',
  'prompt is too long: 12374 tokens > 8192 maximum',
  'The input token count (12374) exceeds the maximum number of tokens allowed (8192).',
])("learns the window from %j, where the user's own is not smaller", async (message) => {
  const reply = () => ({ failure: { code: 'INVALID_REQUEST', message } })
  const host = await startPlugin({ files: { 'a.txt': textOf('prose', 12_000) }, windows: GUESSED, reply })
  await expect(host.squeeze({ file: 'a.txt' })).rejects.toThrow(errorOf('TOO BIG', 'a window of 8,192 tokens'))
  expect(host.requests).toHaveLength(1)
  await host.configure({ models: [model('quick', { contextWindow: 4096 })] })
  await expect(host.squeeze({ file: 'a.txt', lines: '1-9' })).rejects.toThrow(errorOf('TOO BIG'))
  expect(host.tools.get('squeeze').description).toMatch(/up to about [78],\d00 characters/)
})

test('asks again with a smaller output budget where only that was over the window', async () => {
  const message =
    "This model's maximum context length is 8192 tokens. However, you requested 17000 tokens (1000 in the messages, 16000 in the completion)."
  const reply = ({ maxTokens }) =>
    maxTokens > 7500 ? { failure: { code: 'CONTEXT_WINDOW_EXCEEDED', message } } : 'Yes.'
  const host = await startPlugin({ files: { 'a.txt': textOf('prose', 800) }, windows: GUESSED, reply })
  expect((await host.squeeze({ file: 'a.txt' })).status).toMatch(/^squeeze: ok/)
})

test.each([
  [4096, 2050, 1.2],
  [4096, 2050, 5],
  [5001, 2502, 2],
  [4096, 4096, 3],
  [4098, 4098, 3],
])('learns a window of %i from a server that keeps %i tokens of %s times as many', async (window, kept, times) => {
  const files = { 'a.txt': textOf('prose', window * times), 'fits.txt': textOf('prose', window * 0.52) }
  const host = await startPlugin({ files, windows: GUESSED, reply: cuttingServer(window, kept) })
  expect((await host.squeeze({ file: 'a.txt' })).status).toMatch(/^squeeze: PARTIAL READ/)
  expect(await host.squeeze({ file: 'fits.txt' })).toMatchObject({
    answer: FACT,
    status: expect.stringMatching(/^squeeze: ok/),
  })
  const learnt = Math.min(window, 2 * (kept - 2)).toLocaleString('en-US')
  await expect(host.squeeze({ file: 'a.txt' })).rejects.toThrow(errorOf('TOO BIG', `a window of ${learnt} tokens`))
})

test.each([16_384, 32_768])('leaves a real output budget on DSH 0.2 however full a window of %i is', async (window) => {
  const host = await startPlugin({ files: { 'a.txt': proseLines(300_000).join('\n') }, windows: { quick: { window } } })
  await host.squeeze({ file: 'a.txt', split: true })
  const left = host.requests.map(({ system, text }) => window - (system.length + text.length) / 3.5 - 4096)
  expect(Math.min(...left)).toBeGreaterThanOrEqual(1000)
  expect(Math.min(...left)).toBeLessThan(3000)
})
