import { expect, test } from 'vitest'
import { packDocument, unpackText } from '../../src/documents/document.ts'
import { takeExcerpt } from '../../src/documents/excerpt.ts'
import { sift } from '../../src/loading/sift.ts'
import { reachCutText } from '../../src/reading/reach.ts'
import { convert, textOf } from '../support/convert.ts'

const prose = (count) => `<p>${'Some plain words. '.repeat(count)}</p>`
const links = (count) => `<ul>${'<li><a href="/x">Elsewhere</a></li>'.repeat(count)}</ul>`
const page = (inside, after = '') => `<body><main><h1>Title</h1>${prose(100)}${inside}</main>${after}</body>`
const FOOTER = '<footer><p>Телефон: <span>555</span> 0142</p><p>Plain harbour office</p></footer>'

test.each([
  '<p>Press <img alt="Probe, the round key with a long name"> twice.</p>',
  '<div><img alt="Probe: 4 out of 5 stars"><p>Probe stars out of 5</p></div>',
  '<div><img alt="Bar chart of Probe landings, highest in the spring"></div>',
  '<table><tr><td>Ferry<td><img alt="Probe, which sails on every day of the week"></table>',
  '<ul><li><span>Lentil soup</span><img alt="Probe"></li></ul>',
  '<div><a href="/p"><img alt="Probe kettle with whistle and enamel lid"></a></div>',
  '<div><button>Probe sold out</button></div>',
  '<div><button>Show more Probe results</button></div>',
  '<div role=dialog><table><tr><td>Probe<td>96 cm</table></div>',
  '<aside><p>Probe opens at nine</p></aside>',
  `<article><p>A post</p><footer>Probe, yesterday</footer></article>`,
  `<div class=filters>${'<div><img alt=""><a href="/p">Probe filter</a></div>'.repeat(3)}</div>`,
])('a long page keeps %s', async (html) => {
  expect(await textOf(page(html), 'page.html')).toContain('Probe')
})

test('comments stay, in a block that is named as a footer', async () => {
  const after = `<div class=post-footer>${links(3)}<div class=comment>Probe ${prose(50)}</div></div>`
  expect(await textOf(page('', after), 'page.html')).toContain('Probe')
})

test('the page links of a teaser are not taken for those of the page', async () => {
  const pager = '<p class=page-nav><a href="/t?page=1">1</a> <a href="/t?page=2">2</a></p>'
  expect(await textOf(page(`<div><h2>Similar threads</h2>${links(20)}${pager}</div>`), 'page.html')).not.toContain(
    'other pages',
  )
  expect(await textOf(page(`<nav>${pager}</nav>`), 'page.html')).toContain('[the list has other pages: 1 2]')
})

test('a whole text that a page has twice is read once, and a paragraph twice', async () => {
  const copies = async (html) => (await textOf(page(html.repeat(2)), 'page.html')).split('Probe').length - 1
  expect(await copies(`<div>Probe${prose(150)}</div>`)).toBe(1)
  expect(await copies(`<div>Probe${prose(20)}</div>`)).toBe(2)
})

test('a short page keeps its footer and its labels', async () => {
  const text = await textOf(`<h1>Inn</h1>${prose(40)}<div><img alt="Our logo"></div>${FOOTER}`, 'page.html')
  expect(text).toMatch(/Our logo.*555 0142/s)
})

test('a link whose picture label is cut keeps it as its name', async () => {
  const document = await convert(page('<div><a href="/p"><img alt="Kettle photo"></a></div>'), 'page.html')
  expect(document.text).not.toContain('Kettle')
  expect(document.links).toMatchObject([{ href: '/p', text: 'Kettle photo' }])
})

test.each(['', '<script>//<![CDATA[\n//]]></script>'])('an unclosed CDATA section hides nothing', async (end) => {
  expect(await textOf(`<p>One</p><![CDATA[ two <p>Three</p>${end}`, 'page.html')).toBe('One\n\ntwo\n\nThree\n')
})

test.each([
  [{ find: 'телефон: 555' }, undefined, true],
  [{ find: ['words', '0142'] }, undefined, true],
  [{ find: 'words' }, undefined, false],
  [{ find: '0142', lines: [{ first: 1, last: 2 }] }, undefined, false],
  [{}, ['harbour office'], true],
  [{}, ['plain'], false],
  [{}, undefined, false],
])('with %j and the search %j, what was cut is read: %s', async (filter, search, isRead) => {
  const document = packDocument(await convert(page('', FOOTER), 'page.html'))
  const content = unpackText(document.utf8)
  expect(content).not.toContain('0142')
  const [widened] = reachCutText({ sources: [{ document, filter }], search })
  const text = widened ? unpackText(widened.utf8) : ''
  expect(text.startsWith(content) && text.includes('Телефон: 555 0142')).toBe(isRead)
})

test.each([{ find: '0142' }, { search: ['harbour'] }])(
  'in a folder, %j keeps a page that matches in what was cut',
  async (sought) => {
    const document = packDocument(await convert(page('', FOOTER), 'page.html'))
    expect(sift({ sought, files: [{ label: 'a', document }] })[0]).toHaveProperty('terms')
  },
)

test('an exact read finds a line that was cut, and can ask for it by its number', async () => {
  const document = packDocument(await convert(page('', FOOTER), 'page.html'))
  const read = (filter) => takeExcerpt({ document, filter, outline: false, maxRows: 99, maxBytes: 9999 }).rows
  const row = read({ find: '0142' }).find((each) => each.includes('0142'))
  const line = Number.parseInt(row, 10)
  expect(read({ lines: [{ first: line, last: line }] })).toEqual([row])
  expect(read({}).join()).not.toContain('0142')
})

test('a credential in what was cut is masked like any other', async () => {
  const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`
  const { cutText } = await convert(page('', `<footer>Key ${token}</footer>`), 'page.html', { isNamed: false })
  expect(cutText).toContain('Key')
  expect(cutText).not.toContain(token)
})
