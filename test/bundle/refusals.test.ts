import { expect, test } from 'vitest'
import { errorOf, hasten, startPlugin } from '../support/fixtures.ts'
import { makePdf } from '../support/make-pdf.ts'
import { proseLines } from '../support/material.ts'
import { pageRoutes } from '../support/page-routes.ts'
import { model } from '../support/plugin-host.ts'

const files = { 'a.txt': 'Apples are red.', 'big.txt': proseLines(60_000).join('\n') }
const failing = (code, message) => ({ failure: { code, message } })
const budgetsOf = (host) => host.requests.splice(0).map(({ maxTokens }) => maxTokens)
const tokensOf = ({ system = '', text }) => Math.ceil((system.length + text.length) / 4)
const QUOTA = '429 You exceeded your current quota, please check your plan and billing details.'

test.each([
  ['400 Range of max_tokens should be [1, 8192]', [16_000, 8192]],
  ['400 max_tokens is too large', [16_000, 8000]],
  ['400 max_completion_tokens=16000 cannot be greater than max_model_len=8192', [16_000, expect.closeTo(7800, -2.7)]],
])('learns the output budget from %j, for later calls too', async (message, budgets) => {
  const reply = ({ maxTokens }) => (maxTokens > 8192 ? failing('INVALID_REQUEST', message) : 'Red.')
  const host = await startPlugin({ files, reply })
  expect((await host.squeeze({ file: 'a.txt' })).status).toMatch(/^squeeze: ok/)
  expect(budgetsOf(host)).toEqual(budgets)
  await host.squeeze({ file: 'a.txt' })
  expect(budgetsOf(host)).toEqual(budgets.slice(1))
})

test('gives up on a server that refuses every budget, and learns nothing from it', async () => {
  const host = await startPlugin({ files, reply: () => failing('INVALID_REQUEST', '400 max_tokens is too large') })
  await expect(host.squeeze({ file: 'a.txt' })).rejects.toThrow(errorOf('NO ANSWER', 'even a small output budget'))
  expect(budgetsOf(host)).toEqual([16_000, 8000, 4000, 2000, 1000])
  host.reply = () => 'Red.'
  await host.squeeze({ file: 'a.txt' })
  expect(budgetsOf(host)).toEqual([16_000])
})

test("the page's Test sends the output budget of a real call", async () => {
  const { connection, askPage } = pageRoutes()
  const reply = ({ maxTokens }) =>
    maxTokens > 8192 ? failing('INVALID_REQUEST', '400 Range of max_tokens should be [1, 8192]') : 'OK'
  const host = await startPlugin({ files, reply, services: { connection } })
  expect(await askPage('test', model('quick'))).toEqual({ seconds: expect.any(Number) })
  await host.squeeze({ file: 'a.txt' })
  expect(budgetsOf(host)).toEqual([16_000, 8192, 8192])
})

test('meets a limit for the minute with a smaller budget, then with smaller requests, and remembers it', async () => {
  const reply = (request) => {
    const requested = tokensOf(request) + request.maxTokens
    request.wasRefused = requested > 8000
    const message = `429 Request too large for m on tokens per min (TPM): Limit 8000, Requested ${requested}.`
    return request.wasRefused ? failing('RATE_LIMIT', message) : 'Red.'
  }
  const refusals = (host) => host.requests.splice(0).map(({ wasRefused }) => wasRefused)
  const host = await startPlugin({ files, reply })
  expect((await host.squeeze({ file: 'a.txt' })).status).toMatch(/^squeeze: ok/)
  expect(refusals(host)).toEqual([true, false])
  await expect(host.squeeze({ file: 'big.txt' })).rejects.toThrow(
    errorOf('TOO BIG', '8,000 tokens a minute.*`split`.*waiting will not help'),
  )
  expect(refusals(host)).toEqual([])

  await host.configure({ maxUrls: 5 })
  expect((await host.squeeze({ file: 'big.txt', split: true })).status).toMatch(/^squeeze: ok/)
  expect(refusals(host).lastIndexOf(true)).toBe(0)
})

test.each([
  [`${QUOTA} Please retry in 30.6s.`, 1, [30.6]],
  [`${QUOTA} See https://help.aliyun.com/zh/model-studio/error-code#token-limit`, 4, [2, 5, 15, 45]],
])('waits out %j', async (message, times, waits) => {
  const host = await startPlugin({ files })
  host.reply = () => (host.requests.length <= times ? failing('QUOTA', message) : 'Red.')
  const waited = hasten(waits, 1)
  expect((await host.squeeze({ file: 'a.txt' })).answer).toBe('Red.')
  expect(waited).toEqual(waits)
})

test('waits for about a minute at most, and not at all where another model can answer', async () => {
  const reply = ({ provider }) => (provider === 'quick' ? failing('QUOTA', `${QUOTA} Please retry in 41s.`) : 'Red.')
  const host = await startPlugin({ files, reply })
  const waited = hasten(41, 1)
  await expect(host.squeeze({ file: 'a.txt' })).rejects.toThrow(
    errorOf('MODEL UNAVAILABLE', 'rate limit.*again in 41 s'),
  )
  await host.configure({ models: [model('quick'), model('spare')], fallback: true })
  expect((await host.squeeze({ file: 'a.txt' })).status).toContain('FALLBACK: quick is over its rate limit')
  expect(waited).toEqual([41])
})

test.each([
  ['PI_AI_ERROR', 'Provider finish_reason: content_filter'],
  ['CONTENT_REFUSED', 'Refused'],
])('says that no other question gets past a content filter (%s)', async (code, message) => {
  const host = await startPlugin({ files, reply: () => failing(code, message) })
  await expect(host.squeeze({ file: 'a.txt' })).rejects.toThrow(
    errorOf('NO ANSWER', 'content filter.*Another question will not help(?!.*plainer)'),
  )
  expect(host.requests).toHaveLength(1)
})

test('TOO BIG names a limit under the size that it gives, in characters and in tokens', async () => {
  const tiny = Array.from({ length: 300 }, (_, n) => [`many/a-rather-long-name-for-file-${n}.txt`, `Note ${n}.`])
  const host = await startPlugin({
    files: {
      ...Object.fromEntries(tiny),
      'words.txt': 'internationalisation '.repeat(520),
      'pages.pdf': await makePdf(Array.from({ length: 900 }, () => 'Go')),
      'scattered.log': 'hit\n-\n-\n-\n-\n-\n-\n-\n-\n-\n-\n-\n-\n'.repeat(1500),
    },
    windows: { quick: { window: 8192 } },
    config: { minPageChars: 0 },
  })
  for (const args of [
    { file: 'many' },
    { file: 'words.txt' },
    { file: 'pages.pdf' },
    { file: 'scattered.log', find: 'hit' },
  ]) {
    const { message } = await host.squeeze(args).catch((error) => error)
    expect(message).toMatch(errorOf('TOO BIG'))
    const [chars, tokens, limitChars, limitTokens] = message
      .match(/[\d,]+(?= characters| tokens)/g)
      .map((figure) => Number(figure.replaceAll(',', '')))
    expect(limitChars).toBeLessThan(chars)
    expect(limitTokens).toBeLessThan(tokens)
    expect(limitChars / chars).toBeCloseTo(limitTokens / tokens, 2)
  }
})
