import { expect, test } from 'vitest'
import { flatten, plainText } from '../../src/documents/blocks.ts'
import { ClutterFilter } from '../../src/formats/html/clutter.ts'
import { CLUTTER_RULES } from '../../src/formats/html/clutter-rules.ts'
import { indexListsOf } from '../../src/formats/html/index-lists.ts'
import { pageBlocks } from '../../src/formats/html/page-blocks.ts'
import { parseHtml } from '../../src/formats/html/parse.ts'
import { surveyPage } from '../../src/formats/html/survey.ts'
import { textOf } from '../support/convert.ts'

const prose = (count) => 'Some plain words. '.repeat(count)
const links = (count, text = 'Probe') => `<ul>${`<li><a href="/x">${text}</a></li>`.repeat(count)}</ul>`
const TEXT = `<p>${prose(200)}</p>`
const before = (html) => `<body>${html}<h1>Title</h1>${TEXT}</body>`
const within = (html, text = TEXT) => `<body><div><h1>Title</h1>${text}${html}${text}</div></body>`
const inMain = (html) => `<body><main><h1>Title</h1>${TEXT}${html}</main></body>`

/** For each rule, a page whose probe that rule alone decides. */
const PAGES = {
  'main text or code': within('<nav><pre>Probe</pre></nav>'),
  'plea for scripts': within('<noscript>Probe</noscript>'),
  'unused template': within('<template>Probe</template>'),
  'text served without scripts': within(`<noscript role=navigation>${prose(20)}${links(20)}</noscript>`),
  'hidden label': within('<span hidden>Probe</span>'),
  'title, cell or picture': `<nav><h1>Probe</h1></nav>${TEXT}`,
  'sign-up form': within('<div class=newsletter>Probe <input></div>'),
  'cookie notice': within('<div id=consent>Probe cookies <button>OK</button></div>'),
  'links were asked for': within(`<nav>${links(3)}</nav>`),
  'price list': before(`<div>${links(3, 'Probe €4')}</div>`),
  'bill of fare': before('<div class="lunch-menu"><p>Probe 85</p><a href="/order">Order</a></div>'),
  'declared navigation': within('<nav>Probe</nav>'),
  'permalink or skip link': within('<a class=skip-link href=#a>Probe</a>'),
  'list with nothing chosen': within('<select><option>Probe</select>'),
  'running text': before(`<span>${'<a href=/x>Probe</a><br>'.repeat(3)}</span>`),
  'card or byline': inMain(`<div class=promo>${links(3)}</div>`.repeat(3)),
  'site header or footer': within('<footer><a href=/x>Probe</a></footer>'),
  index: `<div class=menu>${links(100)}</div><p>Few words</p>`,
  'long prose': within(`<div class=sidebar>Probe ${prose(45)}<a href=/x>${prose(90)}</a></div>`),
  'previous and next': inMain('<p>Next: <a rel=next href=/b>Probe</a></p>'),
  'stock control': inMain('<p><a href=/x>Read more »</a></p>'),
  'sharing buttons': inMain('<div class=share>Probe <a href=/x><img></a></div>'),
  'search or sorting form': inMain('<form class=sort-by>Probe <input></form>'),
  'headed teasers': inMain(`<div><h2>Most read</h2>${links(4)}</div>`),
  'named link block': within(`<div class=sidebar>${links(3)}</div>`),
  'site strip': before('<div class=topbar>Probe and welcome <a href=/x>Go</a></div>'),
  'named block with prose': `<main>${TEXT}</main><article>${prose(2)}<aside>Probe it${links(3, 'Page')}</aside></article>`,
  'links in the main text, or downloads': inMain(links(3)),
  'links after the text': `<h1>Title</h1>${TEXT}${links(5)}`,
  'links outside the main text': `<main>${TEXT}</main>${links(3)}`,
  'list that is the page': `<h1>Title</h1><nav>${[1, 2, 3].map((n) => `<a href="/${n}">Probe</a>`).join('')}</nav>`,
  'links before the title': before(links(3)),
}
/** The same, for the rules that only a long page has. */
const LONG_PAGES = {
  'footer or dialog after the content': `<h1>Title</h1>${TEXT}<footer>Probe ${prose(300)}</footer>`,
  'header with menus': `<header>Probe ${prose(200)}${links(8, 'Page')}</header><main><h1>Title</h1>${TEXT}</main>`,
  'picture label': inMain('<div><img alt="Probe smiling at a laptop in a bright office"></div>'),
  'site header or footer of a long page': before(`<header>Probe ${prose(9)}${links(8, 'Page')}</header>`),
  filters: inMain(`<div class=facets>${'<p><label><input type=checkbox>Probe</label></p>'.repeat(3)}</div>`),
  action: inMain('<p>Kettle</p><button>Add Probe to cart</button>'),
  copy: inMain(`<div class=desktop>${prose(5)}Pro be</div><div class=mobile>${prose(5)}Probe</div>`),
  'closed dialog': before('<dialog>Probe</dialog>'),
  'margin of links': inMain(`<aside>Probe and more ${links(3, 'Page')}</aside>`),
  teasers: inMain(`<div><h2>Similar products</h2>${links(3, 'Probe €4')}</div>`),
  'record of a poster': inMain('<p>Hello</p><div class=extras>Joined 2019, Probe. Posts: 41</div>'.repeat(3)),
  'contact form': inMain('<form>Probe <input type=email></form>'),
  'after the main text': `<main>${TEXT}</main><div>Probe ${prose(3)}<input></div>`,
  'notice about the browser': before('<div>Probe uses cookies. <button>Fine</button></div>'),
  'words in place of a player': inMain('<video>Probe</video>'),
  // Only the two together spell the probe.
  'twin label': inMain('<p><i aria-hidden=true>bePro</i>bePro</p>'),
  'language list': inMain(
    `<ul>${['de', 'fr', 'ja', 'ru'].map((code) => `<li><a hreflang=${code} href=/x>Probe</a></li>`).join('')}</ul>`,
  ),
  'row of networks to share on': inMain(`<div class=share>Probe ${prose(3)}${links(5, 'Page')}</div>`),
  'hidden message after the main text': `<main>${TEXT}</main><div hidden>Probe ${prose(6)}</div>`,
  'small print': `<main>${TEXT}</main><div>© Probe</div>`,
  biography: inMain(`<div class=author-bio>Probe ${prose(15)}</div>`),
  'reply form': inMain('<form>Probe<textarea></textarea></form>'),
  invitation: inMain('<div class=cta>Probe grows with you. <a href=/j>Join</a></div>'),
}

