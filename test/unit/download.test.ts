import { createServer } from 'node:http'
import { connect } from 'node:net'
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync, zstdCompressSync } from 'node:zlib'
import { createProxy } from 'proxy'
import { describe, expect, onTestFinished, test } from 'vitest'
import { listenOnLoopback } from '../../scripts/dsh/loopback.ts'
import { download } from '../../src/sources/download.ts'
import { problemOf } from '../support/convert.ts'
import { startSite } from '../support/fixtures.ts'
import { logLines } from '../support/material.ts'
import { respond } from '../support/site.ts'

const redirect = (location, headers = {}) => respond(302, { location, ...headers })

const unframed =
  (finish) =>
  ({ socket }) =>
    socket.write('HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nSome text', () => finish(socket))

/** Names resolve as `names` says, but every connection goes to the loopback site, and is recorded. */
async function pretend(routes, names = {}, environment = {}) {
  const site = await startSite(routes)
  const connections = []
  const network = {
    environment,
    resolve: async (host) => names[host] ?? ['93.184.216.34'],
    connectorFor: (addresses) => (_options, callback) => {
      connections.push(addresses)
      const socket = connect(site.port, '127.0.0.1', () => callback(null, socket))
    },
  }
  const get = (url, refusePrivate = false) => download(url, refusePrivate, new AbortController().signal, network)
  return { ...site, connections, get, text: async (url) => String((await get(url)).bytes) }
}

test('follows relative, raw UTF-8 and cross-host redirects, with cookies kept to their host', async () => {
  const site = await pretend({
    '/a/start': redirect('./next/', { 'set-cookie': 'who=me; Path=/' }),
    '/a/next/': redirect(Buffer.from('http://other.test/über').toString('latin1')),
    '/über': 'Arrived',
  })
  expect(await site.get('http://one.test/a/start')).toMatchObject({ baseUrl: 'http://other.test/%C3%BCber' })
  expect(site.requests.map(({ headers }) => headers.cookie)).toEqual([undefined, 'who=me', undefined])
})

test('holds a meta refresh to the address rules of a redirect', async () => {
  const page = '<meta http-equiv="refresh" content="0;url=http://inner.test/secret">'
  const site = await pretend(
    { '/': respond(200, { 'content-type': 'text/html' }, page) },
    { 'inner.test': ['10.0.0.7'] },
  )
  expect(await problemOf(site.get('http://one.test/'))).toMatchObject({ code: 'address-refused' })
  expect(site.connections).toHaveLength(1)
})

test('passes a redirect that sets a cookie and points at itself, afresh in each download', async () => {
  const gate = (request, response) =>
    request.headers.cookie ? response.end('In') : redirect('/', { 'set-cookie': 'a=1' })(request, response)
  const site = await pretend({ '/': gate })
  expect([await site.text('http://one.test/'), await site.text('http://one.test/')]).toEqual(['In', 'In'])
  expect(site.requests).toHaveLength(4)
})

test.each([
  ['a loop', redirect('/'), 'redirect-loop'],
  ['a malformed Location', redirect('http://[oops'), 'bad-redirect'],
  ['a Location that is not the web', redirect('file:///notes.txt'), 'bad-redirect'],
  ['no Location', respond(302, {}), 'bad-redirect'],
  ['a server error', respond(500, {}, 'A convincing body'), 'http-status'],
  [
    'a body cut short',
    (_request, response) => response.writeHead(200, { 'content-length': 99 }).write('half', () => response.destroy()),
    'unreachable',
  ],
  [
    'a declared size over the limit',
    (_request, response) => response.writeHead(200, { 'content-length': 2 ** 30 }).flushHeaders(),
    'download-too-big',
  ],
  ['headers over the limit', respond(200, { big: 'x'.repeat(257 * 1024) }), 'unreachable'],
])('names %s', async (_name, route, code) => {
  expect(await problemOf((await pretend({ '/': route })).get('http://one.test/'))).toMatchObject({ code })
})

