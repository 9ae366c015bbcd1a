import { expect, test } from 'vitest'
import { errorOf, hasten, never, startPlugin, untilQueued } from '../support/fixtures.ts'
import { proseLines } from '../support/material.ts'
import { model } from '../support/plugin-host.ts'

const files = { 'a.txt': 'Apples are red.', 'big.txt': proseLines(60_000).join('\n') }
const three = [model('one'), model('two'), model('three')]
const failing = (code, message = 'details') => ({ failure: { code, message } })
const providersAsked = (host) => host.requests.map(({ provider }) => provider)

test('with fallback off, names each failure and lets the material reach no other model', async () => {
  const host = await startPlugin({ files, config: { models: three } })
  const outages =
    'TRANSPORT SERVER STREAM_CLOSED EMPTY_RESPONSE RATE_LIMIT AUTH MISSING_CREDENTIAL QUOTA UNKNOWN_MODEL UNSUPPORTED_REASONING_EFFORT'
  for (const [reply, kind, pattern] of [
    ...outages.split(' ').map((code) => [failing(code), 'MODEL UNAVAILABLE', `${code}.*set \`model\` to two or three`]),
    [failing('CONTEXT_WINDOW_EXCEEDED'), 'TOO BIG', 'Context window'],
    [failing('INVALID_REQUEST', '413 Payload Too Large'), 'TOO BIG', 'its own word'],
    [failing('INVALID_REQUEST', '400 API key not valid'), 'MODEL UNAVAILABLE', "login problem.*provider's key"],
    [failing('INVALID_REQUEST', '400 Your credit balance is too low'), 'MODEL UNAVAILABLE', 'out of credit'],
    [failing('AUTH', '403 Not available in your region'), 'MODEL UNAVAILABLE', 'this region.*another provider'],
    [
      failing('AUTH', '403 <html><h1>Forbidden</h1></html>'),
      'MODEL UNAVAILABLE',
      'denied access \\(\\w+: 403 Forbidden\\)',
    ],
    [failing('TIMEOUT'), 'TIMED OUT', 'TIMEOUT'],
    [failing('BRAND_NEW', 'odd\nsqueeze: ok'), 'NO ANSWER', '"BRAND_NEW" \\(odd squeeze'],
    [{ text: '' }, 'NO ANSWER', 'only its thinking.*thinking down or off'],
    [{ text: '<think>On and on' }, 'NO ANSWER', 'only its thinking'],
    [{ finish: 'max-tokens' }, 'NO ANSWER', 'output budget'],
  ]) {
    host.reply = () => reply
    await expect(host.squeeze({ file: 'a.txt' })).rejects.toThrow(errorOf(kind, pattern))
  }
  expect(new Set(providersAsked(host))).toEqual(new Set(['one']))
})

test('falls back from the chosen model to the others in list order, and says why', async () => {
  const replies = {
    two: { text: 'Half an ans', ...failing('TRANSPORT') },
    one: failing('AUTH', 'bad key'),
    three: 'Red.',
  }
  const host = await startPlugin({
    files,
    config: { models: three, fallback: true },
    reply: ({ provider }) => replies[provider],
  })
  const { answer, status } = await host.squeeze({ file: 'a.txt', model: 'two' })
  expect(providersAsked(host)).toEqual(['two', 'one', 'three'])
  expect(answer).toBe('Red.')
  expect(status).toMatch(
    /^squeeze: ok \| model three .*\nFALLBACK: two could not be reached.*; one has a login problem \(AUTH: bad key\)$/,
  )
  replies.three = failing('SERVER')
  await expect(host.squeeze({ file: 'a.txt' })).rejects.toThrow(
    errorOf('MODEL UNAVAILABLE', 'one.*two.*three had a server error'),
  )
})

test('falls back from a model that is gone or too small without sending it anything', async () => {
  const config = { models: [model('gone'), model('small'), model('large')], fallback: true }
  const host = await startPlugin({ files, config, windows: { small: { window: 8192 } } })
  expect((await host.squeeze({ file: 'big.txt' })).status).toMatch(
    /FALLBACK: gone is no longer in DSH's list.*; small is too small/,
  )
  expect(providersAsked(host)).toEqual(['large'])
})

