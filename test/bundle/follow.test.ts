import { expect, test } from 'vitest'
import { errorOf, startPlugin, startSite } from '../support/fixtures.ts'
import { pageSaying, respond } from '../support/site.ts'

const list = (links) =>
  Object.entries(links)
    .map(([href, text]) => `<li><a href="${href}">${text}</a></li>`)
    .join('')
const index = (links) => `<!doctype html><title>Manual</title><h1>Manual</h1><nav><ul>${list(links)}</ul></nav>`
const pathsOf = (site) => site.requests.map(({ url }) => decodeURI(url))
const CHAPTERS = { 'a.html': 'Installing', 'b.html': 'Colours', 'retry.html': 'Failures', 'd.html': '超时设置' }
const MANUAL = {
  '/': index(CHAPTERS),
  ...Object.fromEntries(Object.keys(CHAPTERS).map((name) => [`/${name}`, pageSaying(`This is ${name}.`)])),
}

test('reads the links that match best by text or address, from a short index', async () => {
  const [host, site] = await Promise.all([startPlugin(), startSite(MANUAL)])
  const { status } = await host.squeeze({ url: site.origin, follow: '2', prompt: 'How do I retry?', search: ['超时'] })
  expect(pathsOf(site).sort()).toEqual(['/', '/d.html', '/retry.html', '/robots.txt'])
  expect(host.requests[0].text).toContain('This is retry.html.')
  expect(status).toMatch(/^squeeze: ok.*\nLINKS: read 2 of 4 linked pages; 2 beyond `follow`/)
  await expect(host.squeeze({ url: site.origin, follow: 1, find: 'zeppelin' })).rejects.toThrow(
    /read 1 of 4 linked pages; 3 beyond `follow`/,
  )
})

test('keeps the list of an index and suggests follow, but not for an article with a menu', async () => {
  const intro = `<p>${'This chapter tells how it is set up. '.repeat(7)}</p>`
  const long = Object.fromEntries(Array.from({ length: 9 }, (_, n) => [`s${n}.html`, `Section ${n} on some topic`]))
  const site = await startSite({
    '/chapter': `<!doctype html><nav>${list({ '/x': 'Shop', '/y': 'Blog', '/z': 'Jobs' })}</nav><h1>Setup</h1>${intro}<nav><ul>${list(long)}</ul></nav>`,
    '/article': `<!doctype html><h1>Setup</h1>${intro.repeat(5)}<nav><ul>${list(long)}</ul></nav>`,
  })
  const host = await startPlugin()
  expect((await host.squeeze({ url: new URL('/chapter', site.origin).href, follow: 0 })).status).toMatch(
    /\nLINKS: .*set `follow`/,
  )
  expect((await host.squeeze({ url: new URL('/article', site.origin).href, follow: null })).status).not.toContain(
    'LINKS',
  )
  const [chapter, article] = host.requests.map(({ text }) => text)
  expect(chapter).toContain('Section 8 on some topic')
  expect(chapter).not.toContain('Shop')
  expect(article).not.toContain('Section 8')
})

test('takes the next page first, again and again, each once and within maxUrls', async () => {
  const site = await startSite({
    '/1': `${pageSaying('One.')}<a href="/best">Retry delay</a><a rel="next" href="/2">2</a>`,
    '/2': `${pageSaying('Two.')}<a href="/other">Retry</a><a href="/3#top">下一页 »</a>`,
    '/3': '<!doctype html><p>Three.</p><a href="/1">Weiter</a>',
    '/best': pageSaying('Best.'),
  })
  const host = await startPlugin()
  const call = { url: new URL('/1', site.origin).href, follow: 9, prompt: 'Retry delay?' }
  expect((await host.squeeze(call)).status).toMatch(/^squeeze: ok.*\nLINKS: read 3 of 3 linked pages$/m)
  expect(pathsOf(site)).toEqual(['/1', '/robots.txt', '/2', '/3', '/best'])
  expect(host.requests[0].text).toContain('Three.')
  await host.configure({ maxUrls: 2 })
  expect((await host.squeeze(call)).status).toContain("read 1 of 3 linked pages; 2 beyond the user's limit")
})

test('keeps to the origin and to robots.txt, and a dead page costs only itself', async () => {
  const other = await startSite({ '/': pageSaying('Foreign words.'), '/never': pageSaying('Never.') })
  const site = await startSite({
    '/robots.txt': respond(200, { 'content-type': 'text/plain' }, 'User-agent: *\nDisallow: /private'),
    '/docs/': index({
      gone: 'Gone',
      away: 'Away',
      '/private/a': 'Private',
      good: 'Good',
      'good#more': 'More',
      'x.png': 'Picture',
      '/logout': 'Leave',
      [new URL('/never', other.origin).href]: 'Partner',
    }),
    '/docs/away': respond(302, { location: other.origin }),
    '/docs/good': pageSaying('Good words.'),
  })
  const door = await startSite({ '/': respond(302, { location: new URL('/docs/', site.origin).href }) })
  const host = await startPlugin()
  const { status, answer } = await host.squeeze({ url: door.origin, follow: 9 })
  expect(pathsOf(site).sort()).toEqual(['/docs/', '/docs/away', '/docs/gone', '/docs/good', '/robots.txt'])
  expect(pathsOf(other)).not.toContain('/never')
  expect(host.requests[0].text).toContain('Good words.')
  expect(host.requests[0].text).not.toContain('Foreign words.')
  expect(answer).toMatch(/^Left out:\n- .*gone.*404/)
  expect(status).toMatch(
    /^squeeze: ok.*\nLINKS: read 1 of 4 linked pages; 1 disallowed by robots.txt; 1 failed; 1 redirected to another site; 1 link to other sites/,
  )
})

test('a search is partial when a chosen page or robots.txt failed', async () => {
  const routes = { ...MANUAL, '/b.html': respond(503, {}) }
  const [host, site] = await Promise.all([startPlugin(), startSite(routes)])
  expect((await host.squeeze({ url: site.origin, follow: 4, find: 'This is' })).status).toMatch(
    /^squeeze: PARTIAL READ/,
  )
  routes['/robots.txt'] = respond(500, {})
  site.requests.length = 0
  expect((await host.squeeze({ url: site.origin, follow: 4 })).status).toContain(
    'LINKS: read 0 of 4 linked pages; 4 not followed, because robots.txt could not be fetched',
  )
  expect(pathsOf(site)).toEqual(['/', '/robots.txt'])
})

test('refuses a bad number, and follow with nothing to follow', async () => {
  const [host, site] = await Promise.all([startPlugin({ files: { 'a.txt': 'Text.' } }), startSite(MANUAL)])
  for (const follow of [-1, 1.5, 'many', true])
    await expect(host.squeeze({ url: site.origin, follow })).rejects.toThrow(errorOf('REQUEST PROBLEM', 'whole number'))
  await expect(host.squeeze({ file: 'a.txt', follow: 2 })).rejects.toThrow(errorOf('REQUEST PROBLEM', 'web address'))
  await expect(host.squeeze({ url: site.origin, follow: 2, lines: '1-5' })).rejects.toThrow(
    errorOf('REQUEST PROBLEM', 'left out beside'),
  )
  expect(site.requests).toEqual([])
})
