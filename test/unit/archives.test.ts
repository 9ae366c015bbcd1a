import { crc32, gzipSync, zstdCompressSync } from 'node:zlib'
import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { compressed } from '../../src/formats/archive/compressed.ts'
import { locate } from '../../src/sources/locate.ts'
import { entriesOf } from '../support/convert.ts'
import { makeTar, writeZip } from '../support/make-archive.ts'
import { makeDocx, makeZip } from '../support/make-office.ts'

const MIB = 2 ** 20
const outcomes = async (...args) =>
  Object.fromEntries(
    (await entriesOf(...args)).map(({ path, document, problem }) => [
      path,
      document?.text.trim() ?? `<${problem.why ?? problem.limit ?? problem.code}>`,
    ]),
  )
const inGbk = { useUnicodeFileNames: false, encodeText: (text) => new Uint8Array(iconv.encode(text, 'gbk')) }

function declaring(zip, size) {
  for (const [signature, offset] of [
    ['PK\x01\x02', 24],
    ['PK\x03\x04', 22],
  ])
    for (let at = zip.indexOf(signature); at >= 0; at = zip.indexOf(signature, at + 1))
      zip.writeUInt32LE(size, at + offset)
  return zip
}

test.each([
  ['flagged UTF-8', {}],
  ['unflagged UTF-8', { useUnicodeFileNames: false }],
  ['GBK', inGbk],
  ['zip64', { zip64: true }],
])('keeps Chinese names in %s', async (_name, options) => {
  const names = ['项目资料/年度报告.txt', '项目资料/会议记录.txt', 'readme.txt']
  const zip = await writeZip(names.map((name) => [name, 'Text', options]))
  expect(Object.keys(await outcomes(zip, 'a.zip'))).toEqual(names)
})

test('takes a name from the Unicode path field', async () => {
  const field = Buffer.concat([Buffer.of(1, 0, 0, 0, 0), Buffer.from('表.txt')])
  field.writeUInt32LE(crc32('_.txt'), 1)
  const options = { useUnicodeFileNames: false, extraField: new Map([[0x7075, new Uint8Array(field)]]) }
  expect(await outcomes(await writeZip([['_.txt', 'Text', options]]), 'a.zip')).toEqual({ '表.txt': 'Text' })
})

test('mends names, so that what a folder leaves out stays out', async () => {
  const zip = makeZip({
    './a.txt': 'Old',
    '/a.txt': 'New',
    '../../b.txt': 'B',
    'C:\\app\\.env': 'TOKEN=1',
    './secrets.json': '1',
    'secrets.json': '2',
    'prod.env.gz': gzipSync('TOKEN=2'),
    '.git/config': 'Git',
    './.gitignore': '/out.txt',
    'x/../out.txt': 'Built',
  })
  expect(await outcomes(zip, 'a.zip')).toEqual({
    'a (earlier copy 1).txt': 'Old',
    'a.txt': 'New',
    'b.txt': 'B',
    'app/.env': '<secret>',
    'secrets (earlier copy 1).json': '<secret>',
    'secrets.json': '<secret>',
    'prod.env.gz': '<secret>',
    '.git/': '<hidden>',
    '.gitignore': '<hidden>',
    'out.txt': '<ignored>',
  })
})

test('names damaged, encrypted and linked members, and reads the rest', async () => {
  const zip = await writeZip([
    ['word.docx', makeDocx(['Words']), { level: 0 }],
    ['flipped.txt', 'Pay 100', { level: 0 }],
    ['locked.txt', 'Hidden', { password: 'p' }],
    ['link', 'word.docx', { unixMode: 0o120777 }],
    ['cut.docx', makeDocx(['Words']).subarray(0, 300)],
  ])
  zip.write('9', zip.indexOf('Pay 100') + 4)
  expect(await outcomes(zip, 'a.zip')).toEqual({
    'word.docx': 'Words',
    'flipped.txt': '<damaged>',
    'locked.txt': '<password>',
    link: '<link>',
    'cut.docx': '<damaged>',
  })
})

test('reads long names from a tar, and counts its links and devices', async () => {
  const long = `${'目录'.repeat(60)}/a.txt`
  const tar = makeTar([
    [long, '%PDF is only mentioned'],
    ['link', undefined, { type: 'SymbolicLink', linkpath: 'a' }],
    ['pipe', undefined, { type: 'FIFO' }],
  ])
  expect(await outcomes(tar, 'a.tar')).toEqual({ [long]: '%PDF is only mentioned', link: '<link>', pipe: '<binary>' })
})