test('never falls back after a time-out or an unusable answer', async () => {
  const host = await startPlugin({
    files,
    config: { models: three, fallback: true, callTimeoutSeconds: 30 },
    reply: never,
  })
  hasten(30, 300)
  await expect(host.squeeze({ file: 'a.txt' })).rejects.toThrow(errorOf('TIMED OUT', '30 s'))
  expect(host.requests[0].signal.aborted).toBe(true)
  host.reply = () => ''
  await expect(host.squeeze({ file: 'a.txt' })).rejects.toThrow(errorOf('NO ANSWER'))
  expect(providersAsked(host)).toEqual(['one', 'one'])
})

test("starts a call's time limit only when its turn comes", async () => {
  const host = await startPlugin({ files, config: { callTimeoutSeconds: 30 } })
  host.reply = () => (host.requests.length <= 2 ? never() : 'In time.')
  hasten(30, 300)
  const outcomes = await Promise.allSettled([1, 2, 3].map(() => host.squeeze({ file: 'a.txt' })))
  // Which call reaches the provider last is not fixed, but that one has waited through two time limits.
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected', 'rejected'])
})

test('asks one provider in series and in order, while another does not wait', async () => {
  const models = [model('one'), model('same', { provider: 'one' }), model('two')]
  const answers = []
  const host = await startPlugin({
    files,
    config: { models },
    reply: () => new Promise((resolve) => answers.push(resolve)),
  })
  const asked = () => host.requests.map(({ text }) => text.slice(-1)).join('')
  const calls = []
  for (const [index, nickname] of ['one', 'same', 'one', 'two'].entries()) {
    calls.push(host.squeeze({ file: 'a.txt', model: nickname, prompt: `Q${index}` }))
    await untilQueued(host, 'a.txt')
  }
  await expect.poll(asked).toBe('03')
  answers[0]('Done.')
  await expect.poll(asked).toBe('031')
  answers[2]('Done.')
  await expect.poll(asked).toBe('0312')
  for (const answer of answers) answer('Done.')
  await Promise.all(calls)
})

test('refuses oversized material with both sizes and the ways out that apply', async () => {
  const host = await startPlugin({
    files,
    config: { models: [model('small'), model('large')] },
    windows: { small: { window: 8192 } },
  })
  const pattern =
    'is 60,0\\d\\d characters.*about 9,8\\d\\d characters.*`model` to large.*`split` to true .*\\(it takes 7 parts\\).*`lines` or `find`'
  await expect(host.squeeze({ file: 'big.txt' })).rejects.toThrow(errorOf('TOO BIG', pattern))
  await host.configure({ maxParts: 1 })
  await expect(host.squeeze({ file: 'big.txt', split: true })).rejects.toThrow(/^squeeze TOO BIG(?!.*split)/)
  expect(host.requests).toEqual([])
})

test("lowers the output budget to the model's own, and believes the user's context window", async () => {
  const host = await startPlugin({ files, windows: { quick: { window: 262_144, defaultMaxTokens: 4096 } } })
  await host.squeeze({ file: 'big.txt' })
  expect(host.requests[0].maxTokens).toBe(4096)
  await host.configure({ models: [model('quick', { contextWindow: 4096 })] })
  await expect(host.squeeze({ file: 'big.txt' })).rejects.toThrow(errorOf('TOO BIG'))
  await host.squeeze({ file: 'a.txt' })
  expect(host.requests[1].maxTokens).toBeLessThan(4000)
})

test("with no models, DSH's default answers as it stands at each call", async () => {
  let selection = { provider: 'main', model: 'chat' }
  const host = await startPlugin({
    files,
    config: { models: [] },
    services: { agentDefaultModel: { currentSelection: () => selection } },
  })
  expect((await host.squeeze({ file: 'a.txt', model: 'Default' })).status).toContain('model default (Model chat)')
  selection = { provider: 'main', model: 'other' }
  expect((await host.squeeze({ file: 'a.txt' })).status).toContain('model default (Model other)')
  selection = undefined
  await expect(host.squeeze({ file: 'a.txt' })).rejects.toThrow(errorOf('MODEL UNAVAILABLE', 'no default'))
})

test('tries a whole read once more after a passing fault, where no other model can take it', async () => {
  const replies = [failing('SERVER'), 'Red.']
  const host = await startPlugin({ files, reply: () => replies.shift() })
  expect((await host.squeeze({ file: 'a.txt' })).answer).toBe('Red.')
  host.reply = () => ({ failure: { code: 'RATE_LIMIT', message: '429', providerRetryAfterMs: 20_000 } })
  await expect(host.squeeze({ file: 'a.txt' })).rejects.toThrow(errorOf('MODEL UNAVAILABLE', 'again in 20 s'))
  expect(host.requests).toHaveLength(3)
})
