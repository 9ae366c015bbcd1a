import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { DocumentView } from '../../src/documents/view.ts'
import { convert, entriesOf, textOf } from '../support/convert.ts'

const HEAD = 'From: ann@example.org\nTo: bo@example.org\nSubject: Fees\nMIME-Version: 1.0\n'
const part = (type, body, more = '') => `Content-Type: ${type}\n${more}\n${body}`
const multi = (kind, ...parts) =>
  part(`multipart/${kind}; boundary=${kind}`, `${parts.map((one) => `--${kind}\n${one}\n`).join('')}--${kind}--\n`)
const file = (name, body) => part('text/plain', body, `Content-Disposition: attachment; filename="${name}"\n`)
const gbk = (text) => iconv.encode(text, 'gbk')

test('decodes GBK in encoded words, raw headers and the body, under any name and after a long header', async () => {
  const body = part(
    'text/plain; charset=gb2312',
    gbk('租金三千').toString('base64'),
    'Content-Transfer-Encoding: base64\n',
  )
  const header = `${'Received: by relay\n'.repeat(600)}From: 张三 <z@example.org>\nSubject: =?GBK?B?${gbk('通知').toString('base64')}?=\n`
  expect(await textOf(gbk(header + body), 'x.txt')).toBe('From: 张三 <z@example.org>\nSubject: 通知\n\n租金三千\n')
})

test.each([
  ['The fee is 58.', '<p>The fee is <b>58</b>.</p>', ['58']],
  ['See the other form.', '<footer>The fee is 58.</footer>', ['58', 'other form']],
  ['The fee is 58.\nPay by May.', '<p>The fee is 58.</p>', ['58', 'May']],
])('gives all of two forms once: %s', async (plain, html, facts) => {
  const text = await textOf(HEAD + multi('alternative', part('text/plain', plain), part('text/html', html)), 'a.eml')
  for (const fact of facts) expect(text.split(fact)).toHaveLength(2)
})

test('lists attachments under safe, unique names, and reads forwarded messages', async () => {
  const forwarded = part('message/rfc822', `Subject: Inner\n\nOld news`)
  const mail = HEAD + multi('mixed', file('../a.txt', 'one'), file('a.txt', 'two'), file('.env', 'KEY=1'), forwarded)
  const entries = await entriesOf(mail, 'a.eml')
  expect(entries.map(({ path, problem }) => problem?.why ?? path)).toEqual(['', 'secret', 'a.txt', '2/a.txt'])
  expect(entries[0].document.text).toContain('[attachment: 2/a.txt]')
  expect(entries[0].document.text).toContain('[forwarded message]\nSubject: Inner\n\nOld news')
  expect(entries[3].document.text.trim()).toBe('two')
})

test('says where a message is cut off', async () => {
  expect(await textOf(HEAD + multi('mixed', part('text/plain', 'Pay by May')).slice(0, -14), 'a.eml')).toContain(
    'cut off',
  )
})

test('a mailbox has a section for each message', async () => {
  const message = `From ann@example.org Mon Mar  2 09:00:00 2026\n${HEAD}\n>From here on\n\n`
  const { sections, text } = await convert(message + message, 'Inbox')
  expect(sections.map(({ title }) => title)).toEqual(['Fees', 'Fees'])
  expect(text).toContain('\nFrom here on')
})

test.each([
  'From: Ann\nTo: Bo\nRoom: 4\n\nA memo\n',
  'Date: Monday\nstarted\n',
  'Date: Mon, 2 Mar 2026\nMime-Version: 1.0\nContent-Type: text/html\nServer: x\n\n',
  `From ${'a'.repeat(40)} Mon Sep 17 00:00:00 2001\n${HEAD}\n+line\n`,
])('stays text: %s', async (text) => expect(await textOf(text, 'a.txt')).toBe(text))

test('MHTML is its page, with its charset and address, and keeps further pages', async () => {
  const page = part(
    'text/html; charset=gbk',
    '<p><a href="b">租金</a></p>',
    'Content-Location: https://example.org/a\n',
  )
  const saved = (...parts) => gbk(`MIME-Version: 1.0\n${multi('related', ...parts)}`)
  expect(await textOf(saved(page), 'a.doc', { links: true })).toBe('[租金](https://example.org/b)\n')
  const text = await textOf(
    saved(part('text/html', '<script>x()</script>'), page, part('text/html', '<p>Two')),
    'a.xls',
  )
  expect(text).toMatch(/租金.*Two/s)
})

test.each(['\r', '\r\n'])('reads the same with the line end %j', async (end) => {
  const mail = HEAD + multi('mixed', part('text/plain', 'Pay by May'))
  expect(await textOf(mail.replaceAll('\n', end), 'a.eml')).toBe(await textOf(mail, 'a.eml'))
})

test('says that the encoding is a guess for a saved page of several parts', async () => {
  const parts = multi('related', part('text/html', '<p>今天的渡轮因为大雾停航'), part('text/html', '<p>Two'))
  const [{ document }] = await entriesOf(gbk(`MIME-Version: 1.0\n${parts}`), 'a.mht')
  expect(document.guessedEncoding).toBe('gb18030')
})

test('each part of a saved page has its own base for links', async () => {
  const page = (site) =>
    part(
      'text/html',
      '<p><a href="b">Fares</a><table><tr><th>a<th>b<tr><td><a href="c">1</a><td>2</table>',
      `Content-Location: https://${site}.test/a\n`,
    )
  const { links } = await convert(`MIME-Version: 1.0\n${multi('related', page('one'), page('two'))}`, 'a.mht')
  expect(links.map(({ href }) => href.slice(8))).toEqual(['one.test/b', 'one.test/c', 'two.test/b', 'two.test/c'])
})

test('our notes are no words of the message, and its tables are known', async () => {
  const forms = multi('alternative', part('text/plain', 'Pay by May'), part('text/html', '<p>Hello'))
  const table = part('text/plain', '| a | b |\n|---|---|\n| 1 | 2 |')
  const forwarded = part('message/rfc822', `Subject: Inner\n${table}`)
  const document = await convert(HEAD + multi('mixed', forms, forwarded, file('a.txt', 'one')), 'a.eml')
  expect(new DocumentView(document).ownText).not.toMatch(/forwarded|attachment|plain form/)
  expect(document.tables.map(({ start, end }) => document.text.slice(start, end))).toEqual([
    '| a | b |\n|---|---|\n| 1 | 2 |\n',
  ])
})
