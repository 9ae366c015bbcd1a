import { expect, test } from 'vitest'
import { errorOf, hasten, never, startPlugin, untilQueued } from '../support/fixtures.ts'
import { makePdf } from '../support/make-pdf.ts'
import { isForNotes, proseLines, repeating } from '../support/material.ts'
import { model } from '../support/plugin-host.ts'

/** Room for about 12,000 characters a request, so `a.txt` takes four parts. */
const windows = { quick: { window: 8630 }, spare: { window: 8630 } }
const FACT = /The key to vault \w+ is under the \w+ stone\./g
const fact = (name) => `The key to vault ${name} is under the grey stone.`
const lines = proseLines(40_000).with(0, fact('A')).with(200, fact('B')).with(-1, fact('C'))
const files = { 'a.txt': lines.join('\n') }
const ALL_FACTS = ['A', 'B', 'C'].map(fact).join('\n')
const failing = (code) => ({ failure: { code, message: 'details' } })
const split = (host, args) => host.squeeze({ file: 'a.txt', split: true, ...args })

test('reads every part, then answers from the notes in document order', async () => {
  const host = await startPlugin({
    files,
    windows,
    reply: (request) => (isForNotes(request) ? repeating(FACT)(request) : `"${fact('B')}"`),
  })
  const { status } = await split(host)
  expect(status).toMatch(/^squeeze: ok .*\nPARTS: read 4 of 4\nCHECKED: 1 of 1 .*line 201 /)
  expect(host.requests.map(isForNotes)).toEqual([true, true, true, true, false])
  expect(host.requests[4].text).toContain(`>\n${ALL_FACTS}\n</`)
  expect(host.requests[4].text).not.toContain('Only some')
  for (const line of lines) expect(host.requests.some(({ text }) => text.includes(line))).toBe(true)
})

test('takes one call where the material fits, and prefers a listed model that fits it whole', async () => {
  const host = await startPlugin({
    files,
    windows,
    config: { models: [model('quick'), model('large')], fallback: true },
  })
  expect((await split(host)).status).toMatch(/model large .*\nFALLBACK: quick is too small[^\n]*$/)
  expect((await split(host, { lines: '1-20' })).status).toMatch(/^squeeze: ok \| model quick[^\n]*$/)
  expect(host.requests).toHaveLength(2)
})

test("repeats a table's header, and cuts a PDF at its pages", async () => {
  const rows = Array.from({ length: 900 }, (_, index) => `item ${index};${index * 7};kept`)
  const pdf = await makePdf(Array.from({ length: 30 }, (_, page) => proseLines(900, page).join('\n')))
  const host = await startPlugin({
    files: { 'a.csv': ['Stock list', 'Name;Count;State', ...rows].join('\r\n'), 'a.pdf': pdf },
    windows,
  })
  await split(host, { file: 'a.csv' })
  expect(host.requests.length).toBeGreaterThan(2)
  for (const { text } of host.requests.splice(0).filter(isForNotes))
    expect(text).toContain('Stock list\r\nName;Count;State\r\n')
  await split(host, { file: 'a.pdf' })
  for (const { text } of host.requests.filter(isForNotes)) expect(text).toMatch(/^<source.*>\n\[page \d+\]\n/)
})

