import { expect, test } from 'vitest'
import { documentOf, packDocument } from '../../src/documents/document.ts'
import { phrasesOf } from '../../src/formats/ocr/phrases.ts'
import { assemble } from '../../src/formats/paged/assemble.ts'
import { packPages } from '../../src/formats/paged/paged.ts'
import { ScanReader } from '../../src/loading/scan-reader.ts'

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

test('a figure that OCR doubted is no evidence', () => {
  const page = { number: 1, lines: [{ text: 'Fare 1,250 and tax 31,250' }], notes: [], doubted: ['1,250]'] }
  const { text, marks } = assemble('picture', 1, [page])
  expect(marks.map(({ start, end }) => text.slice(start, end))).toEqual(['[page 1]', '1,250'])
})

test('a page is recognised once, whatever is asked next', async () => {
  const recognised = []
  const run = async (name, { number }) => {
    if (name === 'assemble') return { outcome: { document: packDocument(documentOf('PDF', 'Text')) } }
    recognised.push(number)
    return packPages([])
  }
  const reader = new ScanReader({ run })
  const paged = { kind: 'PDF', bytes: Buffer.from('scan'), count: 3, packs: [] }
  for (const scanned of [
    [1, 2, 3],
    [2, 3],
  ])
    await reader.read({ paged, scanned }, { limit: 2, total: 0, done: 0 }, new AbortController().signal, () => {})
  expect(recognised).toEqual([1, 2, 3])
})