test('takes 255 KB of headers, and 25 MiB once decompressed but no more', async () => {
  const gzipped = (length) => respond(200, { 'content-encoding': 'gzip' }, gzipSync(Buffer.alloc(length)))
  const site = await pretend({
    '/headers': respond(200, { big: 'x'.repeat(255 * 1024), 'content-encoding': 'br' }, brotliCompressSync('Body')),
    '/at': gzipped(25 * 2 ** 20),
    '/over': gzipped(25 * 2 ** 20 + 1),
  })
  expect(await site.text('http://one.test/headers')).toBe('Body')
  expect((await site.get('http://one.test/at')).bytes.length).toBe(25 * 2 ** 20)
  expect(await problemOf(site.get('http://one.test/over'))).toMatchObject({ code: 'download-too-big' })
})

describe('a part never passes as the whole', () => {
  const text = logLines(400_000).join('\n')
  const sent = (coding, bytes) => respond(200, { 'content-encoding': coding, 'content-length': bytes.length }, bytes)

  test.each([
    ['gzip', gzipSync],
    ['X-GZip', gzipSync],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
    ['br', brotliCompressSync],
    ['gzip, br', (plain) => brotliCompressSync(gzipSync(plain))],
  ])('%s', async (coding, compress) => {
    const bytes = compress(text)
    const site = await pretend({ '/': sent(coding, bytes), '/half': sent(coding, bytes.subarray(0, bytes.length / 2)) })
    expect((await site.text('http://one.test/')) === text).toBe(true)
    expect(await problemOf(site.get('http://one.test/half'))).toEqual({
      code: 'unreachable',
      detail: expect.stringContaining('cut short'),
    })
  })

  test('zstd is neither asked for nor trusted', async () => {
    const site = await pretend({ '/': sent('zstd', zstdCompressSync(text).subarray(0, -100)) })
    expect(await problemOf(site.get('https://one.test/'))).toMatchObject({ detail: expect.stringContaining('zstd') })
    expect(site.requests[0].headers['accept-encoding']).not.toContain('zstd')
  })

  test('a body with no length that ends by a reset', async () => {
    const site = await pretend({
      '/': unframed((socket) => socket.end()),
      '/reset': unframed((socket) => setTimeout(() => socket.resetAndDestroy(), 50)),
      '/at-once': unframed((socket) => socket.resetAndDestroy()),
    })
    expect(await site.text('http://one.test/')).toBe('Some text')
    for (const path of ['reset', 'at-once'])
      expect(await problemOf(site.get(`http://one.test/${path}`))).toMatchObject({ code: 'unreachable' })
  })

  test.each([
    ['bytes 0-3/100', false],
    ['bytes 96-99/100', false],
    ['bytes 0-3/*', false],
    ['bytes 0-3/4', true],
    ['items 0-9/50', true],
  ])('a 200 with Content-Range: %s', async (range, isWhole) => {
    const site = await pretend({ '/': respond(200, { 'content-range': range }, 'Text') })
    expect(await site.text('http://one.test/').catch(({ problem }) => problem.code)).toBe(
      isWhole ? 'Text' : 'unreachable',
    )
  })
})

test("asks for Markdown first, and for a GitHub file from GitHub's raw host", async () => {
  const site = await pretend({ '/o/r/main/src/a.ts': 'Code' })
  expect(await site.text('https://github.com/o/r/blob/main/src/a.ts?plain=1')).toBe('Code')
  expect(site.requests[0].headers).toMatchObject({
    host: 'raw.githubusercontent.com',
    accept: expect.stringMatching(/^text\/markdown,/),
  })
})

