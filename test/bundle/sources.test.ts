import { homedir } from 'node:os'
import { gzipSync } from 'node:zlib'
import { expect, test, vi } from 'vitest'
import { errorOf, hasten, startPlugin, startSite } from '../support/fixtures.ts'
import { makeDocx, makeDocxBomb, makeZip } from '../support/make-office.ts'
import { makePasswordPdf, makePdf, makeScannedPdf } from '../support/make-pdf.ts'
import { hostError, memoryFs } from '../support/plugin-host.ts'
import { pageSaying, respond } from '../support/site.ts'

const MIB = 2 ** 20
const dispatchers = () => [1, 2].map((version) => globalThis[Symbol.for(`undici.globalDispatcher.${version}`)])
// Node sets its own when `fetch` is first used.
await fetch('data:,')
const DISPATCHERS_AT_START = dispatchers()

test('names why a file cannot be read, and asks no model', async () => {
  const pdf = await makePdf(['Some text'])
  const cases = {
    'missing.txt': [undefined, 'does not exist'],
    'empty.txt': [' \n', 'empty'],
    'photo.txt': [Buffer.from(`474946383961${'00'.repeat(40)}`, 'hex'), 'damaged'],
    'program.txt': [Buffer.from(`7f454c46020101${'00'.repeat(40)}`, 'hex'), 'binary'],
    'archive.zip': [makeZip({}), 'empty'],
    'cut.pdf': [pdf.subarray(0, 200), 'damaged'],
    'cut.docx': [makeDocx(['Text']).subarray(0, 300), 'damaged'],
    'locked.pdf': [await makePasswordPdf(), 'password'],
    'scan.pdf': [await makeScannedPdf(), 'OCR'],
    'app.html': ['<div id="app"></div><script>run()</script>', 'JavaScript'],
    'faulty.txt': [hostError('FS_IO_ERROR', 'disk fault'), 'disk fault'],
  }
  const host = await startPlugin({ files: { 'a.txt': 'Apples' } })
  for (const [file, [content, pattern]] of Object.entries(cases)) {
    host.files[file] = content
    await expect(host.squeeze({ file })).rejects.toThrow(errorOf('SOURCE PROBLEM', `${file}.*${pattern}`))
  }
  await expect(host.squeeze({ file: 'a.txt', find: 'pears' })).rejects.toThrow(
    errorOf('SOURCE PROBLEM', 'no match for "pears"'),
  )
  expect(host.requests).toEqual([])
})

test.each([
  [
    'at resolve',
    () => ({ ...memoryFs({}), resolve: () => Promise.reject(hostError('FS_SANDBOX_DENIED')) }),
    'secret.txt',
  ],
  ['at read', () => memoryFs({ 'open.txt': 'Open', 'secret.txt': hostError('EACCES') }), 'secret.txt'],
  ['for a PDF', () => memoryFs({ 'open.txt': 'Open', 'secret.pdf': hostError('FS_PERMISSION_DENIED') }), 'secret.pdf'],
  ['with no filesystem service', () => null, 'secret.txt'],
])('a denial %s fails the whole call, and nothing goes to any model', async (_name, fs, file) => {
  const site = await startSite({ '/': pageSaying('Public.') })
  const host = await startPlugin({ services: { fs: fs() }, config: { fallback: true } })
  await expect(host.squeeze({ file })).rejects.toThrow(errorOf('ACCESS DENIED'))
  await expect(host.squeeze({ url: site.origin, files: ['open.txt', file] })).rejects.toThrow(errorOf('ACCESS DENIED'))
  expect(host.requests).toEqual([])
})

test('asks the filesystem on every call, so that a changed or newly denied file is never stale', async () => {
  const host = await startPlugin({ files: { 'a.txt': 'First' } })
  await host.squeeze({ file: 'a.txt' })
  host.files['a.txt'] = 'Other'
  await host.squeeze({ file: 'a.txt' })
  expect(host.requests[1].text).toContain('Other')
  host.files['a.txt'] = hostError('EPERM')
  await expect(host.squeeze({ file: 'a.txt' })).rejects.toThrow(errorOf('ACCESS DENIED'))
})

test('sizes each question on a remembered document by the part that it reads', async () => {
  const host = await startPlugin({ files: { 'a.txt': 'One\nTwo\nThree\n' } })
  const sizes = []
  for (const lines of [undefined, undefined, '3', '1', undefined])
    sizes.push(/source (\d+) chars/.exec((await host.squeeze({ file: 'a.txt', lines })).status)[1])
  expect(sizes).toEqual(['14', '14', '6', '4', '14'])
})

test("resolves a path as each line's own read tool does", async () => {
  for (const [workingDirectory, expected] of [
    [null, [`${homedir()}/a.txt`, { cwd: '/work' }]],
    [{ ensure: async () => '/moved' }, ['~/a.txt', { cwd: '/moved' }]],
  ]) {
    const fs = memoryFs({})
    const resolve = vi.spyOn(fs, 'resolve')
    const host = await startPlugin({ services: { fs, workingDirectory } })
    await expect(host.squeeze({ file: '~/a.txt' })).rejects.toThrow('does not exist')
    expect(resolve.mock.calls[0]).toMatchObject(expected)
  }
})

