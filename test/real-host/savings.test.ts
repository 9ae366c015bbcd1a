import { mkdir, mkdtemp, readdir, readFile, rm, utimes, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { storeSavings } from '../../src/host/storage.ts'
import { Ledger } from '../../src/savings/ledger.ts'
import { startInstalled } from '../support/fixtures.ts'
import { helperOn, squeeze } from '../support/real-host.ts'

const PACKAGES = fileURLToPath(new URL('../host/node_modules/.pnpm', import.meta.url))

async function hostPackage(name) {
  const folder = (await readdir(PACKAGES)).find((entry) => entry.startsWith(`@deepseek-ai+${name}`))
  return import(pathToFileURL(join(PACKAGES, folder, 'node_modules/@deepseek-ai', name, 'lib/index.js')).href)
}

/** A DSH home, and a way to start ledgers on it, each over its own instance of DSH's real storage. */
async function makeHome() {
  const home = await mkdtemp(join(tmpdir(), 'dsh-squeeze-home-'))
  onTestFinished(() => rm(home, { recursive: true, force: true }))
  const { JsonStorageBackend } = await hostPackage('dsh-storage-json')
  const { DomainFacility } = await hostPackage('dsh-storage-domain')
  const file = join(home, 'storages/dsh_squeeze.json')
  const start = () => {
    const backend = new JsonStorageBackend(join(home, 'storages'))
    const storageDomain = new DomainFacility({ storage: { backend: { get: () => backend } }, emit() {} }, {})
    const services = { dshHomePath: (...parts) => join(home, ...parts) }
    const ledger = new Ledger()
    const child = { storageDomain, effect() {} }
    storeSavings({ get: (name) => services[name], inject: (_names, use) => use(child), logger: { warn() {} } }, ledger)
    return ledger
  }
  const call = (ledger = start()) => {
    ledger.add({ calls: 1 })
    return ledger.detach()
  }
  return { file, start, call, storedCalls: async () => JSON.parse(await readFile(file, 'utf8')).global.total.calls }
}

test("hosts on one home keep each other's counts, even when they write at once", async () => {
  const { start, call, storedCalls } = await makeHome()
  await Promise.all(Array.from({ length: 6 }, start).map((ledger) => call(ledger)))
  expect(await storedCalls()).toBe(6)
})

test('a lock left by a host that died is taken over', async () => {
  const { file, call, storedCalls } = await makeHome()
  await mkdir(`${file}.lock`, { recursive: true })
  await utimes(`${file}.lock`, 1, 1)
  await call()
  expect(await storedCalls()).toBe(1)
})

test('a cut file is left alone until a reset, which recovers it', async () => {
  const { file, start, call, storedCalls } = await makeHome()
  await call()
  const cut = (await readFile(file, 'utf8')).slice(0, 90)
  await writeFile(file, cut)
  await call()
  expect(await readFile(file, 'utf8')).toBe(cut)
  const ledger = start()
  await ledger.reset()
  expect(ledger.isKept).toBe(true)
  await call(ledger)
  expect(await storedCalls()).toBe(1)
})

test('in DSH itself, the lock lies beside the file, and each run adds to the last', async () => {
  const settings = { models: [helperOn('one')] }
  const dsh = await startInstalled(settings, { files: { 'a.txt': 'Apples are red.' } })
  const root = join(dsh.host.dshHome, 'storages')
  // The headless profile has no storage of its own.
  const insert = [
    { id: 'storage', name: '@deepseek-ai/dsh-storage' },
    { id: 'storage-json', name: '@deepseek-ai/dsh-storage-json', config: { root } },
    { id: 'storage-domain', name: '@deepseek-ai/dsh-storage-domain', config: { backend: 'json' } },
  ]
  await dsh.configure(settings, [{ insert }])
  await mkdir(join(root, 'dsh_squeeze.json.lock'), { recursive: true })
  await utimes(join(root, 'dsh_squeeze.json.lock'), 1, 1)
  await dsh.turn(squeeze({ file: 'a.txt' }))
  await dsh.turn(squeeze({ file: 'a.txt' }))
  expect(await readdir(root)).toEqual(['dsh_squeeze.json'])
  expect(JSON.parse(await readFile(join(root, 'dsh_squeeze.json'), 'utf8')).global.total.calls).toBe(2)
})