describe('address rules', () => {
  test.each([
    ['169.254.169.254', false, 'metadata'],
    ['::ffff:169.254.169.254', false, 'metadata'],
    ['64:ff9b::a9fe:a9fe', false, 'metadata'],
    ['fe80::1', false, 'metadata'],
    ['fd00:ec2::254', false, 'metadata'],
    ['100.100.100.200', false, 'metadata'],
    ...['127.0.0.1', '0.0.0.0', '10.1.2.3', '172.16.0.1', '192.168.1.1', '100.64.0.1', '::1', 'fd12::1'].map(
      (address) => [address, true, 'private'],
    ),
  ])('refuses a name that resolves to %s, without connecting', async (address, refusePrivate, rule) => {
    const site = await pretend({}, { 'one.test': [address] })
    expect(await problemOf(site.get('http://one.test/', refusePrivate))).toMatchObject({
      code: 'address-refused',
      rule,
    })
    expect(site.connections).toEqual([])
  })

  test('connects only to the addresses that it admitted, and takes fake-IP ones as public', async () => {
    const names = {
      'mixed.test': ['169.254.1.1', '10.0.0.1', '93.184.216.34'],
      'fake.test': ['198.18.1.10', 'fdfe:dcba:9876::10'],
    }
    const site = await pretend({ '/': 'Here' }, names)
    await site.get('http://mixed.test/')
    await site.get('http://fake.test/', true)
    expect(site.connections).toEqual([['93.184.216.34'], names['fake.test']])
  })

  test('refuses a redirect from a public address to a private one, but not between private ones', async () => {
    const site = await pretend(
      { '/': redirect('http://inner.test/end'), '/end': 'Here' },
      { 'inner.test': ['10.0.0.5'] },
    )
    expect(await problemOf(site.get('http://one.test/'))).toMatchObject({ rule: 'public-to-private' })
    expect(site.connections).toHaveLength(1)
    expect(await site.text('http://inner.test/')).toBe('Here')
  })
})

describe('through a real proxy', () => {
  /** Whatever is asked of it, the proxy reaches only the loopback site. */
  async function behindProxy(routes, variablesFor) {
    const environment = {}
    const site = await pretend(routes, {}, environment)
    const asked = []
    const server = createServer((request) => {
      asked.push(request.url)
      request.url = site.origin + new URL(request.url).pathname
    })
    server.on('connect', (request) => {
      asked.push(`CONNECT ${request.url}`)
      request.url = `127.0.0.1:${site.port}`
    })
    const proxy = await listenOnLoopback(createProxy(server))
    onTestFinished(() => proxy.close())
    Object.assign(environment, variablesFor(proxy.origin))
    return { ...site, asked }
  }

  test('sends http through it, large headers included, except where NO_PROXY says', async () => {
    const site = await behindProxy({ '/': respond(200, { big: 'x'.repeat(12_000) }, 'Here') }, (origin) => ({
      HTTP_PROXY: origin,
      NO_PROXY: 'a.test, .direct.test',
    }))
    expect([await site.text('http://one.test/'), await site.text('http://www.direct.test/')]).toEqual(['Here', 'Here'])
    expect(site.asked).toEqual(['http://one.test/'])
    expect(site.connections).toHaveLength(1)
  })

  test('takes a compressed body through it whole, or not at all', async () => {
    const gzipped = (bytes) => respond(200, { 'content-encoding': 'gzip' }, bytes)
    const routes = { '/': gzipped(gzipSync('Here')), '/cut': gzipped(gzipSync('Here').subarray(0, -4)) }
    const site = await behindProxy(routes, (origin) => ({ HTTP_PROXY: origin }))
    expect(await site.text('http://one.test/')).toBe('Here')
    expect(await problemOf(site.get('http://one.test/cut'))).toMatchObject({ code: 'unreachable' })
  })

  test('tunnels https through HTTPS_PROXY', async () => {
    const site = await behindProxy({}, (origin) => ({ HTTPS_PROXY: origin }))
    const firstBytes = new Promise((resolve) =>
      site.server.on('clientError', (error, socket) => resolve(socket.destroy() && error.rawPacket)),
    )
    expect(await problemOf(site.get('https://one.test/'))).toMatchObject({ code: 'unreachable' })
    expect(site.asked).toEqual(['CONNECT one.test:443'])
    // The site speaks no TLS, but it got the handshake that names the host.
    expect((await firstBytes).includes('one.test')).toBe(true)
  })

  test('still applies the rules to literal addresses and localhost', async () => {
    const site = await behindProxy({ '/': redirect('http://localhost/') }, (origin) => ({ http_proxy: origin }))
    expect(await problemOf(site.get('http://one.test/'))).toMatchObject({ rule: 'public-to-private' })
    expect(site.asked).toEqual(['http://one.test/'])
    expect(site.connections).toEqual([])
  })
})
