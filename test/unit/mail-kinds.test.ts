import { Constructed, Integer, ObjectIdentifier, OctetString, Sequence, Set as SetOf } from 'asn1js'
import CFB from 'cfb'
import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { convert, entriesOf, problemOf, textOf } from '../support/convert.ts'

const HEAD = 'From: ann@example.org\nSubject: Fees\nMIME-Version: 1.0\n'
const SHOWN = 'From: ann@example.org\nSubject: Fees\n\n'
const part = (type, bytes) =>
  `Content-Type: ${type}\nContent-Transfer-Encoding: base64\n\n${Buffer.from(bytes).toString('base64')}\n`
const multi = (kind, ...parts) =>
  `Content-Type: multipart/${kind}; boundary=b\n\n${parts.map((one) => `--b\n${one}\n`).join('')}--b--\n`
const JIS = Buffer.from('\x1b$BF|K\\8l\x1b(B 58')
const RUSSIAN = 'Оплата за причал должна поступить до конца месяца, иначе договор будет расторгнут.'

test.each([
  ['ks_c_5601-1987', 'cp949', '똠방각하 햏 요금'],
  ['cp949', 'cp949', '똠방각하 햏 요금'],
  ['unicode-1-1-utf-7', 'utf7', 'Gebühr 420 €'],
  ['gb2312', 'gbk', '通知'],
  ['gb2312', 'utf8', '租金三千元整'],
  ['iso-8859-1', 'utf8', 'Gebühr 420 €'],
  ['iso-8859-1', 'latin1', 'Größe à côté'],
  ['iso-8859-1', 'cp1251', RUSSIAN],
  ['utf-8', 'cp1251', RUSSIAN],
  ['us-ascii', 'cp1251', RUSSIAN],
])('reads what is declared %s and written in %s', async (declared, real, text) => {
  const bytes = iconv.encode(text, real)
  const word = (piece) => `=?${declared}?B?${piece.toString('base64')}?=`
  const header = `Subject: ${word(bytes.subarray(0, 3))}\n ${word(bytes.subarray(3))}\n`
  const document = await convert(header + part(`text/plain; charset=${declared}`, bytes), 'a.eml')
  expect(document.text).toBe(`Subject: ${text}\n\n${text}\n`)
  expect(Boolean(document.guessedEncoding)).toBe(real === 'cp1251')
})

test('reads ISO-2022-JP that nothing declares, and a Korean file name', async () => {
  const name = `=?euc-kr?B?${iconv.encode('똠.txt', 'cp949').toString('base64')}?=`
  const mail = HEAD + multi('mixed', part('text/plain', JIS), part(`text/plain; name="${name}"`, JIS))
  const [message, attachment] = await entriesOf(mail, 'a.eml')
  expect(message.document.text).toContain('日本語 58')
  expect([attachment.path, attachment.document.text.trim()]).toEqual(['똠.txt', '日本語 58'])
})

test('reads an .emlx without its frame, and names an attachment that is stored elsewhere', async () => {
  const absent = 'Content-Type: application/pdf; name=a.pdf\nX-Apple-Content-Length: 900\n\n'
  const framed = (mail) => `${mail.length}   \n${mail}<?xml version="1.0"?>\n<plist><dict/></plist>\n`
  expect(await textOf(framed(`${HEAD}\nPay 58\n`), '1.emlx')).toBe(`${SHOWN}Pay 58\n`)
  expect(await textOf(framed(`${HEAD}\nPay 58\n`).replaceAll('\n', '\r'), '2.emlx')).toBe(`${SHOWN}Pay 58\n`)
  expect(await textOf(framed(HEAD + multi('mixed', absent)), '1')).toContain('not stored in this file: a.pdf')
})

const tagged = (value) => new Constructed({ idBlock: { tagClass: 3, tagNumber: 0 }, value: [value] })
const typed = (kind, value) =>
  new Sequence({ value: [new ObjectIdentifier({ value: `1.2.840.113549.1.7.${kind}` }), tagged(value)] })
const envelope = (kind, content) => {
  const data = typed(1, new OctetString({ valueHex: Buffer.from(content) }))
  return Buffer.from(typed(kind, new Sequence({ value: [new Integer({ value: 1 }), new SetOf(), data] })).toBER())
}
const BODY = part('text/plain', 'Pay 58')

test.each([
  part('application/pkcs7-mime; name=smime.p7m', envelope(2, BODY)),
  multi('signed', BODY, part('application/pkcs7-signature; name=smime.p7s', '\0')),
])('a signed mail has its body and no attachment: %#', async (signed) => {
  const entries = await entriesOf(HEAD + signed, 'a.eml')
  expect(entries.map(({ document }) => document.text)).toEqual([
    `${SHOWN}[signed; the signature was not checked]\nPay 58\n`,
  ])
})

