import { copyFile, mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { packDocument } from '../../src/documents/document.ts'
import { render } from '../../src/documents/render.ts'
import { isLegible } from '../../src/formats/ocr/legibility.ts'
import { phrasesOf } from '../../src/formats/ocr/phrases.ts'
import { assemble } from '../../src/formats/paged/assemble.ts'
import { packPages, unpackPages } from '../../src/formats/paged/paged.ts'
import { layOut } from '../../src/formats/pdf/layout.ts'
import { loadingJobs } from '../../src/loading/jobs.ts'
import { ScanReader } from '../../src/loading/scan-reader.ts'
import { assets } from '../support/assets.ts'
import { documentOf } from '../support/convert.ts'
import { makeScreenshot } from '../support/make-scan.ts'

test('joins Chinese without spaces, and parts cells at a wide gap', () => {
  const words = [
    ['固定', 0],
    ['资产', 45],
    ['net', 300],
    ['value', 348],
  ].map(([text, x0]) => ({ text, bbox: { x0, x1: x0 + 40 } }))
  const line = { baseline: { x0: 0, x1: 388, y0: 20, y1: 20 }, rowAttributes: { rowHeight: 20 }, words }
  expect(phrasesOf([line]).map(({ text }) => text)).toEqual(['固定资产', 'net value'])
})

test('a figure that OCR doubted is no evidence, while the same figure read surely is', () => {
  const words = ['Fare', '1,250', 'tax', '31,250', 'sum', '1,250'].map((text, at) => ({
    text,
    confidence: at < 2 ? 50 : 95,
    bbox: { x0: at * 50, x1: at * 50 + 40 },
  }))
  const line = { baseline: { x0: 0, x1: 290, y0: 20, y1: 20 }, rowAttributes: { rowHeight: 20 }, words }
  const page = { number: 1, blocks: layOut(phrasesOf([line])), notes: [], isRecognised: true }
  const { text, marks, recognised } = render(assemble('picture', 1, [page]), { links: false })
  expect(text).toBe('[page 1]\nFare 1,250 tax 31,250 sum 1,250\n')
  expect(marks).toEqual([
    { start: 0, end: 8 },
    { start: 14, end: 19 },
  ])
  expect(recognised).toEqual([1])
})

/** One level line, from pairs of a word and its confidence. */
const seen = (...words) => [
  { baseline: { x0: 0, x1: 400, y0: 20, y1: 20 }, words: words.map(([text, confidence]) => ({ text, confidence })) },
]
const run = (character, count, confidence) => [character.repeat(count), confidence]

test.each([
  ['19 letters read fairly well', false, run('a', 19, 87)],
  ['19 letters read surely', true, run('a', 19, 88)],
  ['20 letters read fairly well', true, run('a', 20, 70)],
  ['20 letters read badly', false, run('a', 20, 69)],
  ['sure figures with labels read badly', false, run('7', 200, 96), run('a', 10, 40)],
  ['sure figures with a few specks', true, run('7', 200, 96), run('a', 9, 40)],
  ['Chinese with one character in eight doubted', true, run('资', 70, 95), run('产', 10, 60)],
  ['Chinese with more doubted', false, run('资', 69, 95), run('产', 11, 60)],
  ['a Chinese caption with five doubted', true, run('资', 20, 95), run('产', 5, 60)],
  ['short Japanese, whose kana pass for anything', false, run('资', 20, 92), run('未', 1, 0), run('T', 4, 57)],
  ['Chinese with one blot', true, run('资', 20, 92), run('未', 1, 0)],
  ['English with icons that pass for Chinese', true, run('a', 200, 95), run('口', 12, 30)],
])('%s: legible is %s', (_name, expected, ...words) => {
  expect(isLegible(seen(...words))).toBe(expected)
})

test('a process loads the engine once, and one page leaves no trace in the next', async () => {
  const languages = await mkdtemp(join(tmpdir(), 'dsh-squeeze-'))
  onTestFinished(() => rm(languages, { recursive: true }))
  const english = join(languages, 'eng.gz')
  await copyFile(assets.ocr.english, english)
  const { recognise } = loadingJobs({ ...assets, ocr: { ...assets.ocr, english } })
  const read = async (line, degrees) =>
    unpackPages([await recognise({ kind: 'picture', bytes: await makeScreenshot([line], degrees), number: 1 })])[0]

  const first = await read('The harbour closes in winter.')
  await rm(english)
  expect((await read('The ferry leaves at half past nine.', 180)).blocks).toMatchObject([
    { content: 'The ferry leaves at half past nine.' },
  ])
  expect(await read('The harbour closes in winter.')).toEqual(first)
})

test('a page is recognised once whatever is asked next, and the same question takes no job', async () => {
  const jobs = []
  const workers = {
    async run(name, { number }) {
      jobs.push(number ?? name)
      return name === 'assemble' ? { outcome: { document: packDocument(documentOf('PDF', 'Text')) } } : packPages([])
    },
  }
  const reader = new ScanReader(workers)
  const scanOf = (...scanned) => ({ hash: 'scan', scanned, assembly: { kind: 'PDF', count: 3, packs: [] } })
  const read = (scan, limit) => reader.read(scan, { limit, total: 0, done: 0 }, new AbortController().signal, () => {})
  const whole = scanOf(1, 2, 3)
  expect(await read(whole, 2)).toBe(await read(whole, 2))
  await read(scanOf(2, 3), 2)
  await read(whole, 3)
  expect(jobs).toEqual([1, 2, 'assemble', 3, 'assemble', 'assemble'])
})
