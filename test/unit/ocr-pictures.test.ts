import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { darkOnLight } from '../../src/formats/ocr/dark-on-light.ts'
import { decodePicture } from '../../src/formats/ocr/decode-picture.ts'
import { resized } from '../../src/formats/ocr/grey.ts'
import { picture } from '../../src/formats/ocr/picture.ts'
import { startRecogniser } from '../../src/formats/ocr/recognise.ts'
import { withoutRules } from '../../src/formats/ocr/table-rules.ts'
import { atReadingSize } from '../../src/formats/ocr/text-size.ts'
import { textIn } from '../../src/formats/pdf/layout.ts'
import { assets } from '../support/assets.ts'
import { problemOf } from '../support/convert.ts'
import { makeScreenshot } from '../support/make-scan.ts'

const AMOUNT = 'The amount due is 1,250.40'
const recognise = await startRecogniser(assets)
const fixture = (name) => readFileSync(new URL(`../fixtures/pictures/${name}`, import.meta.url))
const sniffed = (bytes) => ({ bytes, head: bytes.toString('latin1', 0, 8192) })
const read = (bytes, number = 1) => recognise({ kind: 'picture', bytes, number })
const pageCount = async (bytes) => (await picture.convert(sniffed(bytes), { ocrMayFollow: true })).paged.count

test.each([
  ['still.webp', AMOUNT],
  ['one-bit.bmp', AMOUNT],
  ['deflate.tif', AMOUNT],
  ['progressive.jpg', AMOUNT],
  ['white-on-clear.gif', AMOUNT],
  ['white-on-clear.png', AMOUNT],
  ['dark-code.png', 'wait before each further attempt'],
  ['band-and-buttons.png', 'Upload failed after 120 seconds\nYour draft from 14.05 remains saved.'],
  ['large-chinese.png', '港口将于六月关闭'],
])('reads %s', async (name, text) => {
  const bytes = fixture(name)
  expect(picture.accepts(sniffed(bytes))).toBe(true)
  expect(await pageCount(bytes)).toBe(1)
  const { blocks, notes } = await read(bytes)
  expect(textIn(blocks)).toContain(text)
  expect(notes).toEqual([])
})

test.each(['animated.gif', 'animated.webp'])('reads the first frame of %s, and says so', async (name) => {
  const { blocks, notes } = await read(fixture(name))
  expect(textIn(blocks)).toBe(AMOUNT)
  expect(JSON.stringify(notes)).toContain('only the first frame')
})

test('reads every page of a TIFF, and names those that a cut file has lost', async () => {
  const fax = fixture('fax.tif')
  expect(await pageCount(fax)).toBe(2)
  expect(textIn((await read(fax, 1)).blocks)).toBe(AMOUNT)
  expect(textIn((await read(fax, 2)).blocks)).toBe('The ferry leaves on Friday')
  const cut = fax.subarray(0, fax.length - 200)
  expect(await pageCount(cut)).toBe(2)
  expect((await read(cut, 2)).gap).toBe('damaged')
  expect(await problemOf(pageCount(fax.subarray(0, 20)))).toMatchObject({ code: 'damaged' })
})

test('a TIFF whose pages form a loop has each once', async () => {
  const tiff = fixture('deflate.tif')
  const first = tiff.readUInt32LE(4)
  tiff.writeUInt32LE(first, first + 2 + 12 * tiff.readUInt16LE(first))
  expect(await pageCount(tiff)).toBe(1)
  expect(textIn((await read(tiff)).blocks)).toBe(AMOUNT)
})

test('text that starts like a picture is none', () => {
  for (const text of ['BMW sales rose in March.', 'GIF89a is a format.'])
    expect(picture.accepts(sniffed(Buffer.from(text)))).toBe(false)
})

test('names a script that it cannot read', async () => {
  expect((await read(fixture('japanese.png'))).gap).toBe('other-script')
  expect((await read(await makeScreenshot(['Пожалуйста, оплатите счёт до пятницы.']))).gap).toBe('other-script')
})

test('text comes to about the same size however large it was drawn', async () => {
  const small = await decodePicture(fixture('still.webp'), 1, assets)
  const ratio = atReadingSize(resized(small, 5)).width / atReadingSize(small).width
  expect(ratio).toBeGreaterThan(0.7)
  expect(ratio).toBeLessThan(1.4)
})

test('the thick rules of a table are not taken for a dark ground', () => {
  const data = new Uint8Array(600 * 600).map((_, at) =>
    (at % 600) % 60 < 6 || Math.floor(at / 600) % 60 < 6 ? 0 : 255,
  )
  expect(Buffer.compare(darkOnLight({ width: 600, height: 600, data }).data, data)).toBe(0)
})

test('erases a rule, but not the long thin strokes of a large letter', () => {
  const isLetter = (x, y) => x >= 10 && x < 90 && y >= 10 && y < 110 && (y < 15 || (x >= 48 && x < 53))
  const draw = (isInk) => new Uint8Array(300 * 130).map((_, at) => (isInk(at % 300, Math.floor(at / 300)) ? 0 : 255))
  const data = draw((x, y) => isLetter(x, y) || y === 120)
  expect(Buffer.compare(withoutRules({ width: 300, height: 130, data }).data, draw(isLetter))).toBe(0)
})
