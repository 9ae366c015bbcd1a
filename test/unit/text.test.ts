import { stripVTControlCharacters } from 'node:util'
import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { select } from '../../src/documents/selection.ts'
import { DocumentView } from '../../src/documents/view.ts'
import { renderExcerpt } from '../../src/tools/wording/excerpt.ts'
import { leftOutLine } from '../../src/tools/wording/source-errors.ts'
import { convert, problemOf, textOf } from '../support/convert.ts'

const CHINESE = '今天的渡轮因为大雾停航，乘客可以在码头的售票处办理退票，也可以改乘明天上午的班次。\n'
const JAPANESE = '本日のフェリーは濃霧のため欠航となりました。お客様は港の窓口で払い戻しを受けることができます。\n'
const FRENCH = 'Le café coûte 3 € près de la gare, et “la crème brûlée” est déjà épuisée à midi.\r\n'

test.each([
  ['utf-8', CHINESE, true],
  ['utf-16le', CHINESE, true],
  ['utf-16be', FRENCH, true],
  ['gbk', CHINESE, false],
  ['shift_jis', JAPANESE, false],
  ['windows-1252', FRENCH, false],
  ['utf-8', `${'plain log line\n'.repeat(80_000)}naïve`, false],
  ['gbk', '1,张三,100', false],
  ['gbk', 'plain log line\n'.repeat(20_000) + CHINESE, false],
  ['windows-1252', 'plain log line\n'.repeat(20_000) + FRENCH, false],
  ['big5', '今天的渡輪因為大霧停航，乘客可以在碼頭辦理退票。', false],
  ['euc-jp', JAPANESE, false],
  ['euc-kr', '오늘 여객선은 짙은 안개로 인해 결항되었습니다.', false],
  ['windows-874', 'วันนี้เรือข้ามฟากงดให้บริการเนื่องจากหมอกลงจัด', false],
  ['windows-1251', 'Сегодня паром отменён из-за густого тумана.', false],
  ['iso-8859-2', 'Dzisiejszy prom został odwołany z powodu gęstej mgły, proszę śledzić ogłoszenia.', false],
])('decodes %s, case %#', async (encoding, text, addBOM) => {
  expect((await textOf(iconv.encode(text, encoding, { addBOM }), 'a.txt')) === text).toBe(true)
})

test.each([
  ['only in the header', '<p>', 'text/html; charset=GBK'],
  ['only in a late meta', `<!doctype html><!--${' '.repeat(5000)}--><meta charset="gb2312"><p>`, 'text/html'],
  ['nowhere', '<p>', 'text/html'],
])('finds a charset given %s', async (_name, opening, contentType) => {
  expect(await textOf(iconv.encode(opening + CHINESE, 'gbk'), '/', { contentType })).toBe(CHINESE)
})

test.each([
  ['App.vue', '<template><p>Hi</p></template>', undefined, 'text'],
  ['App.jsx', '<div>Hi</div>', undefined, 'text'],
  ['feed.xml', '<?xml version="1.0"?><p>Hi</p>', undefined, 'text'],
  ['notes.md', 'A PDF begins with %PDF-1.7 and <b>more</b>', undefined, 'text'],
  ['build.log', '\x1b[31mred\x1b[0m\0\n', undefined, 'text'],
  ['/api', '{"html": "<p>Hi</p>"}', 'text/html', 'text'],
  ['PAGE.HTM', '<p>Hi</p>', undefined, 'HTML'],
  ['saved', '\n<!DOCTYPE html><p>Hi</p>', undefined, 'HTML'],
  ['/index.php', '<p>Hi</p>', 'text/html', 'HTML'],
])('knows what %s is', async (name, content, contentType, format) => {
  expect(await convert(content, name, { contentType })).toMatchObject({
    format,
    text: format === 'text' ? stripVTControlCharacters(content) : 'Hi\n',
  })
})

test('treats Markdown sent for a page as a page, and a Markdown file as text', async () => {
  const markdown = 'See [the docs](../x) and `a[0](b)`.\n```\n[keep](this)\n```\n'
  const options = { contentType: 'text/markdown', baseUrl: 'https://example.com/a/b/' }
  expect(await textOf(markdown, '/a/b/', options)).toBe(markdown.replace('[the docs](../x)', 'the docs'))
  expect(await textOf(markdown, '/a/b/', { ...options, links: true })).toBe(
    markdown.replace('../x', 'https://example.com/a/x'),
  )
  expect(await textOf(markdown, '/a/README.md', options)).toBe(markdown)
})

test.each([
  ['a.csv', 'id,2023,2024\n', '1,"two,\nlines",3\n'],
  ['A.CSV', 'sep=;\r\nStock list;;\r\n;;\r\nid;name;count\r\n', '1;a;2,5\r\n'],
  ['a.txt', 'id\tname\r', '1\ta\r'],
  ['names.csv', '\n编号,"姓\n名"\n', '1,张三\n'],
  ['wide.txt', `${Array.from({ length: 40 }, (_, n) => `"c${n}"`)}\n`, `${Array(40).fill('"a, b"')}\n`],
  ['min.json', '', JSON.stringify(Array.from({ length: 10 }, (_, id) => ({ id, name: `user${id}` })))],
  ['a.jsonl', '', '{"id":1,"name":"a"}\n'],
  ['b.log', '', 'INFO | server | started\n'],
  ['a.log', '', '12:00:01,5 INFO started\n'],
])("finds the header of %s's table", async (name, header, row) => {
  const document = await convert(header + row.repeat(20), name)
  expect(document.text.slice(0, document.tables[0]?.header.end ?? 0)).toBe(header)
})

test.each([
  ['valid UTF-8', Buffer.from(CHINESE), undefined, false],
  ['a byte order mark', iconv.encode(CHINESE, 'utf-16le', { addBOM: true }), undefined, false],
  ['a header', iconv.encode(CHINESE, 'gbk'), 'text/plain; charset=gbk', false],
  ['a meta tag', iconv.encode(`<meta charset=gbk><p>${CHINESE}`, 'gbk'), 'text/html', false],
  ['an undeclared page', iconv.encode(`<p>${CHINESE}`, 'gbk'), 'text/html', true],
  ['GBK after much ASCII', iconv.encode('plain log line\n'.repeat(20_000) + CHINESE, 'gbk'), undefined, true],
  ['a broken byte', Buffer.concat([Buffer.from([0xff]), Buffer.from(CHINESE)]), undefined, true],
])('says whether the encoding is a guess for %s', async (_name, bytes, contentType, isGuess) => {
  expect('guessedEncoding' in (await convert(bytes, 'a', { contentType }))).toBe(isGuess)
})

test('names a guessed encoding in an exact read, and where find has no match', async () => {
  const document = await convert(iconv.encode(CHINESE, 'gbk'), 'a.txt')
  const problem = await problemOf(Promise.resolve().then(() => select(new DocumentView(document), { find: 'x' }, 0)))
  expect(leftOutLine({ label: 'a.txt', problem })).toContain('when read as gb18030')
  const asked = { source: { kind: 'file', path: 'a.txt' } }
  expect(renderExcerpt(asked, document, { rows: [], lineCount: 1 })).toContain('encoding guessed: gb18030')
})

test('a broken byte deep in a UTF-8 log costs that byte alone', async () => {
  const log = `12:00 INFO ${CHINESE}`.repeat(200)
  const { text } = await convert(Buffer.concat([Buffer.from(log), Buffer.from([0xff]), Buffer.from(log)]), 'a.log')
  expect(text === `${log}\ufffd${log}`).toBe(true)
})