test('reads a file of 50 MiB, and refuses one byte more', async () => {
  const atLimit = Buffer.alloc(50 * MIB, 'line\n')
  atLimit.write('needle', 40 * MIB)
  const host = await startPlugin({ files: { 'at.log': atLimit, 'over.log': Buffer.alloc(50 * MIB + 1) } })
  await expect(host.squeeze({ file: 'over.log' })).rejects.toThrow(errorOf('TOO BIG', '50 MiB'))
  expect(host.workers).toEqual([])
  await host.squeeze({ file: 'at.log', find: 'needle' })
  expect(host.requests[0].text).toContain('[lines 8388605-8388613]')
})

test('refuses small files that inflate to gigabytes', async () => {
  const member = gzipSync(Buffer.alloc(16 * MIB, ' '))
  const site = await startSite({
    '/': respond(200, { 'content-encoding': 'gzip' }, Buffer.concat(Array(200).fill(member))),
  })
  const host = await startPlugin({ files: { 'bomb.docx': makeDocxBomb() } })
  await expect(host.squeeze({ url: site.origin })).rejects.toThrow(errorOf('TOO BIG', '25 MiB'))
  await expect(host.squeeze({ file: 'bomb.docx' })).rejects.toThrow(errorOf('TOO BIG'))
})

test('reads a PDF or a Word file the same from a file and from an address that mislabels it', async () => {
  for (const bytes of [await makePdf(['The tide turns at noon.']), makeDocx(['The tide turns at noon.'])]) {
    const site = await startSite({ '/get': respond(200, { 'content-type': 'application/octet-stream' }, bytes) })
    const host = await startPlugin({ files: { 'notes.txt': bytes } })
    await host.squeeze({ file: 'notes.txt' })
    await host.squeeze({ url: `${site.origin}/get` })
    const [fromFile, fromWeb] = host.requests.map(({ text }) => text.replace(/<\/?source-.*/g, ''))
    expect(fromFile).toContain('The tide turns at noon.')
    expect(fromWeb).toBe(fromFile)
  }
})

test.each([
  ['stalls', () => {}],
  [
    'drips',
    (response) => {
      const timer = setInterval(() => response.write('x'), 20)
      response.on('close', () => clearInterval(timer))
    },
  ],
])('gives up on a body that %s, and hangs up', async (_name, send) => {
  const site = await startSite({
    '/': (_request, response) => send(response.writeHead(200).flushHeaders() ?? response),
  })
  const host = await startPlugin({ config: { fetchTimeoutSeconds: 5 } })
  hasten(5, 1000)
  await expect(host.squeeze({ url: site.origin })).rejects.toThrow(errorOf('SOURCE PROBLEM', 'within 5 s'))
  await expect.poll(() => site.requests[0].socket.destroyed).toBe(true)
})

test('downloads four at a time, across calls', async () => {
  const waiting = []
  const site = await startSite({ '/': (_request, response) => waiting.push(() => response.end(pageSaying('Here.'))) })
  const host = await startPlugin()
  const calls = [0, 3].map((first) =>
    host.squeeze({ urls: [1, 2, 3].map((index) => `${site.origin}/?${first + index}`) }),
  )
  await expect.poll(() => waiting.length).toBe(4)
  waiting[0]()
  await expect.poll(() => waiting.length).toBe(5)
  for (const answer of waiting.slice(1)) answer()
  await expect.poll(() => waiting.length).toBe(6)
  waiting[5]()
  await Promise.all(calls)
})

test('with private addresses refused, denies a lone one and lists it in a batch', async () => {
  const site = await startSite({ '/': pageSaying('Private.') })
  const host = await startPlugin({ files: { 'a.txt': 'Apples' }, config: { privateAddresses: 'refuse' } })
  await expect(host.squeeze({ url: site.origin })).rejects.toThrow(errorOf('ACCESS DENIED', 'local network'))
  expect((await host.squeeze({ url: site.origin, file: 'a.txt' })).answer).toMatch(/^Left out:\n.*local network/)
  expect(site.requests).toEqual([])
})

test("leaves the host's global dispatcher alone", async () => {
  const site = await startSite({ '/': pageSaying('Here.') })
  const host = await startPlugin()
  await host.squeeze({ url: site.origin })
  expect(dispatchers().map((dispatcher, index) => dispatcher === DISPATCHERS_AT_START[index])).toEqual([true, true])
})

test('takes large files into memory a few at a time, across calls', async () => {
  const reading = []
  const fs = {
    ...memoryFs({}),
    stat: async () => ({ type: 'file', size: 40 * MIB }),
    readBytes: () => new Promise((resolve) => reading.push(() => resolve(Buffer.from('Text')))),
  }
  const host = await startPlugin({ services: { fs } })
  const calls = Array.from({ length: 8 }, (_, index) => host.squeeze({ file: `${index}.log` }))
  for (const count of [4, 8]) {
    await expect.poll(() => reading.length).toBe(count)
    for (const finish of reading) finish()
  }
  await Promise.all(calls)
})
