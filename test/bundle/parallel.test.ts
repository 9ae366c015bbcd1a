import { expect, test } from 'vitest'
import { errorOf, hasten, never, startPlugin, untilQueued } from '../support/fixtures.ts'
import { isForNotes, proseLines, repeating } from '../support/material.ts'
import { model } from '../support/plugin-host.ts'

/** `long.txt` takes four parts. */
const windows = { quick: { window: 8630 }, spare: { window: 8630 } }
const fact = (name) => `The key to vault ${name} is under the grey stone.`
const notes = repeating(/The key to vault \w+ is under the \w+ stone\./g)
const lines = proseLines(40_000).with(0, fact('A')).with(200, fact('B')).with(-1, fact('C'))
const files = { 'long.txt': lines.join('\n'), 'a.txt': 'Apples are red.' }
const ALL_READ = {
  answer: ['A', 'B', 'C'].map(fact).join('\n'),
  status: expect.stringMatching(/^squeeze: ok [\s\S]*PARTS: read (\d+) of \1$/),
}
const failing = (code, extras) => ({ failure: { code, message: 'details', ...extras } })
const split = (host, signal) => host.squeeze({ file: 'long.txt', split: true }, signal)
const start = (parallel, options) =>
  startPlugin({ files, windows, config: { models: [model('quick', { parallel })] }, ...options })
const held = (request) =>
  new Promise((resolve) => {
    request.answer = (reply = notes(request)) => resolve(reply)
  })
async function expectAsked(host, count) {
  await expect.poll(() => host.requests.length).toBeGreaterThanOrEqual(count)
  await untilQueued(host, 'a.txt')
  expect(host.requests).toHaveLength(count)
}

test('reads parts side by side, lets another call in, and keeps the notes in document order', async () => {
  const host = await start(3, { reply: held })
  const long = split(host)
  await expectAsked(host, 3)
  const other = host.squeeze({ file: 'a.txt', prompt: 'Other?' })
  await expectAsked(host, 3)
  host.requests[2].answer()
  await expectAsked(host, 4)
  expect(host.requests[3].text).toMatch(/Other\?$/)
  host.requests[3].answer('Red.')
  await other
  await expectAsked(host, 5)
  host.reply = notes
  for (const index of [4, 1, 0]) host.requests[index].answer()
  expect(await long).toMatchObject(ALL_READ)
})

test('holds two models of one provider each to its own number, in order of arrival', async () => {
  const models = [model('wide', { parallel: 3 }), model('narrow', { provider: 'wide' })]
  const host = await startPlugin({ files, config: { models }, reply: held })
  const calls = []
  for (const [index, nickname] of ['wide', 'wide', 'narrow', 'wide', 'wide'].entries()) {
    calls.push(host.squeeze({ file: 'a.txt', model: nickname, prompt: `Q${index}` }))
    await untilQueued(host, 'a.txt')
  }
  for (const [index, asked] of [2, 2, 3, 5, 5].entries()) {
    await expectAsked(host, asked)
    host.requests[index].answer('Red.')
  }
  await Promise.all(calls)
  expect(host.requests.map(({ text }) => text.at(-1)).join('')).toBe('01234')
})

test('a rate limit holds back other calls to that provider alone, and each can be cancelled', async () => {
  const config = { models: [model('quick', { parallel: 2 }), model('spare')] }
  const host = await startPlugin({ files, windows, config, reply: held })
  const [first, second] = [new AbortController(), new AbortController()]
  const long = split(host, first.signal)
  await expectAsked(host, 2)
  const other = host.squeeze({ file: 'a.txt' }, second.signal)
  host.requests[0].answer(failing('RATE_LIMIT', { providerRetryAfterMs: 100_000 }))
  host.requests[1].answer()
  await expectAsked(host, 2)
  first.abort()
  await expect(long).rejects.toThrow(errorOf('CANCELLED'))
  await expectAsked(host, 2)
  host.reply = () => 'Red.'
  expect((await host.squeeze({ file: 'a.txt', model: 'spare' })).answer).toBe('Red.')
  second.abort()
  await expect(other).rejects.toThrow(errorOf('CANCELLED'))
})

test('after a rate limit, starts with the first part alone and reads all', async () => {
  const config = { models: [model('quick', { parallel: 4 })] }
  const host = await startPlugin({ files, windows, config })
  host.reply = (request) =>
    host.requests.length <= 4 ? failing('RATE_LIMIT', { providerRetryAfterMs: 90_000 }) : held(request)
  hasten(90, 20)
  const long = split(host)
  await expectAsked(host, 5)
  expect(host.requests[4].text).toContain(fact('A'))
  host.reply = notes
  host.requests[4].answer()
  expect(await long).toMatchObject(ALL_READ)
})

test('a time-out ends the other parts, sends no more, and keeps what was read', async () => {
  const host = await start(2, { reply: held })
  const long = split(host)
  await expectAsked(host, 2)
  host.requests[0].answer()
  await expectAsked(host, 3)
  host.reply = never
  host.requests[2].answer(failing('TIMEOUT'))
  expect(await long).toMatchObject({
    answer: fact('A'),
    status: expect.stringMatching(/PARTIAL READ.*\nPARTS: read 1 of 4/),
  })
  expect(host.requests.map(({ signal }) => signal.aborted)).toEqual([true, true, true])
})

test('parts that fall back together are held to the number of the next model', async () => {
  const config = { models: [model('quick', { parallel: 4 }), model('spare')], fallback: true }
  const reply = (request) => (request.provider === 'quick' ? failing('AUTH') : held(request))
  const host = await startPlugin({ files, windows, config, reply })
  const long = split(host)
  const toSpare = () => host.requests.filter(({ provider }) => provider === 'spare')
  await expect.poll(() => toSpare().length).toBeGreaterThan(0)
  await untilQueued(host, 'a.txt')
  expect(toSpare()).toHaveLength(1)
  host.reply = notes
  toSpare()[0].answer()
  const result = await long
  expect(result).toMatchObject(ALL_READ)
  expect(result.status.match(/quick has a login problem/g)).toHaveLength(1)
})

test('splits again, in order, parts that are refused together', async () => {
  const reply = (request) => (request.text.length > 8000 ? failing('CONTEXT_WINDOW_EXCEEDED') : notes(request))
  const host = await start(16, { reply })
  expect(await split(host)).toMatchObject(ALL_READ)
  const read = host.requests.filter((request) => isForNotes(request) && request.text.length <= 8000)
  for (const line of lines) expect(read.some(({ text }) => text.includes(line))).toBe(true)
})

test('splits again as far as a single reader does, where a guessed window is far too large', async () => {
  const reply = (request) => (request.text.length > 8000 ? failing('CONTEXT_WINDOW_EXCEEDED') : notes(request))
  expect(await split(await start(16, { windows: {}, reply }))).toMatchObject(ALL_READ)
})

test.each([0, 17, '4'])('names a `parallel` of %j, and sends nothing', async (parallel) => {
  const host = await start(parallel)
  await expect(split(host)).rejects.toThrow(/`parallel` that is not a number from 1 to 16/)
  expect(host.requests).toEqual([])
})
