import { setTimeout as sleep } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test, vi } from 'vitest'
import { unpackText } from '../../src/documents/document.ts'
import { packPages } from '../../src/formats/paged/paged.ts'
import { DocumentCache } from '../../src/loading/document-cache.ts'
import { Fetcher } from '../../src/loading/fetcher.ts'
import { loadingJobs } from '../../src/loading/jobs.ts'
import { MemoryBudget } from '../../src/loading/memory-budget.ts'
import { ScanReader } from '../../src/loading/scan-reader.ts'
import { WorkerFailure } from '../../src/workers/protocol.ts'
import { assets } from '../support/assets.ts'
import { problemOf } from '../support/convert.ts'
import { makeTar } from '../support/make-archive.ts'
import { makeZip } from '../support/make-office.ts'

const MIB = 2 ** 20
const outOfMemory = new WorkerFailure({ code: 'worker-memory', bytes: 1 })
const logOf = (mebibytes) => Buffer.concat(Array(mebibytes).fill(gzipSync(Buffer.alloc(MIB, 'request served\n'))))
const times = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, n) => make(n)))
const summary = (opened) =>
  Object.fromEntries(
    opened.map(({ label, document, problem }) => [label, document ? unpackText(document.utf8) : problem]),
  )

/** The real jobs in this process, but for those that `instead` replaces. `made` lists each document's size. */
function start(instead = {}, memory = new MemoryBudget()) {
  const jobs = { ...loadingJobs(assets), ...instead }
  const made = []
  async function run(name, input, _signal, options) {
    const value = await jobs[name](input, options?.onStep, options?.onPlace)
    if (name === 'convert') for (const { document } of value.flat()) if (document) made.push(document.utf8.length)
    return value
  }
  const parts = { documents: new DocumentCache({ run }), scans: new ScanReader({ run }), memory }
  function call(ocrPages = 0) {
    const scope = new AbortController()
    onTestFinished(() => scope.abort())
    const fetcher = new Fetcher(parts, { links: false, settings: { ocrPages }, signal: scope.signal, onProgress() {} })
    const open = (files, how = {}) =>
      fetcher.open(
        Object.entries(files).map(([name, bytes]) => ({
          label: name,
          maxBytes: bytes.length,
          fetch: async () => ({ name, bytes, isNamed: true }),
          ...how,
        })),
      )
    return { open, fetcher, end: () => scope.abort() }
  }
  return { call, made }
}

test('the file limit holds for all the archives of a source, before their members are converted', async () => {
  const { call, made } = start()
  const tar = makeTar(Array.from({ length: 2500 }, (_, n) => [`${n}.txt`, 'A']))
  expect(await problemOf(call().open(times(3, (n) => [`${n}.tar`, tar])))).toEqual({ code: 'too-many-files' })
  expect(made).toEqual([])
  expect(await call().open(times(2, (n) => [`${n}.tar`, tar]))).toHaveLength(5000)
})

test('packed logs that hold too much text together are refused before any is converted', async () => {
  const { call, made } = start()
  const log = logOf(20)
  expect(await problemOf(call().open(times(60, (n) => [`${n}.log.gz`, log])))).toMatchObject({ code: 'too-much-text' })
  expect(made).toEqual([])
})

test('what unpacks to much but holds little text is not refused', async () => {
  const dump = Buffer.concat(Array(70).fill(gzipSync(Buffer.alloc(MIB, '\x7fELF\0\0\0\0'))))
  const opened = await start()
    .call()
    .open({ ...times(3, (n) => [`${n}.gz`, dump]), 'a.txt': Buffer.from('A') })
  expect(summary(opened)).toMatchObject({ 'a.txt': 'A', '2.gz': { code: 'binary' } })
})

test.each([
  // Its last four bytes declare the size of its last stream alone.
  ['a gzip that declares too little', logOf(8), {}],
  ['a download', logOf(8), { isDownload: true }],
  ['logs packed twice', makeZip({ 'a.log.gz': logOf(5), 'b.log.gz': logOf(3) }), {}],
])('%s waits for room for what it unpacks to', async (_name, bytes, how) => {
  const memory = new MemoryBudget(15 * MIB)
  const shareUntil = memory.shareUntil.bind(memory)
  const asked = []
  memory.shareUntil = (signal) => {
    const share = shareUntil(signal)
    return { ...share, reserve: (wanted) => asked.push(wanted) && share.reserve(wanted) }
  }
  const { call, made } = start({}, memory)
  const first = call()
  await first.open({ 'first.log.gz': logOf(10) })
  asked.length = 0
  const second = call().open({ second: bytes }, how)
  await vi.waitFor(() => expect(asked.at(-1)).toBeGreaterThan(8 * MIB), 10_000)
  await sleep(300)
  expect(made).toEqual([10 * MIB])
  first.end()
  expect((await second).reduce((total, { document }) => total + document.utf8.length, 0)).toBe(8 * MIB)
})

test('a member that ends its worker costs only itself', async () => {
  const convert = (request, onStep, onPlace) =>
    loadingJobs(assets).convert(request, onStep, (path) => {
      onPlace(path)
      if (path === 'fatal.txt') throw outOfMemory
    })
  const zip = makeZip({ 'a.txt': 'A', 'fatal.txt': 'F', 'z.txt': 'Z' })
  expect(
    summary(
      await start({ convert })
        .call()
        .open({ 'a.zip': zip, 'b.txt': Buffer.from('B') }),
    ),
  ).toEqual({
    'a.zip/a.txt': 'A',
    'a.zip/fatal.txt': outOfMemory.problem,
    'a.zip/z.txt': 'Z',
    'b.txt': 'B',
  })
})

/** Each file is a scan of one page. The earlier it comes, the later it is converted. */
async function readScans(ocrPages, recognise) {
  const convert = async ({ inputs }) => {
    if (inputs.length > 1) throw outOfMemory
    const [{ bytes }] = inputs
    await sleep(60 - 10 * bytes[0])
    const packs = [packPages([{ number: 1, blocks: [], notes: [], gap: 'picture' }])]
    return [[{ path: '', isNamed: true, paged: { kind: 'picture', bytes, count: 1, packs, unread: [] } }]]
  }
  const { open, fetcher } = start({ convert, recognise }).call(ocrPages)
  const sources = [0, 3].map((first) => open(times(3, (n) => [`${first + n}.png`, Uint8Array.of(first + n)])))
  return Object.values(summary((await fetcher.readScans(await Promise.all(sources))).flat()))
}

const pageOf = ({ bytes }) => packPages([{ number: 1, blocks: [], notes: [`Scan ${bytes[0]}`], isRecognised: true }])

test.each([2, 4])('the first %i scanned pages are read, whichever were converted first', async (limit) => {
  expect(await readScans(limit, pageOf)).toEqual(
    [0, 1, 2, 3, 4, 5].map((n) => (n < limit ? `[page 1]\nScan ${n}\n` : { code: 'scan', unread: 'over-limit' })),
  )
})

test.each(['worker-timeout', 'worker-memory', 'worker-crashed'])(
  'a page lost to %s costs only itself, and is not illegible',
  async (code) => {
    const read = await readScans(6, (page) => {
      if (page.bytes[0] === 1) throw new WorkerFailure({ code })
      return pageOf(page)
    })
    expect(read).toEqual(
      [0, 1, 2, 3, 4, 5].map((n) => (n === 1 ? { code: 'scan', unread: 'ocr-stopped' } : `[page 1]\nScan ${n}\n`)),
    )
  },
)
