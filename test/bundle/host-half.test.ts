import { expect, test } from 'vitest'
import { errorOf, never, startPlugin } from '../support/fixtures.ts'
import { pageRoutes } from '../support/page-routes.ts'
import { model } from '../support/plugin-host.ts'

const files = { 'secret-plans.txt': 'Apples are red. '.repeat(100) }
const ask = (host) => host.squeeze({ file: 'secret-plans.txt' })

/** What release 3.0.0 stores. Every later release must open it whole. */
const VERSION_1 = {
  version: 1,
  since: '2026-01-05',
  total: { calls: 2, charsRead: 90_000, charsReturned: 1000, charsTrimmed: 5000 },
  days: { '2026-01-05': { calls: 2, charsRead: 90_000, charsReturned: 1000, charsTrimmed: 5000 } },
  models: [{ provider: 'quick', model: 'quick-1', inputTokens: 20_000, outputTokens: 300 }],
}

async function startWithRoutes(options = {}) {
  const { connection, askPage } = pageRoutes()
  const host = await startPlugin({ files, ...options, services: { connection, ...options.services } })
  return Object.assign(host, { page: askPage })
}

function storage(record) {
  const store = { record, closed: false }
  const set = async (value) => Object.assign(store, { record: structuredClone(value) })
  const domain = { global: { get: () => store.record, set }, close: async () => Object.assign(store, { closed: true }) }
  return Object.assign(store, { domain, open: async () => domain })
}

test('a volatile change reaches the next call and the description, without a restart', async () => {
  const host = await startPlugin({ files })
  const tool = host.tools.get('squeeze')
  await ask(host)
  await host.configure({ models: [model('deep', { whenToUse: 'Hard questions' })], outputTokens: 2000 })
  await ask(host)
  expect(host.requests.map(({ provider, maxTokens }) => [provider, maxTokens])).toEqual([
    ['quick', 16_000],
    ['deep', 2000],
  ])
  expect(host.tools.get('squeeze')).toBe(tool)
  expect(tool.description).toContain('- deep: up to about 307,000 characters. Hard questions')
})

test('a value out of range is not used, and two models alike give a clear error', async () => {
  const host = await startPlugin({ files })
  await host.configure({ outputTokens: 5 })
  await ask(host)
  expect(host.requests[0].maxTokens).toBe(16_000)
  await host.configure({ outputTokens: 1000, models: [model('quick'), model('quick', { provider: 'other' })] })
  await expect(ask(host)).rejects.toThrow(errorOf('MODEL UNAVAILABLE', 'same nickname'))
})

test('boots on a host whose optional services refuse it, with one log line for each', async () => {
  const refuse = () => {
    throw new Error('no')
  }
  const services = {
    settings: { register: refuse },
    connection: { rpc: { handle: refuse } },
    storageDomain: { open: async () => refuse() },
  }
  const host = await startPlugin({ files, services })
  expect((await ask(host)).status).toMatch(/^squeeze: ok/)
  expect(host.warnings.filter((line) => line.startsWith('dsh-squeeze: '))).toHaveLength(3)
  expect(await host.commands.get('squeeze').handler({ rawInput: 'trim on' })).toMatchObject({ kind: 'error' })
})

test('tells the page the limit of a model in its draft, and whether the window is a guess', async () => {
  const host = await startWithRoutes({ windows: { local: { window: 1_000_000 } } })
  const limit = (extras) => host.page('limit', { provider: 'local', model: 'm', contextFillPercent: 50, ...extras })
  expect(await limit()).toEqual({ window: 1_000_000, hostWindow: 1_000_000, guessed: true, limitChars: 1_500_000 })
  expect(await limit({ contextWindow: 8000 })).toMatchObject({ window: 8000, limitChars: 12_000 })
  expect(await limit({ provider: 'known' })).toMatchObject({ guessed: false })
  expect(await limit({ provider: 7 })).toHaveProperty('error')
})

test('tests a model with one tiny request', async () => {
  const host = await startWithRoutes()
  expect(await host.page('test', { provider: 'p', model: 'm' })).toEqual({ seconds: expect.any(Number) })
  expect(host.requests.map(({ text }) => text)).toEqual(['Reply with the word OK.'])
  host.reply = () => ({ failure: { code: 'AUTH', message: 'bad key' } })
  expect(await host.page('test', { provider: 'p', model: 'm' })).toEqual({ reason: 'login', detail: 'bad key' })
})