function render(html, rules = CLUTTER_RULES, keepsLinks = false, isLong = false) {
  const root = parseHtml(html)
  const survey = surveyPage(root)
  const filter = new ClutterFilter(survey, keepsLinks, rules, indexListsOf(root, survey), isLong)
  return plainText(flatten(pageBlocks(root, { filter })))
}

test.each(CLUTTER_RULES)('$verdict: $name', (rule) => {
  const others = CLUTTER_RULES.filter((each) => each !== rule)
  const html = PAGES[rule.name] ?? LONG_PAGES[rule.name]
  const shows = (rules) =>
    /Probe|Read more/.test(render(html, rules, rule.name === 'links were asked for', rule.name in LONG_PAGES))
  expect([shows(CLUTTER_RULES), shows(others)]).toEqual([rule.verdict === 'keep', rule.verdict !== 'keep'])
})

test.each([
  '<div class="lunch-menu"><p><a href="/soup">Probe soup of the day</a> 4.50</p><p><a href="/pie">Fisherman’s pie</a> 9.00</p></div>',
  '<div id="menu"><a href="/a">Probe with dumplings 129 Kč</a></div>',
  '<p>Press <a href="/in">Sign in</a>, then Probe.</p>',
  '<div class="share-price">Probe 412 <a href="/c">Chart</a></div>',
  '<label>Size <select><option>Small<option selected>Probe</select></label>',
  '<p>Probe 1 of 3 <a rel=next href=/b>Next page</a></p>',
  '<div role=tabpanel hidden>Probe</div>',
])('keeps %s', async (html) => {
  expect(await textOf(within(html, `<p>${prose(40)}</p>`), 'page.html')).toContain('Probe')
})
