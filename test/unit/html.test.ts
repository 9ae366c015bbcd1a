import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { render as renderContents } from '../../src/documents/render.ts'
import { convertHtml } from '../../src/formats/html/convert-html.ts'
import { problemOf, textOf } from '../support/convert.ts'
import { proseLines } from '../support/material.ts'

const render = async (html, options) => (await textOf(html, 'page.html', options)).trimEnd()
const ARTICLE = `<h1>The story</h1>${proseLines(1500)
  .map((line) => `<p>${line}</p>`)
  .join('')}`
const linkList = (...names) => `<ul>${names.map((name) => `<li><a href="/${name}">${name}</a></li>`).join('')}</ul>`

test.each([
  [
    'title and headings',
    '<title> A  page </title><h2>Part</h2><p>One<br>two</p><p>Three',
    'Title: A page\n\n## Part\n\nOne\ntwo\n\nThree',
  ],
  ['lists', '<ol start=3><li>a<ul><li>b<li><p>c</ul><li value=9>d</ol>', '3. a\n  - b\n  - c\n9. d'],
  ['code', '<ul><li>Run:<pre>\nif x:\n\t<b>y</b>  = 1\n    z</pre></ul>', '- Run:\n```\nif x:\n\ty  = 1\n    z\n```'],
  ['code in blocks', '<pre><div>a</div><div>  b</div></pre>', '```\na\n  b\n```'],
  [
    'powers',
    '10<sup>6</sup> m<sup>-2</sup> 2<sup>n+1</sup> H<sub>2</sub>O 1<sup>st</sup> x<sup>[3]</sup>',
    '10^6 m^-2 2^(n+1) H₂O 1st x[3]',
  ],
  ['images', '<p>See <img alt="a red boat"><img src=x alt="">here', 'See [image: a red boat] here'],
  ['words split by markup', '<p>un<b>believ</b>able <span>20</span><span>19</span> a_b*c', 'unbelievable 2019 a_b*c'],
  ['neighbours', '<span class=price>19</span><span class=cents>99</span><div>a</div><div>b</div>', '19 99\na\nb'],
  ['struck text', '<del>$20</del> $15', '~~$20~~ $15'],
  ['quotations', '<blockquote><p>Said</p></blockquote>', '> Said'],
  ['formulas', '<math><semantics><mi>x</mi><annotation>x^2</annotation></semantics></math>', 'x^2'],
  [
    'what is never shown',
    '<style>p{}</style><script>a<b</script><!-- c --><p>Some text<span hidden>key</span>',
    'Some text',
  ],
  [
    'merged cells',
    '<table><tr><th rowspan=2>Town<th colspan=2>Year<tr><th>1<th>2</tr><tr><td>A|B<td><td>x<br>y</table>',
    '| Town | Year | Year |\n|---|---|---|\n| Town | 1 | 2 |\n| A\\|B | | x<br>y |',
  ],
  ['a span in the last column', '<table><tr><td>a<td rowspan=0>z<tr><td>b</table>', '| a | z |\n|---|---|\n| b | z |'],
  ['cells left open', '<table><tr><td><b>1<td><b>2<tr><td><b>3<td>4</table>', '| 1 | 2 |\n|---|---|\n| 3 | 4 |'],
  [
    'a table used for layout',
    '<table><tr><td>Side<td><table><tr><td>1<td>2</table></table>',
    'Side\n\n| 1 | 2 |\n|---|---|',
  ],
])('writes %s', async (_name, html, text) => {
  expect(await render(html)).toBe(text)
})

test('keeps link addresses only when asked, and makes them absolute', async () => {
  const html =
    '<a href="../x?a=1&amp;b">One</a> <a href="#top">Two</a> <a href="javascript:x()">Three</a><a href="/empty"></a>'
  const baseUrl = 'https://example.com/a/b/c'
  expect(await render(html, { baseUrl })).toBe('One Two Three')
  expect(await render(html, { baseUrl, links: true })).toBe('[One](https://example.com/a/x?a=1&b) Two Three')
  expect(await render(`<base href="/other/y/">${html}`, { baseUrl, links: true })).toContain(
    'https://example.com/other/x',
  )
})

test('drops navigation and notices, and keeps whatever may be content', async () => {
  const html = `<body><nav>${linkList('Home', 'Shop')}</nav><div class="cookie-bar">We use cookies. <button>Accept</button></div>
    <main>${ARTICLE}<div class="menu"><p>Soup, 4 crowns</p></div>${linkList('Further', 'Reading', 'Here')}
    <div hidden><p>The second tab.</p></div><aside>A warning in the margin.</aside>
    <section id="cookies"><p>${'How a cookie is sent. '.repeat(30)}<a href="/x">More</a></p></section></main>
    <div class="comment"><p>A reader's reply.</p></div><footer>${linkList('Privacy', 'Terms')}</footer></body>`
  const text = await render(html)
  expect(text).not.toMatch(/Home|We use cookies|Privacy/)
  for (const kept of ['Soup', 'Further', 'second tab', 'margin', 'How a cookie', 'reply']) expect(text).toContain(kept)
  expect(await render(html, { links: true })).toContain('[Shop](/Shop)')
})