test.each([
  ['What happened to the zeppelin?', 'ERROR zeppelins grounded by ice', 3],
  ['Where is ERR_DISK_QUOTA raised?', 'ERROR code=err_disk_quota raised', 3],
  ['why did quotaExceeded happen', 'ERROR quota was exceeded', 3],
  // So few of its words are found that the helper is first asked for others.
  ['数据库连接为什么失败？', 'ERROR 主库连接超时，已切换', 4],
])('with too many parts, reads what best matches %j and says how much', async (prompt, planted, requests) => {
  const host = await startPlugin({
    files: { 'a.txt': proseLines(600_000).with(4321, planted).join('\n') },
    windows,
    config: { maxParts: 2 },
  })
  host.reply = repeating(/ERROR.*/g)
  const { answer, status } = await split(host, { prompt })
  expect(answer).toBe(planted)
  expect(status).toMatch(
    /^squeeze: PARTIAL READ \(\d\.\d% of the material was read: .*best match the question.*\nPARTS: read 2 of \d+; unread.*: lines \d+-\d+/,
  )
  expect(host.requests).toHaveLength(requests)
  expect(host.requests.at(-1).text).toContain('never claim that something is absent')
})

test('lets another call in between two parts, and stops when it is cancelled', async () => {
  const waiting = []
  const host = await startPlugin({ files, windows, reply: () => new Promise((resolve) => waiting.push(resolve)) })
  const controller = new AbortController()
  const long = split(host, {}).catch(() => {})
  await expect.poll(() => waiting.length).toBe(1)
  const cancelled = host.squeeze({ file: 'a.txt', split: true, prompt: 'Other?' }, controller.signal)
  await untilQueued(host, 'a.txt')
  waiting[0]('NOTHING')
  await expect.poll(() => waiting.length).toBe(2)
  expect(host.requests[1].text).toMatch(/Other\?$/)
  host.reply = () => 'NOTHING'
  controller.abort()
  await expect(cancelled).rejects.toThrow(errorOf('CANCELLED'))
  await long
  expect(host.requests.filter(({ text }) => text.endsWith('Other?'))).toHaveLength(1)
})

test('splits again what the model finds too long', async () => {
  const reply = (request) =>
    request.text.length > 8000 ? failing('CONTEXT_WINDOW_EXCEEDED') : repeating(FACT)(request)
  const host = await startPlugin({ files, reply })
  const { answer, status } = await split(host)
  expect(answer).toBe(ALL_FACTS)
  expect(status).toMatch(/^squeeze: ok .*\nPARTS: read (\d+) of \1$/)
})

test('gives up on a model that finds everything too long', async () => {
  const host = await startPlugin({ files, reply: () => failing('CONTEXT_WINDOW_EXCEEDED') })
  await expect(split(host)).rejects.toThrow(errorOf('TOO BIG', 'Context window'))
  expect(host.requests.length).toBeLessThan(50)
})

test('tries a failed part once more, then by fallback, then reports it unread', async () => {
  const isMiddle = (request) => isForNotes(request) && request.text.includes(fact('B'))
  const host = await startPlugin({
    files,
    windows,
    config: { models: [model('quick'), model('spare')], fallback: true },
  })
  const attempts = () =>
    host.requests
      .splice(0)
      .filter(isMiddle)
      .map(({ provider }) => provider)

  host.reply = (request) =>
    isMiddle(request) && request.provider === 'quick' ? failing('SERVER') : repeating(FACT)(request)
  expect(await split(host)).toMatchObject({
    answer: ALL_FACTS,
    status: expect.stringMatching(/^squeeze: ok .*\nFALLBACK: quick .*SERVER.*\nPARTS: read 4 of 4$/),
  })
  expect(attempts()).toEqual(['quick', 'quick', 'spare'])

  await host.configure({ fallback: false })
  const { answer, status } = await split(host)
  expect(answer).toBe(`${fact('A')}\n${fact('C')}`)
  expect(status).toMatch(/^squeeze: PARTIAL READ \(7\d% .*\nPARTS: read 3 of 4; unread.*: lines 1\d\d-2\d\d; .*SERVER/)
  expect(attempts()).toEqual(['quick', 'quick'])
})

test('asks a model with a wrong key once, and fails if no part was read', async () => {
  const host = await startPlugin({ files, windows, reply: () => failing('AUTH') })
  await expect(split(host)).rejects.toThrow(errorOf('MODEL UNAVAILABLE', 'AUTH'))
  expect(host.requests).toHaveLength(1)
})

test('combines notes in rounds when they do not fit', async () => {
  const wordy = (request) =>
    `${repeating(FACT)(request)}\n${request.text.includes('[lines') ? 'Chatter about it.\n'.repeat(250) : ''}`
  const host = await startPlugin({ files, windows, reply: wordy })
  expect((await split(host)).answer).toBe(ALL_FACTS)
  expect(host.requests.filter(isForNotes).length).toBeGreaterThan(5)
  for (const { system, text } of host.requests)
    expect((system + text).length / 3.5).toBeLessThan(windows.quick.window - 4096 - 1000)
})

test('returns the notes when the answer cannot be written from them', async () => {
  const host = await startPlugin({
    files,
    windows,
    reply: (request) => (isForNotes(request) ? repeating(FACT)(request) : failing('QUOTA')),
  })
  expect(await split(host)).toMatchObject({
    answer: ALL_FACTS,
    status: expect.stringMatching(/^squeeze: ANSWER INCOMPLETE \(these are the raw notes.*QUOTA/),
  })
})

test('names the source of each note in a batch', async () => {
  const batch = {
    'a.txt': proseLines(15_000).with(3, fact('A')).join('\n'),
    'b.txt': proseLines(15_000).with(-3, fact('B')).join('\n'),
  }
  const host = await startPlugin({ files: batch, windows, reply: repeating(FACT) })
  await split(host, { files: ['b.txt'] })
  expect(host.requests.at(-1).text).toMatch(/name="a.txt">\nThe key to vault A[\s\S]*name="b.txt">\nThe key to vault B/)
})

test('keeps a note in any script that ends with the word for none', async () => {
  const host = await startPlugin({ files, windows, reply: () => '维修费用为三百元。\nNOTHING' })
  await split(host)
  expect(host.requests.at(-1).text).toContain('维修费用为三百元。')
})

test('waits out a rate limit as asked, or else backs off, and then reads every part', async () => {
  const limited = (providerRetryAfterMs) => ({ failure: { code: 'RATE_LIMIT', message: '429', providerRetryAfterMs } })
  const refusals = [limited(20_000), limited(), limited()]
  const host = await startPlugin({ files, windows, reply: (request) => refusals.shift() ?? repeating(FACT)(request) })
  const waits = hasten([20, 5, 15], 10)
  expect(await split(host)).toMatchObject({ answer: ALL_FACTS, status: expect.stringMatching(/^squeeze: ok/) })
  expect(waits).toEqual([20, 5, 15])

  host.requests.length = 0
  host.reply = () => limited(3_600_000)
  await expect(split(host)).rejects.toThrow(errorOf('MODEL UNAVAILABLE', 'rate limit'))
  expect(host.requests).toHaveLength(1)
})

test('asks a hung provider once, and gives what was read before', async () => {
  const host = await startPlugin({ files, windows, config: { callTimeoutSeconds: 30 } })
  host.reply = (request) => (host.requests.length === 1 ? repeating(FACT)(request) : never())
  hasten(30, 300)
  const { answer, status } = await split(host)
  expect(answer).toBe(fact('A'))
  expect(status).toMatch(/^squeeze: PARTIAL READ .*\nPARTS: read 1 of 4.*did not finish within 30 s/)
  expect(host.requests).toHaveLength(2)
})

test("caps a call's requests, however much the model writes", async () => {
  const host = await startPlugin({ files, windows, reply: () => proseLines(200_000).join('\n') })
  expect((await split(host)).status).toMatch(/^squeeze: ANSWER INCOMPLETE \(these are the raw notes.*all 48 requests/)
  expect(host.requests).toHaveLength(48)
})