test.each([
  ['encrypted', 'password', part('application/x-pkcs7-mime', envelope(3, 'x'))],
  ['encrypted', 'password', multi('encrypted', part('application/pgp-encrypted', 'Version: 1'))],
  ['damaged', 'damaged', part('application/pkcs7-mime', envelope(2, BODY).subarray(0, 60))],
])('says that a body is %s: %#', async (why, code, body) => {
  const [message, lost] = await entriesOf(HEAD + body, 'a.eml')
  expect(message.document.text).toBe(`${SHOWN}[the body of this message is ${why} and was not read]\n`)
  expect(lost.problem.code).toBe(code)
})

/** Keys are property tags, after the folder that they lie in. */
function msg(properties, codePage = 1252) {
  const file = CFB.utils.cfb_new()
  const fixed = Buffer.alloc(48)
  fixed.writeUInt32LE(0x3ffd0003, 32)
  fixed.writeUInt32LE(codePage, 40)
  CFB.utils.cfb_add(file, '/__properties_version1.0', fixed)
  for (const [key, value] of Object.entries(properties)) {
    const bytes = typeof value === 'string' ? Buffer.from(value, 'utf16le') : value
    CFB.utils.cfb_add(file, `/${key.slice(0, -8)}__substg1.0_${key.slice(-8)}`, bytes)
  }
  return CFB.write(file, { type: 'buffer' })
}

/** Compressed RTF that holds only literal bytes. */
function packed(rtf) {
  const groups = rtf.padEnd(Math.ceil(rtf.length / 8) * 8).replace(/.{8}/g, '\0$&')
  const bytes = Buffer.from(`${'\0'.repeat(8)}LZFu\0\0\0\0${groups}`)
  bytes.writeUInt32LE(bytes.length - 4)
  return bytes
}

const FIELDS = { '0037001F': 'Fees', '0C1F001F': 'ann@example.org' }
const attached = (index) => `__attach_version1.0_#0000000${index}/`

test.each([
  { '1000001F': 'Плата 58' },
  { '1000001E': iconv.encode('Плата 58', 'cp1251') },
  { '1000001F': 'Плата 58', 10130102: Buffer.from('<p>Плата 58</p>') },
  { 10090102: packed(String.raw`{\rtf1\ansi\ansicpg1251 \'cf\'eb\'e0\'f2\'e0 58\par}`) },
  { 10090102: packed(String.raw`{\rtf1\ansi\ansicpg1251\fromhtml1 {\*\htmltag64 <p>}\'cf\'eb\'e0\'f2\'e0 58}`) },
])('a .msg reads as an .eml does, under any name: %#', async (body) => {
  expect(await textOf(msg({ ...FIELDS, ...body }, 1251), 'saved')).toBe(`${SHOWN}Плата 58\n`)
})

test('a .msg gives its recipients, attachments and embedded messages', async () => {
  const bytes = msg({
    ...FIELDS,
    '__recip_version1.0_#00000000/3001001F': '보라',
    '__recip_version1.0_#00000000/39FE001F': 'bo@example.org',
    [`${attached(0)}3707001F`]: '费用.txt',
    [`${attached(0)}37010102`]: Buffer.from('Pay 58'),
    [`${attached(1)}__substg1.0_3701000D/0037001F`]: 'Inner',
    [`${attached(1)}__substg1.0_3701000D/1000001F`]: 'Old news',
  })
  const [message, attachment] = await entriesOf(bytes, 'a.msg')
  expect(message.document.text).toContain('To: 보라 <bo@example.org>')
  expect(message.document.text).toContain('[forwarded message]\nSubject: Inner\n\nOld news')
  expect([attachment.path, attachment.document.text.trim()]).toEqual(['费用.txt', 'Pay 58'])
})

test('a signed .msg has its body', async () => {
  const sealed = { [`${attached(0)}3707001F`]: 'smime.p7m', [`${attached(0)}37010102`]: envelope(2, BODY) }
  expect(await textOf(msg({ ...FIELDS, '001A001F': 'IPM.Note.SMIME', ...sealed }), 'a.msg')).toContain('Pay 58')
})

test.each([600, 9000])('a .msg that is cut off at byte %i is damaged', async (end) => {
  const bytes = msg({ ...FIELDS, '1000001F': 'Pay 58. '.repeat(2000) }).subarray(0, end)
  expect(await problemOf(convert(bytes, 'a.msg'))).toMatchObject({ code: 'damaged', format: 'mail' })
})
