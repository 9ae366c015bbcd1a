import { DomHandler } from 'domhandler'
import { Parser } from 'htmlparser2'
import { expect, test } from 'vitest'
import { rowsOf } from '../../src/documents/cells.ts'
import { render } from '../../src/documents/render.ts'
import { fragmentBlocks } from '../../src/formats/html/fragment.ts'
import { convert, textOf } from '../support/convert.ts'

const PROSE = `<p>${'Some plain words. '.repeat(15)}</p>`
const page = (html, options) => convert(html, 'page.html', options)
const slices = (text, spans) => spans.map(({ start, end }) => text.slice(start, end))

test('lists every link, also those that the text leaves out', async () => {
  const { text, links, baseHref } =
    await page(`<base href="/docs/"><link rel=stylesheet href=s.css><link rel=next href=2>
    <nav><a href=home>Start <b>here</b></a><a href=#top>Top</a><a rel="nofollow NEXT" href=on>On</a></nav>${PROSE}
    <p>See <a href=fares>the fares</a><sup><a href=note>1</a></sup> <a href=cart aria-label=Basket></a>
    <pre><a href=api>call()</a></pre><table><tr><td>a<td><a href=cell>b</a></table>`)
  expect(text).not.toMatch(/Start|fares\]/)
  expect(baseHref).toBe('/docs/')
  expect(Object.fromEntries(links.map(({ href, text }) => [href, text]))).toEqual({
    2: '',
    home: 'Start here',
    on: 'On',
    fares: 'the fares',
    note: '1',
    cart: 'Basket',
    api: 'call()',
    cell: 'b',
  })
  expect(links.filter(({ isNext }) => isNext).map(({ href }) => href)).toEqual(['2', 'on'])
  const offsets = links.map(({ offset }) => offset)
  expect(offsets).toEqual(offsets.toSorted((a, b) => a - b))
})

test('knows a link to the next page that the text shows', async () => {
  const { links } = await page(`${PROSE}<p>Page 1 of 3 <a rel=next href=2>Onward</a>`)
  expect(links.find(({ isNext }) => isNext)).toMatchObject({ href: '2', text: 'Onward' })
})

test.each([
  ['<a href=/a><p>New<h3>Ferries</h3><p>Today</p></a>', 'New\n\n### [Ferries](/a)\n\nToday\n'],
  ['<a href=/a><img alt=Boat><div>Ferries</div><div>Today</div></a>', '[image: Boat]\n[Ferries](/a)\nToday\n'],
])('gives the address of a card once: %s', async (html, text) => {
  expect(await textOf(html, 'page.html', { links: true })).toBe(text)
})

test('marks our own words, and none of the page’s', async () => {
  const { text, marks } = await page(`<title>Fares</title><main><img alt="A boat"><input type=checkbox checked>
    <select><option>S<option selected>M</select><b role=tab>Go</b><p role=tabpanel>x</p>
    <table><tr><td><i class="bi bi-lock"></i><td><i class="fa fa-check"></i></table></main>`)
  expect(slices(text, marks).join('')).toBe('Title: [image: ][chosen: ][not chosen: ][tab: ][icon: ]')
})

test.each([
  ['<thead><tr><td>a<td>b<tr><td>c<td>d</thead><tr><td>1<td>2', '| a | b |\n|---|---|\n| c | d |\n'],
  ['<tr><th>a<th>b<tr><td><th>d<tr><th>1<td>2', '| a | b |\n|---|---|\n| | d |\n'],
  ['<tr><th>a<th>b<tr><th colspan=2>Group<tr><td>1<td>2', '| a | b |\n|---|---|\n'],
])('ends the header where the markup does: %s', async (rows, header) => {
  const { text, tables } = await page(`<table>${rows}</table>`)
  expect(slices(text, [tables[0].header])).toEqual([header])
})

test('keeps cells under their headers past stray text', async () => {
  const document = await page('<table><tr><th>港<th>价<tr><td rowspan=2>a | b<td>1<br>2</tr>stray<tr><td>3</table>')
  expect(Array.from(rowsOf(document, document.tables[0]), ({ cells }) => cells.map(({ text }) => text))).toEqual([
    ['港', '价'],
    ['a | b', '1\n2'],
    ['a | b', '3'],
  ])
})

test('takes nothing in a fragment for clutter', () => {
  const blocks = fragmentBlocks(`<nav><a href=/a>Start</a></nav>${PROSE}`)
  expect(render({ format: 'mail', blocks }, { links: true }).text).toMatch(/^\[Start\]\(\/a\)\n\nSome/)
})

// parse.ts bounds a page's depth through these members, which the libraries do not document.
test('htmlparser2 asks whether a tag is void after its hooks, and domhandler keeps a stack of open tags', () => {
  const handler = new DomHandler()
  const calls = []
  class Watched extends Parser {
    onopentagname(start, end) {
      calls.push(`open at depth ${handler.tagStack.length - 1}`)
      super.onopentagname(start, end)
    }
    onclosetag(start, end) {
      calls.push(`close at depth ${handler.tagStack.length - 1}`)
      super.onclosetag(start, end)
    }
    isVoidElement(name) {
      calls.push(name)
      return name === 'b'
    }
  }
  new Watched(handler).end('<p><b>x</b></p>')
  expect(calls.join(', ')).toBe(
    'open at depth 0, p, p, open at depth 1, b, b, close at depth 1, b, close at depth 1, p',
  )
  expect(handler.root.firstChild.children.map(({ name, data }) => name ?? data)).toEqual(['b', 'x'])
})