test('adds to savings stored in format 1, stores counts alone, and closes the store', async () => {
  const store = storage(VERSION_1)
  const host = await startWithRoutes({
    services: { storageDomain: store },
    reply: () => ({ text: 'Red.', usage: { inputTokens: 500, outputTokens: 7 } }),
  })
  await ask(host)
  await host.unload()
  expect(store.record).toMatchObject({
    ...VERSION_1,
    total: { calls: 3, charsRead: 91_600, charsTrimmed: 5000 },
    models: [{ inputTokens: 20_500, outputTokens: 307 }],
  })
  expect(JSON.stringify(store.record)).not.toMatch(/secret|Apples|Red/)
  expect(store.closed).toBe(true)
})

test('damage to what was counted costs no counts', async () => {
  const store = storage({ ...VERSION_1, counted: 'garbage' })
  const host = await startWithRoutes({ services: { storageDomain: store } })
  await ask(host)
  await host.unload()
  expect(store.record).toMatchObject({ total: { calls: 3 }, counted: [{ entries: expect.any(String) }] })
})

test.each([
  { version: 1, total: 'garbage' },
  { ...VERSION_1, version: 2 },
])('leaves a record that it cannot read alone until a reset', async (record) => {
  const store = storage(record)
  const host = await startWithRoutes({ services: { storageDomain: store } })
  await ask(host)
  expect(await host.page('savings')).toMatchObject({ kept: false, savings: { total: { calls: 1 } } })
  expect(store.record).toBe(record)
  expect(await host.page('reset-savings')).toMatchObject({ kept: true, savings: { total: { calls: 0 } } })
  expect(store.record).toMatchObject({ version: 1, total: { calls: 0 } })
})

test('counts for the run where storage is absent or cannot be written', async () => {
  const failing = storage({})
  failing.domain.global.set = () => Promise.reject(new Error('disk full'))
  for (const storageDomain of [null, failing]) {
    const host = await startWithRoutes({ services: { storageDomain } })
    await ask(host)
    await ask(host)
    expect(await host.page('savings')).toMatchObject({ kept: false, savings: { total: { calls: 2, charsRead: 3200 } } })
  }
})

test('tells the page what a running call is doing, and forgets it when it ends', async () => {
  const reply = Promise.withResolvers()
  const host = await startWithRoutes({ reply: () => reply.promise })
  const progress = () => host.page('progress', { callId: 'call' })
  const call = ask(host)
  await expect.poll(progress).toEqual({ stage: 'answering', model: 'quick', seconds: expect.any(Number) })
  reply.resolve('Red.')
  await call
  expect(await progress()).toEqual({ result: null })
})

test("never gives one chat the progress of another's call with the same id", async () => {
  const host = await startWithRoutes({ reply: never })
  for (const id of ['first', 'second']) {
    const execution = { ...host.execution('squeeze'), agent: { session: { header: { id, cwd: '/work' } } } }
    host.tools
      .get('squeeze')
      .execute({ file: 'secret-plans.txt', prompt: 'Why?' }, execution)
      .catch(() => {})
    await expect.poll(() => host.requests.length).toBe(1)
  }
  const progress = (sessionId) => host.page('progress', { callId: 'call', sessionId })
  await expect.poll(() => progress('second')).toMatchObject({ stage: 'waiting' })
  expect(await progress('first')).toMatchObject({ stage: 'answering' })
  expect([await progress('third'), await progress()]).toEqual([{ result: null }, { result: null }])
})

test.each([
  ['lists only run_code, as on DSH 0.2.3', ['run_code'], 1],
  ['lists squeeze', ['read', 'squeeze'], 1],
  ['lists read without squeeze', ['read'], 0],
])("after a program's refused read, where the registry %s", async (_name, listed, count) => {
  const host = await startPlugin()
  host.root.get('tools').get = (name) => (listed.includes(name) ? { name } : undefined)
  const execution = { ...host.execution('read'), arguments: { file_path: 'r.pdf' }, parent: Symbol('program') }
  const refusal = { isError: true, content: [], error: { info: { code: 'FS_NOT_TEXT' } } }
  const accept = async () => ({ kind: 'accept', additionalContexts: ['theirs'] })
  const { additionalContexts } = await host.root.waterfall('tools/post-execute', execution, refusal, accept)
  const hint = { content: [{ text: expect.stringContaining('squeeze tool reads') }], source: { kind: 'dsh-squeeze' } }
  expect(additionalContexts).toMatchObject(['theirs', ...Array(count).fill(hint)])
})