test('gives what is whole of a cut tar, wherever the cut is', async () => {
  const tar = makeTar([
    ['a.txt', 'A'],
    ['b.txt', 'B'.repeat(600)],
  ])
  const whole = { 'a.txt': 'A', '': '<lost-rest>' }
  expect(await outcomes(tar.subarray(0, 1700), 'a.tar')).toEqual({ ...whole, 'b.txt': '<damaged>' })
  for (const end of [1024, 1100]) expect(await outcomes(tar.subarray(0, end), 'a.tar')).toEqual(whole)
  expect(await outcomes(Buffer.from(tar).fill(0, 1024, 1536), 'a.tar')).toEqual(whole)
  expect(await outcomes(tar.subarray(0, 1024), 'a.tar', { only: 'b.txt' })).toEqual({ '': '<lost-rest>' })
})

test('tells of the lost rest of a tar, unless the member that was named is whole', async () => {
  const cut = makeTar([
    ['logs/a.txt', 'A'],
    ['logs/b.txt', 'B'],
  ]).subarray(0, 1024)
  expect(await outcomes(cut, 'a.tar', { only: 'logs' })).toEqual({ 'logs/a.txt': 'A', '': '<lost-rest>' })
  expect(await outcomes(cut, 'a.tar', { only: 'logs/a.txt' })).toEqual({ 'logs/a.txt': 'A' })
  expect(await outcomes(makeZip({ 'in.tar': cut }), 'a.zip', { only: 'in.tar/logs/b.txt' })).toEqual({
    'in.tar': '<lost-rest>',
  })
})

test('a member that is past a limit by itself costs only itself', async () => {
  const zip = makeZip({
    'bomb.gz': Buffer.concat(Array(201).fill(gzipSync(Buffer.alloc(MIB)))),
    'many.zip': makeZip(Object.fromEntries(Array.from({ length: 5001 }, (_, n) => [`${n}.txt`, 'A']))),
    'huge.zip': declaring(makeZip({ 'huge.txt': 'A' }), 500 * MIB),
    'wrapped.gz': gzipSync(gzipSync(gzipSync(gzipSync('A')))),
    ['n'.repeat(5000)]: 'A',
    'good.txt': 'Good',
  })
  expect(await outcomes(zip, 'a.zip')).toEqual({
    'bomb.gz': '<bytes>',
    'many.zip': '<files>',
    'huge.zip/huge.txt': '<bytes>',
    'wrapped.gz': '<depth>',
    ['n'.repeat(100)]: '<damaged>',
    'good.txt': 'Good',
  })
})

test('masks credentials in the text and titles of members that were not named', async () => {
  const token = `ghp_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6'}`
  const zip = makeZip({ 'a.html': `<h1>Start</h1><p>Hello</p><h2>Key ${token}</h2><p>Use it</p>` })
  const [{ document }] = await entriesOf(zip, 'a.zip')
  expect(JSON.stringify(document)).not.toContain(token)
  expect(document).toMatchObject({
    masked: 1,
    sections: [{ title: 'Start' }, { title: expect.stringMatching(/^Key .*masked/) }],
  })
  const [named] = await entriesOf(zip, 'a.zip', { only: 'a.html' })
  expect(named.document.text).toContain(token)
})

test('reads every stream of a gzip, or says that it did not', async () => {
  const [one, two] = [gzipSync('One '), gzipSync('two')]
  expect(await outcomes(Buffer.concat([one, two, Buffer.alloc(9)]), 'a.gz')).toEqual({ '': 'One two' })
  expect(await outcomes(Buffer.concat([one, two.subarray(0, -3)]), 'a.gz')).toEqual({ '': '<lost-rest>' })
  expect(await outcomes(Buffer.concat([one, Buffer.alloc(4), two]), 'a.gz')).toEqual({ '': '<damaged>' })
})

test('reads three levels of archives, and leaves out a fourth', async () => {
  const nest = (depth) => gzipSync(makeTar([depth === 1 ? ['a.txt', 'Deep'] : ['in.tgz', nest(depth - 1)]]))
  expect(await outcomes(nest(3), 'a.tar.gz')).toEqual({ 'in.tgz/in.tgz/a.txt': 'Deep' })
  expect(await outcomes(nest(4), 'a.tar.gz')).toEqual({ 'in.tgz/in.tgz/in.tgz': '<depth>' })
  expect(await outcomes(gzipSync(gzipSync(gzipSync(gzipSync('A')))), 'a.gz')).toEqual({ '': '<depth>' })
})

