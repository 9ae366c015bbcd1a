import { expect, test } from 'vitest'
import { startPlugin, startSite } from '../support/fixtures.ts'
import { respond } from '../support/site.ts'

const STORY = 'The ferry to Hiddensee leaves Stralsund at 09:15 and takes 150 minutes. '.repeat(3).trim()
const FOOTER = `<div class="legal-footer"><p>${'Prices include tax, and our terms of carriage apply to all. '.repeat(7)}</p></div>`
const html = (markup, headers) => respond(200, { 'content-type': 'text/html; charset=utf-8', ...headers }, markup)
const shell = (scripts) =>
  `<title>Ferries</title><div id="root">Loading…</div>${FOOTER}<script src="a.js"></script>${scripts}`
const article = (extra) => `${extra}<title>Ferries</title><main><p>${STORY}</p><p>${STORY}</p></main>`
const refresh = (content) => `<META HTTP-EQUIV="Refresh" CONTENT="${content}">`
const json = JSON.stringify
const trip = { fare: '$12', story: STORY }
const push = (piece) => `<script>self.__next_f.push(${json([1, piece])})</script>`

async function read(routes) {
  const site = await startSite(routes)
  const host = await startPlugin()
  const { status, answer } = await host.squeeze({ url: `${site.origin}/a` })
  return { status, text: host.requests[0]?.text ?? answer, origin: site.origin }
}

test.each(['0; URL=/港', "3;url='港'", '0,港'])('follows the refresh %s, with its cookie', async (content) => {
  const { text, status } = await read({
    '/a': html(`${refresh(content)}<p>Moved</p>`, { 'set-cookie': 'seen=1' }),
    '/港': (request, response) => html(article(`<p>${request.headers.cookie}</p>`))(request, response),
  })
  expect(text).toContain('seen=1')
  expect(status).toMatch(/^squeeze: ok/)
})

test.each([
  refresh('600; url=/b'),
  refresh('0'),
  refresh('0; url=/a#top'),
  refresh('0; url=file:///b'),
  `<noscript>${refresh('0; url=/b')}</noscript>`,
  `<!-- ${refresh('0; url=/b')} -->`,
])('stays on a page with %s', async (markup) => {
  expect((await read({ '/a': html(article(markup)) })).text).toContain(STORY)
})

test('gives up on pages that refresh to one another', async () => {
  const routes = { '/a': html(refresh('0;url=/b')), '/b': html(refresh('0;url=/a')) }
  await expect(read(routes)).rejects.toThrow(/redirect/)
})

test.each(
  Object.entries({
    'JSON-LD': `<script type="application/ld+json">${json({ '@context': 'noise', ...trip })}</script>`,
    Next: `<script id="__NEXT_DATA__" type="application/json">${json({ props: { trip }, buildId: 'noise' })}</script>`,
    "Next's app router":
      push('1:I[7,["noise"],""]\n2:T3,港3:["$","$L1",null,{"className":"noise","fare":"$$12","next":"$4",') +
      push(`"children":["$","p",null,{"id":"noise","children":${json(STORY)}}]}]\n`),
    Nuxt: `<script id="__NUXT_DATA__" type="application/json">${json([['Reactive', 1], { fare: 2, story: 3, self: 0 }, '$12', STORY])}</script>`,
    SvelteKit: `<script type="application/json" data-sveltekit-fetched>${json({ body: json(trip) })}</script>`,
    Redux: `<script>window.__INITIAL_STATE__ = ${json({ ...trip, brace: '"}', main: '/noise.js' })};start()</script>`,
    Remix: `<script>window.__remixContext=JSON.parse(${json(json({ ...trip, story: `<p>${STORY}</p>` }))})</script>`,
  }),
)('reads the data of a shell made with %s, and says so', async (_name, scripts) => {
  const { text, status } = await read({ '/a': html(shell(scripts)) })
  expect(text).toContain('fare: $12')
  expect(text).toContain(STORY)
  expect(text).not.toMatch(/noise|<p>|\$4/)
  expect(status).toMatch(/\nWARNING: .*the data in its scripts was read/)
})

test('an article does not grow by its data, nor pass for a bot check by speaking of one', async () => {
  const data = `<script type="application/ld+json">${json(trip)}</script><iframe src="/advert"></iframe>`
  const { text, status } = await read({ '/a': html(article(`${data}<p>Are you a robot? ${STORY.repeat(3)}</p>`)) })
  expect(text).not.toMatch(/fare|advert/)
  expect(status).toMatch(/^squeeze: ok[^\n]*$/)
})

test.each([
  ['a shell', shell('')],
  ['a check for bots', `<title>Just a moment...</title><p>${'We need to review your connection. '.repeat(12)}</p>`],
  ['a check for bots', '<p>请完成安全验证</p>'],
])('never says ok of %s', async (seems, markup) => {
  const { status } = await read({ '/a': html(markup) })
  expect(status).not.toMatch(/^squeeze: ok/)
  expect(status).toMatch(new RegExp(`WARNING: the page seems to be ${seems}.*browser tool`))
})

test.each(['<frameset><frame src="menu.htm"><frame src="/b"></frameset>', '<h1>Times</h1><iframe src="b"></iframe>'])(
  'gives the addresses in %s',
  async (markup) => {
    const { text, status, origin } = await read({ '/a': html(markup) })
    expect(text).toContain(`[frame](${origin}/b)`)
    expect(status).toContain('keeps its content in frames')
  },
)
