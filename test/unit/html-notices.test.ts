import { expect, test } from 'vitest'
import { convert } from '../support/convert.ts'

const story = `<h1>Title</h1><p>${'Some plain words. '.repeat(75)}</p>`
const inMain = (html) => `<main>${story}${html}</main>`
const afterMain = (html) => `<main>${story}</main>${html}`
const links = (count) => '<a href="/x">Elsewhere</a> '.repeat(count)
const languages = (codes, href = '/x') =>
  `<ul>${codes.map((code) => `<li><a hreflang=${code} href=${href}>Probe ${code}</a></li>`).join('')}</ul>`
const LIFE = 'Probe has written about ferries and harbours for many years. '.repeat(4)
const read = (html) => convert(html, 'page.html')

test.each([
  ['a cookie notice', afterMain, '<div>Probe uses cookies. <button>Fine</button></div>'],
  ['a browser notice', afterMain, '<div>Probe: please <a href=/b>upgrade your browser</a></div>'],
  ['the words in a player', inMain, '<video>Probe cannot play this</video>'],
  ['small print', afterMain, '<div>Probe 版权所有</div>'],
  ['a biography', inMain, `<div class=author-bio>${LIFE}</div>`],
  ['a reply form', inMain, '<form>Probe your answer<textarea></textarea></form>'],
  ['an invitation', inMain, '<div class=cta>Probe grows with you. <a href=/j>Join</a></div>'],
  ['an urging button', inMain, '<div><a class=btn href=/t>Start your Probe trial</a></div>'],
  ['a list of languages', inMain, languages(['de', 'fr', 'ja', 'ru'])],
  ['a row of networks', inMain, `<div class=share>Pass this Probe on to your friends and family ${links(5)}</div>`],
  ['a hidden message', afterMain, `<div hidden>${'Probe opens in a new window. '.repeat(4)}</div>`],
  ['similar things', inMain, `<div><h2>Similar seminars</h2>Probe ${links(3)}</div>`],
])('%s is cut, and stays within reach', async (_name, place, html) => {
  const { text, cutText } = await read(place(html))
  expect(text).not.toContain('Probe')
  expect(cutText).toContain('Probe')
})

test.each([
  ['a text about cookies', inMain, '<div>Probe uses cookies. <button>Fine</button></div>'],
  ['a transcript in a player', inMain, `<video>${LIFE}${LIFE}</video>`],
  ['a credited picture', afterMain, '<div><img alt="">Probe at dawn © Ana</div>'],
  ['a byline', inMain, '<div class=author-box>By Probe</div>'],
  ['a list of authors', inMain, `<div class=author-card>${LIFE}</div>`.repeat(2)],
  ['an order form', inMain, '<form>Probe engraving, €5<textarea></textarea></form>'],
  ['an invitation with a date', inMain, '<div class=cta>Probe closes on 5 May. <a href=/j>Join</a></div>'],
  ['a plain link', inMain, '<div><a href=/t>Start your Probe server</a></div>'],
  ['links in one language', inMain, languages(['en', 'en', 'en', 'en'])],
  ['downloads by language', inMain, languages(['de', 'fr', 'ja', 'ru'], '/manual.pdf')],
  ['a share price', inMain, `<div class=share>Probe 412 ${links(5)}</div>`],
  ['a folded answer', inMain, `<div hidden>${'Probe sails on Sundays too. '.repeat(4)}</div>`],
  ['a lone short reply', (html) => `<div>${story}</div>${html}`, `<div>Turn the Probe left. ${links(3)}</div>`],
])('%s stays', async (_name, place, html) => {
  expect((await read(place(html))).text).toContain('Probe')
})

test.each([
  ['<p><span class="md:hidden">Новинка</span><span class="hidden md:block">Новинка</span></p>', 1],
  ['<h2><a aria-hidden=true href=/n>Новинка</a>Новинка</h2>', 1],
  ['<p><span>Новинка</span> <span>Новинка</span></p>', 2],
  ['<p><span>Kettle</span> <span>Новинка</span> <span class=mobile>Новинка</span></p>', 2],
  [`<ul>${'<li><img width=800 alt=Новинка></li>'.repeat(3)}<li>Kettle</li></ul>`, 1],
  [`<ul>${'<li><img width=24 alt=Новинка></li>'.repeat(3)}<li>Kettle</li></ul>`, 3],
])('%s gives its label %i times', async (html, count) => {
  expect((await read(inMain(html))).text.split('Новинка')).toHaveLength(count + 1)
})

const INTRO = `<h1>Форум</h1><p>${'Welcome to the board of the ferry club. '.repeat(7)}</p>`
const POST = 'Паром отходит в девять утра, а зимой только по субботам. '.repeat(6).trim()
const withData = (shown, data) =>
  read(`${INTRO}${shown}<script type="application/json">${JSON.stringify(data)}</script>`)

test('a thread that is only in a script is read, with its authors and short replies', async () => {
  const posts = [
    { author: 'Ana', body: POST },
    { author: 'Bo', body: 'Спасибо' },
  ]
  const { text, hiddenContent } = await withData('', { theme: 'Probe', posts })
  for (const part of ['Welcome', 'Ana', POST, 'Спасибо']) expect(text).toContain(part)
  expect(text).not.toContain('Probe')
  expect(hiddenContent).toBe('data')
})

test.each([
  ['is shown too', `<p>${POST}</p>`, { articleBody: `<b>${POST}</b>` }],
  ['is the wording of controls', '', { i18n: { text: POST } }],
  ['is less than the page shows', '', { text: POST.slice(0, 100) }],
])('a text in a script that %s is left there', async (_name, shown, data) => {
  const { text, hiddenContent } = await withData(shown, data)
  expect(text).not.toContain('for its scripts')
  expect(hiddenContent).toBeUndefined()
})