test('refuses bombs', async () => {
  const many = (count, content) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.txt`, content]))
  const zeros = (mebibytes) => Buffer.concat(Array(mebibytes).fill(gzipSync(Buffer.alloc(MIB))))
  expect(await outcomes(makeZip(many(5001, 'A')), 'a.zip')).toEqual({ '': '<files>' })
  expect(await outcomes(declaring(makeZip(many(5, 'A')), 100 * MIB), 'a.zip')).toEqual({ '': '<bytes>' })
  expect(await outcomes(zeros(2000), 'a.gz')).toEqual({ '': '<bytes>' })
  expect(await outcomes(makeZip(many(9, zeros(60).subarray(0, -1))), 'a.zip')).toEqual({ '': '<bytes>' })
  expect(await outcomes(declaring(makeZip(many(1, 'A'.repeat(MIB))), 9), 'a.zip')).toEqual({ '0.txt': '<damaged>' })
})

test.each([
  ['a.zip', makeZip({}), { code: 'empty' }],
  ['a.tar', Buffer.alloc(10240), { code: 'empty' }],
  ['a.zip', makeZip({ 'a.txt': 'A' }).subarray(0, 50), { code: 'damaged', format: 'zip' }],
  ['a.docx', makeDocx(['A']).subarray(0, 300), { code: 'damaged', format: 'Word' }],
  ['a.7z', Buffer.from(`377abcaf271c0004${'00'.repeat(24)}`, 'hex'), { mediaType: 'application/x-7z-compressed' }],
])('says why %s gives nothing', async (name, bytes, problem) => {
  expect(await entriesOf(bytes, name)).toMatchObject([{ problem }])
})

const LINE = 'Кран 41\n'
const fromBase64 = (...texts) => texts.map((text) => Buffer.from(text, 'base64'))
/** The line, a tar that holds it, and a mebibyte of zeros. */
const PACKED = [
  ['gz', 8, ...[LINE, makeTar([['a.txt', LINE]]), Buffer.alloc(MIB)].map((each) => gzipSync(each))],
  ['zst', 93, ...[LINE, makeTar([['a.txt', LINE]]), Buffer.alloc(MIB)].map((each) => zstdCompressSync(each))],
  [
    'xz',
    95,
    ...fromBase64(
      '/Td6WFoAAATm1rRGAgAhARYAAAB0L+WjAQAL0JrRgNCw0L0gNDEKABy2wQJtoeVtAAEkDKYY2NgftvN9AQAAAAAEWVo=',
      '/Td6WFoAAATm1rRGAgAhARYAAAB0L+Wj4Cf/AGVdADCLiofEDvKXpPh1PcWp7dmXqZhJ1WUdfwJIe/NNK5TBXWCamClk49BzG+9NBpkzA/tKFJ1f0xzJ5RgLxOG557eQH4NHGH3jQ/KbbCKrSoz8mQ2NwszwTxxCP6AqeKlDjdJS3IMAAAAAANN1WZQQxD4hAAGBAYBQAACbojyqscRn+wIAAAAABFla',
      '/Td6WFoAAATm1rRGAgAhARYAAAB0L+Wj7///ANldAABv/f//o7f/Rz5IFXI5YVG4kijmo4YH+e7kHoLTL8U6PAFLsX7JiopNL6MN2X+m44wjEVPgWRjFdYrid/i2lH8MasDedElk4ulcU7IE2PdEDKtfDW1G6eXDdoi3llestk3haR1v+0uIEGxCy4g/XACP0E6vJiiUcR89jyThcJ6nI1/sKMuF0ZWYin4qkfIndfcZwAaYTZj92K/VkA/EJVP49ZE2MQWlsO5vwXBNRwzRkRGqrWAdus6xJxhcWYbpZlJYvul2rFnk5VsFCPnH2q38+1Iq9+SVJQAAAAAAwva6PqJwa2AAAfUBgIBAAHmXf0exxGf7AgAAAAAEWVo=',
    ),
  ],
  [
    'bz2',
    12,
    ...fromBase64(
      'QlpoOTFBWSZTWacR9j8AAARYagAQQAAkAEAAABBAAmAAIAAxADAgBp6kq7B9QeLuSKcKEhTiPsfg',
      'QlpoOTFBWSZTWWSyPLkAAG/76sqQAQBAAXWAAAhgAB5AQAAAEEACYAAICCAAVEap+qaHqaAZG1BtQSUTTTTRkGQAfViNQguchCMKTgMjB6BDAe07rO0TmCKEIeMdpmKzVSUlLOjNRr61D/O+oARPxdyRThQkGSyPLkA=',
      'QlpoOTFBWSZTWThXHOUACAhAAMAEAAggADDMBSmmCAbEIB4u5IpwoSBwrjnK',
    ),
  ],
]
const wrappedIn = async (bytes) =>
  (await compressed.convert({ bytes, head: bytes.toString('latin1'), name: 'a' })).wrapped

test.each(PACKED)('reads every stream of a .%s, and a tar in one', async (ending, _method, line, tar, zeros) => {
  await expect((await wrappedIn(zeros)).read(MIB / 2)).rejects.toMatchObject({ problem: { limit: 'bytes' } })
  expect(await outcomes(Buffer.concat([line, line]), `a.log.${ending}`)).toEqual({ '': (LINE + LINE).trim() })
  expect(await outcomes(tar, `a.tar.${ending}`)).toEqual({ 'a.txt': LINE.trim() })
  expect(await outcomes(Buffer.concat([line, Buffer.from('something else')]), 'a')).toEqual({ '': '<damaged>' })
  expect(await outcomes(makeZip({ [`prod.env.${ending}`]: line }), 'a.zip')).toEqual({
    [`prod.env.${ending}`]: '<secret>',
  })
})

test.each(PACKED)('gives the whole lines of a .%s, wherever it is cut', async (_ending, _method, line) => {
  for (let end = 10; end < line.length; end++) {
    const problems = []
    const wrapped = await wrappedIn(Buffer.concat([line, line.subarray(0, end)]))
    const bytes = await wrapped.read(MIB, undefined, ({ code }) => problems.push(code))
    expect([LINE, LINE + LINE]).toContain(bytes.toString())
    expect(problems).toEqual(['lost-rest'])
  }
})

test('gives the members before the cut of a tgz', async () => {
  const tgz = gzipSync(
    makeTar([
      ['a.txt', 'A'],
      ['b.txt', 'B'.repeat(600)],
    ]),
    { level: 0 },
  )
  expect(await outcomes(tgz.subarray(0, 1700), 'a.tgz')).toEqual({
    'a.txt': 'A',
    'b.txt': '<damaged>',
    '': '<lost-rest>',
  })
})

test.each(PACKED.slice(1))(
  'reads a member of a zip that is packed as a .%s',
  async (_ending, compressionMethod, line) => {
    const options = {
      passThrough: true,
      compressionMethod,
      uncompressedSize: Buffer.byteLength(LINE),
      crc32: crc32(LINE),
    }
    const zip = await writeZip([
      ['a.txt', line, options],
      ['b.txt', line, { ...options, crc32: 1 }],
      ['c.txt', line, { ...options, uncompressedSize: 2 }],
    ])
    expect(await outcomes(zip, 'a.zip')).toEqual({ 'a.txt': LINE.trim(), 'b.txt': '<damaged>', 'c.txt': '<damaged>' })
  },
)

test.each([
  ['cp850', 'Größe/Übersicht.txt'],
  ['cp850', 'Relatório de ações.txt'],
  ['cp437', 'Résumé año.txt'],
  ['cp866', 'Документы/Годовой отчет.txt'],
  ['shift_jis', 'テストデータ/会議の資料.txt'],
])('keeps a name in %s: %s', async (encoding, name) => {
  const options = { useUnicodeFileNames: false, encodeText: (text) => new Uint8Array(iconv.encode(text, encoding)) }
  expect(await outcomes(await writeZip([[name, 'A', options]]), 'a.zip')).toEqual({ [name]: 'A' })
})

test('finds a name from macOS as it is typed', async () => {
  const [file, name] = ['été.zip', '한글/ガイド é.txt']
  const resolve = async (path) => (path === file.normalize('NFD') ? { type: 'file', realPath: path } : undefined)
  const { member } = await locate(`${file}/${name}`, resolve, new AbortController().signal)
  const zip = makeZip({ [name.normalize('NFD')]: 'A', 'b.txt': 'B' })
  expect(await outcomes(zip, file, { only: member })).toEqual({ [name]: 'A' })
})

test('names the kind of xz that is not read', async () => {
  const [xz] = fromBase64(
    '/Td6WFoAAArh+wyhAgAhARYAAAB0L+WjAQAAQQAAAABVmurQgmTVeV05CXGM3QWr1JVy6E/lVZDu8xqIoI/f/QABMQEPgtyRGJtLmgEAAAAAClla',
  )
  await expect((await wrappedIn(xz)).read(MIB)).rejects.toMatchObject({
    problem: { detail: expect.stringContaining('SHA-256') },
  })
})
