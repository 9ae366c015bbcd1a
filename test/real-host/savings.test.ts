import { mkdir, mkdtemp, readdir, readFile, rm, utimes, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { storeSavings } from '../../src/host/storage.ts'
import { Ledger } from '../../src/savings/ledger.ts'
import { startInstalled } from '../support/fixtures.ts'
import { makePdf } from '../support/make-pdf.ts'
import { logLines, proseLines } from '../support/material.ts'
import { openApp } from '../support/open-app.ts'
import { press, shows } from '../support/page-scenarios.ts'
import { bash, helperOn, squeeze } from '../support/real-host.ts'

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

test('a text counts once in a conversation, however it is named and across a restart', async () => {
  const prose = (chars, seed) => proseLines(chars, seed).join('\n')
  const pdf = await makePdf(Array.from({ length: 14 }, (_, page) => prose(2000, page + 1)))
  const files = {
    'a.pdf': pdf,
    'copies/b.pdf': pdf,
    'a.log': logLines(90_000).join('\n'),
    'shown.txt': prose(3000, 20),
    'notes/shown.txt': prose(3000, 21),
  }
  const settings = { models: [helperOn('one')], exactReads: true, trimToolOutput: true }
  const dsh = await startInstalled(settings, { profile: 'web', files })
  const stored = () =>
    readFile(join(dsh.host.dshHome, 'storages/dsh_squeeze.json'), 'utf8').then((text) => JSON.parse(text).global)
  let app = await openApp(dsh, true)
  let [turns, calls, claimed] = [0, 0, 0]
  /** How many characters the steps add to the savings, before what they return is taken off. */
  async function claimedBy(squeezeCalls, ...steps) {
    dsh.steps = steps
    await app.send('Read it.')
    await app.page.getByText('All done.').nth(turns++).waitFor()
    calls += squeezeCalls
    await expect.poll(async () => (await stored()).total.calls).toBe(calls)
    const { charsRead, charsDiscounted, charsTrimmed } = (await stored()).total
    const before = claimed
    claimed = charsRead - charsDiscounted + charsTrimmed
    return claimed - before
  }
  const pages = ['1-8', '6-12'].map((pages) => squeeze({ file: 'a.pdf', pages }))

  const whole = await claimedBy(1, squeeze({ file: 'a.pdf' }))
  expect(dsh.results[0]).toContain(`source ${whole.toLocaleString('en-US')} chars`)
  const again = [
    { file: './copies/../a.pdf' },
    { file: 'copies' },
    { file: 'a.pdf', lines: '30-90' },
    { file: 'a.pdf', find: 'village a' },
  ]
  expect(await claimedBy(6, [...pages, ...again.map(squeeze)])).toBe(0)

  const shown = ['shown.txt', 'notes']
  expect(
    await claimedBy(
      1,
      shown.map((file) => ['squeeze_read', { file }]),
      squeeze({ files: shown }),
    ),
  ).toBe(0)

  let receipt
  const fullOutput = (results) => {
    receipt = results.at(-1)
    return squeeze({ file: /All of its stdout is in\n(.+)/.exec(receipt)[1] })
  }
  expect(await claimedBy(2, bash('cat a.log'), fullOutput, squeeze({ file: 'a.log' }))).toBe(50_000 - receipt.length)

  await dsh.host.stop()
  app = await openApp(dsh, false)
  await app.page.getByRole('treeitem', { name: /Read it/ }).click()
  expect(await claimedBy(3, [pages[1], squeeze({ file: 'copies/b.pdf' }), squeeze({ file: 'a.log' })])).toBe(0)

  await app.newChat()
  await expect.poll(() => app.page.getByText('All done.').count()).toBe(0)
  turns = 0
  expect(Math.abs((await claimedBy(3, pages, squeeze({ file: 'a.pdf' }))) - whole)).toBeLessThan(200)
  expect((await stored()).counted).toHaveLength(2)

  const card = await app.openCard()
  await press(card, 'Reset counts')
  await press(card, 'Yes, erase the counts')
  await shows(card, /^0 characters kept out/)
  expect(await stored()).not.toHaveProperty('counted')
  await app.closeSettings()
  calls = 0
  claimed = 0
  expect(await claimedBy(1, squeeze({ file: 'a.pdf' }))).toBe(whole)

  dsh.helper = () => ({ text: '', usage: { prompt_tokens: 7001, completion_tokens: 3 } })
  const spent = async () => (await stored()).models[0].inputTokens
  const [before, requests] = [await spent(), dsh.helperRequests().length]
  await claimedBy(0, squeeze({ file: 'a.pdf' }))
  expect(dsh.results.at(-1)).toMatch(/^Error: squeeze/)
  await expect.poll(spent).toBe(before + 7001 * (dsh.helperRequests().length - requests))
})
