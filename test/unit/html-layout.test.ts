import { expect, test } from 'vitest'
import { entriesOf, textOf } from '../support/convert.ts'

const render = async (html) => (await textOf(html, 'page.html')).trim()
const PROSE = `<p>${'The ferry leaves from the north quay. '.repeat(20)}</p>`
const spans = (...texts) => texts.map((text) => `<span>${text}</span>`).join('')
const divs = (...texts) => texts.map((text) => `<div>${text}</div>`).join('')

test.each([
  [`<div style="display:flex">${spans('Adults', 12, 40)}</div>`, 'Adults 12 40'],
  [`<style>.a[data-v]{display:grid}</style><p class=a data-v>${spans('大人', '子供')}</p>`, '大人 子供'],
  [`<style>@media (min-width:40em){p span{display:block}}</style><p>${spans('in', 'out')}</p>`, 'in out'],
  ['<p class="md:flex gap-2">12<b>40</b>7</p>', '12 40 7'],
  [`<p class=stats>${spans(12, 40)}</p>`, '12 40'],
  [`<p>${spans('١٢', '٤٠')}</p>`, '١٢ ٤٠'],
  [`<p class=flex>${spans('$', 12, '.50')}</p>`, '$12.50'],
  ['<p><span class=whole>12<span>.</span></span><span class=part>50</span></p>', '12.50'],
  [`<p>${spans(12, '.50')} ${spans('Har', 'bour')}</p>`, '12.50 Harbour'],
  [`<p class=flex>${spans(...'Quay')}</p>`, 'Quay'],
  [`<p>In ${spans(20, 24)} it rained</p>`, 'In 2024 it rained'],
  ['<p class=flex><span>10</span><sup>3</sup></p>', '10^3'],
  [`<p class=flex>${spans('5 €', 12, '3.', 7)}</p>`, '5 € 12 3. 7'],
  [`<p>${spans('Ann', 12, 40, '7 kg')}</p>`, 'Ann 12 40 7 kg'],
])('spaces %s', async (html, text) => expect(await render(html)).toBe(text))

const FEES = [
  ['Quay', 'May', 'June'],
  ['East', '', 40],
  ['West', 55, ''],
]
const rows = (attributes, cells) => FEES.map((row) => `<div ${attributes}>${cells(...row)}</div>`).join('')
const cells = (...texts) => texts.map((text) => `<span role=cell>${text}</span>`).join('')

test.each([
  ['roles', `<div role=table><div role=rowgroup>${rows('role=row', cells)}</div></div>`],
  ['display', `<style>.r{display:table-row}</style><div>${rows('class=r', spans)}</div>`],
  [
    'a grid',
    `<div style="display:grid;grid-template-columns:2fr repeat(2,minmax(0,1fr))">${spans(...FEES.flat())}</div>`,
  ],
  ['utility classes', `<div class="grid grid-cols-3">${divs(...FEES.flat())}</div>`],
  ['like rows', `<div>${rows('', divs)}</div>`],
  ['list items', `<ul>${FEES.map((row) => `<li class=flex>${spans(...row)}</li>`).join('')}</ul>`],
  ['a head and a body', divs(divs(divs(...FEES[0]), divs(divs(...FEES[1]), divs(...FEES[2]))))],
])('reads a table drawn by %s as a real one', async (_name, html) => {
  const real = `<table>${FEES.map((row, index) => `<tr>${row.map((text) => (index ? `<td>${text}` : `<th>${text}`)).join('')}`).join('')}</table>`
  expect(await render(`${PROSE}${html}<p>End</p>`)).toBe(await render(`${PROSE}${real}<p>End</p>`))
})

test.each([
  `<div class="grid grid-cols-2">${divs('Fuel', 'Water', 'Power', 'Showers')}</div>`,
  `<div>${`<div class=flex>${spans('$', 12, '.50')}</div>`.repeat(3)}</div>`,
  `<div>${'<div><h3>Berth</h3><p>Sheltered</p><p>40</p></div>'.repeat(3)}</div>`,
  `<div><div class=by>${divs('Ann', 'Crew', 'May 4')}</div><div class=post>${divs('One', 'Two', 'Three')}</div><div class=likes>${divs('', '', '1 like')}</div></div>`,
])('sees no table in %s', async (html) => expect(await render(html)).not.toContain('|'))

test('puts streamed parts in the place of their fallbacks', async () => {
  const html = `<p>Free: <!--$?--><template id="B:0"></template><!--$-->Wait<!--/$-->Loading<!--/$--> tonight</p>
    <p><!--$?--><template id="B:1"></template>Never sent<!--/$--></p>
    <div hidden id="S:1">17 of <template id="P:2"></template></div><div hidden id="S:2">240</div>
    <script>$RS("S:2","P:2");$RC("B:0","S:1")</script>`
  expect(await render(html)).toBe('Free: 17 of 240 tonight\n\nNever sent')
})

test('fills slots, through nested hosts, and shows a fallback only where nothing is given', async () => {
  const html = `<x-fee><template shadowrootmode=open><x-row><template shadowrootmode=open>Fee <slot name=v>?</slot></template>
    <slot name=fee slot=v>0</slot></x-row>, <slot name=unit>a night</slot></template><b slot=fee>40</b><b slot=none>9</b></x-fee>`
  expect(await render(html)).toBe('Fee 40, a night')
})

const link = (text, href = `/list/${text}`) => `<a href="${href}">${text}</a>`
test.each([
  [`<nav><b>1</b>${link(2)}${link(3)}${link('Next')}</nav>`, '1 2 3 Next'],
  [`<nav class=pagination><button>4</button><button>5</button></nav>`, '4 5'],
  [`<nav>${link('下一页', '?page=2')}</nav>`, '下一页'],
  [`<nav>${link(2023)}${link(2024)}</nav>`, undefined],
  [`<nav>${link('Next', 'chapter-2.html')}</nav>`, undefined],
])('says whether a list goes on after %s', async (html, words) => {
  expect(/other pages: (.*)\]/.exec(await render(`<main>${PROSE}${html}</main>`))?.[1]).toBe(words)
})

const shell = (type, data) => `<div id=__next></div><script type="application/${type}">${JSON.stringify(data)}</script>`
test.each([
  ['json', { props: { pageProps: { fee: 40 } }, page: '/' }],
  ['ld+json', { '@type': 'Product', name: 'Berth', offers: { price: 40 } }],
])('reads a shell with little %s', async (type, data) => expect(await render(shell(type, data))).toContain(': 40'))

test.each([
  ['json', { props: { pageProps: {} }, page: '/' }],
  ['ld+json', { '@type': 'WebSite', name: 'The harbour', url: 'https://example.com' }],
])('refuses a shell whose %s is only about its site', async (type, data) => {
  expect((await entriesOf(shell(type, data), 'page.html'))[0].problem.code).toBe('needs-scripts')
})
