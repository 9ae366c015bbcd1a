import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { decodeSource } from '../../src/formats/decode.ts'
import { convert, problemOf } from '../support/convert.ts'

const ENGLISH = '2026-01-02 12:00:01 INFO request served in 12 ms\n'
const CHINESE = '今天的渡轮因为大雾停航，乘客可以在码头的售票处办理退票。\n'
const RUSSIAN = 'Сегодня паром отменён из-за густого тумана.\n'
const wide = (text, addBOM = false) => iconv.encode(text, 'utf-16le', { addBOM })
const joined = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)))

test.each([
  ['a.log', `${ENGLISH}José paid\n`, ENGLISH],
  ['a.log', CHINESE, CHINESE],
  ['a.srt', '1\n00:00:01,000 --> 00:00:02,000\nJosé ', ' paid\n'],
  ['a.html', '<p>José ', ' paid</p>'],
  ['a.ipynb', '{"cells":[{"cell_type":"markdown","source":"José ', '"}],"metadata":{},"nbformat":4}'],
])('a broken byte in %s costs that byte alone, and is counted, case %#', async (name, before, after) => {
  const { text, undecoded } = await convert(joined(before, [0xff], after), name)
  expect(text).toContain(before === CHINESE ? CHINESE : 'José')
  expect([text.split('\ufffd').length - 1, undecoded]).toEqual([1, 1])
})

test.each(['UTF-16LE', 'UTF-16BE'].flatMap((encoding) => [ENGLISH, CHINESE, RUSSIAN].map((line) => [encoding, line])))(
  'reads %s with no mark, case %#',
  async (encoding, line) => {
    const document = await convert(iconv.encode(line.repeat(20), encoding), 'a.log')
    expect(document).toMatchObject({ text: line.repeat(20), guessedEncoding: encoding })
    expect(document.undecoded).toBeUndefined()
  },
)

test.each([
  ['windows-1252', 'José García,Málaga'],
  ['windows-1250', 'Paweł Wałęsa,Łódź'],
  ['gbk', '张三,北京'],
  ['big5', '陳大文,台北'],
  ['shift_jis', '山田太郎,東京'],
  ['euc-kr', '김민수,서울'],
  ['koi8-r', 'Иван Петров,Москва'],
])('reads a CSV with one late row in %s', async (encoding, row) => {
  const { text } = await convert(
    iconv.encode(`name,city\n${'John Smith,Leeds\n'.repeat(500)}${row}\n`, encoding),
    'a.csv',
  )
  expect(text.slice(-row.length - 1)).toBe(`${row}\n`)
})

test.each([
  ['UTF-8, then UTF-16', joined(ENGLISH.repeat(20), wide(ENGLISH.repeat(20)))],
  ['UTF-8, then UTF-16 far down', joined(ENGLISH.repeat(500), wide(ENGLISH.repeat(500)))],
  ['UTF-8, then UTF-16 with Chinese', joined(ENGLISH.repeat(20), wide((ENGLISH + CHINESE).repeat(20)))],
  ['UTF-16, then UTF-8', joined(wide(ENGLISH.repeat(20), true), ENGLISH.repeat(20))],
  ['UTF-16 with no mark, then UTF-8', joined(wide(ENGLISH.repeat(100)), ENGLISH.repeat(100))],
])('reads half of a log in %s, and counts the other half', async (_name, bytes) => {
  const { text, undecoded } = await convert(bytes, 'a.log')
  expect(text).toContain(ENGLISH)
  expect(undecoded).toBe(1)
})

test.each([
  ['a replacement character that was written', Buffer.from('The sign \ufffd stands for a lost byte.\n')],
  ['names that NUL separates', Buffer.from('./a.txt\0./b.txt\0./c.txt\0./d.txt\0./e.txt\0')],
  ['a ruled line in UTF-16', wide(`${'═'.repeat(60)}\n${CHINESE}`, true)],
])('does not count %s', async (_name, bytes) => {
  expect((await convert(bytes, 'a.txt')).undecoded).toBeUndefined()
})

test.each([
  ['a UTF-16 string amid padding', joined([1, 2, 3, 4], Buffer.alloc(200), wide('Product version'), Buffer.alloc(200))],
  ['16-bit numbers', Buffer.from(Uint16Array.from({ length: 2000 }, (_, n) => 1 + (n % 30)).buffer)],
])('refuses %s as binary', async (_name, bytes) => {
  expect(await problemOf(convert(bytes, 'a.dat'))).toMatchObject({ code: 'binary' })
})

test('reads a GBK log that was cut off within a character', async () => {
  const document = await convert(iconv.encode(CHINESE.repeat(20), 'gbk').subarray(0, -2), 'a.log')
  expect(document).toMatchObject({ text: expect.stringContaining(CHINESE), undecoded: 1 })
})

test.each(['item,price\nTea,£4\n', 'Name,Paid (£)\nJosé,"£1,204.50"\n'])('keeps the pound signs of %j', (text) => {
  expect(decodeSource({ bytes: Buffer.from(text, 'latin1') }, 'text').text).toBe(text)
})