test.each([
  ['an index that is all links', `<div class="menu">${linkList(...proseLines(900))}</div>`],
  [
    'cards and bylines that are named like furniture',
    `<main><h1>News</h1><p>${'Some prose. '.repeat(90)}</p>${proseLines(900)
      .map((line) => `<div class="promo"><a href="/a"><p>New</p><h3>${line}</h3><p>Today</p></a></div>`)
      .join('')}</main>`,
  ],
  ['a page wrapped in a nav that was never closed', `<nav><a href="/">Home</a>${ARTICLE}`],
  ['a forum that serves its posts in noscript', `<noscript>${ARTICLE}</noscript><script></script>`],
  ['a page after an icon that was never closed', `<svg><path d="M0">${ARTICLE}`],
])('loses nothing of %s', async (_name, html) => {
  const text = await render(html)
  for (const line of proseLines(900)) expect(text).toContain(line)
})

const problemIn = (html) => problemOf(render(html))

test('refuses spans that would multiply the text', async () => {
  const cells = `<td rowspan=60000 colspan=1000>${'wide '.repeat(50)}`.repeat(50)
  expect(await problemIn(`<table><tr>${cells}${'<tr><td>x'.repeat(5000)}</table>`)).toEqual({
    code: 'table-too-sparse',
  })
  expect(await render('<table><tr><td rowspan=60000>a<td>b<tr><td>c</table>')).toBe('| a | b |\n|---|---|\n| a | c |')
})

const cellsOf = async (html) =>
  (await render(`<table>${html}</table>`))
    .split('\n')
    .filter((line) => !line.startsWith('|-'))
    .map((line) =>
      line
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    )

test('keeps every row in its columns beside long row spans', async () => {
  const rows = await cellsOf(`<tr>${`<td rowspan=150>${'long '.repeat(24)}`.repeat(2)}<td>x${'<tr><td>x'.repeat(149)}`)
  expect(rows.map((row) => row.indexOf('x'))).toEqual(Array(150).fill(2))
  expect(rows.flat()).not.toContain('')
})

test('keeps a heading above its value after a wide column span', async () => {
  const [header, row] = await cellsOf(`<tr><th colspan=300>Wide<th>Last<tr>${'<td>1'.repeat(300)}<td>9`)
  expect([header.indexOf('Last'), row.indexOf('9')]).toEqual([300, 300])
})

test.each([[['7', '7', '7']], [['', '', '7']], [['', '7', '']]])('keeps the leading row %j', async (first) => {
  expect(await cellsOf(`<tr><td>${first.join('<td>')}<tr><td>1<td>2<td>3`)).toEqual([first, ['1', '2', '3']])
})

test.each(['<!--', '<a ', '<script>'])('survives 500 KB of unclosed %s', async (opening) => {
  expect(await render(`<p>Before</p>${opening.repeat(500_000 / opening.length)}`)).toBe('Before')
})

test.each(['<div>', '<ul><li>', '<table><tr><td>', '<blockquote>x'])('limits the nesting of %s', async (opening) => {
  expect(await render(`${opening.repeat(300)}Deep`)).toMatch(/Deep$/)
  expect(await problemIn(opening.repeat(100_000))).toEqual({ code: 'nested-too-deep', limit: 1000 })
})

test('reads all that follows 50,000 styling tags left open', async () => {
  const table = '<table><tr><td><font>a</font><td>10<sup>6</sup></table>'
  expect(await render('<font>x</span>'.repeat(50_000) + table)).toBe(`${'x'.repeat(50_000)}\n\n| a | 10^6 |\n|---|---|`)
})

test('keeps every word of any soup of content tags, in order', async () => {
  const tag = fc.constantFrom(
    ...'div p span b li ul ol table tr td th tbody h2 pre blockquote sup a dl dd br code'.split(' '),
  )
  const token = fc.oneof(
    tag.map((name) => `<${name}>`),
    tag.map((name) => `</${name}>`),
    fc.constant('word'),
  )
  await fc.assert(
    fc.property(fc.array(token, { maxLength: 60, size: 'max' }), (tokens) => {
      const html = tokens.map((each, index) => (each === 'word' ? ` w${index}w ` : each)).join('')
      const words = (text) => text.match(/w\d+w/g) ?? []
      // As in a browser, text that strays between a table's cells comes before their row.
      const order = html.includes('<table>') ? (list) => list.toSorted() : (list) => list
      expect(order(words(renderContents(convertHtml(html, { links: false }), { links: false }).text))).toEqual(
        order(words(html)),
      )
    }),
    { seed: 4, numRuns: 2000 },
  )
})

test('keeps the tables and powers of HTML that a page carries as data', async () => {
  const body = `<p>${'word '.repeat(40)}10<sup>6</sup></p><table><tr><th>a<th>b<tr><td>1<td>2</table>`
  const text = await textOf(
    `<div id=root></div><script type="application/json">${JSON.stringify({ body })}</script>`,
    'a.html',
  )
  expect(text).toContain('10^6')
  expect(text).toContain('| 1 | 2 |')
})
