import { expect, test } from 'vitest'
import { packDocument } from '../../src/documents/document.ts'
import { savingsJobs } from '../../src/documents/new-in-sources.ts'
import { measureSource } from '../../src/documents/source.ts'
import { Ledger } from '../../src/savings/ledger.ts'
import { addRemembered } from '../../src/savings/remembered.ts'
import { convert, sourceOf } from '../support/convert.ts'
import { makePdf } from '../support/make-pdf.ts'
import { logLines, proseLines } from '../support/material.ts'
import { seededRandom } from '../support/random.ts'

const prose = (chars, seed) => proseLines(chars, seed).join('\n')
const newIn = (sources, id = 'chat') => savingsJobs.newInSources({ conversation: { id, entries: '' }, sources })
const narrowed = (text, filter) => ({ ...sourceOf(text), filter })

function chinese(chars) {
  const random = seededRandom(3)
  const letter = (_, at) => (at % 40 === 39 ? '。\n' : String.fromCharCode(0x4e00 + random.below(2000)))
  return Array.from({ length: chars }, letter).join('')
}

function startCounting(ledger = new Ledger()) {
  return (...sources) => ledger.countOnce('chat', (conversation) => savingsJobs.newInSources({ conversation, sources }))
}

async function countEach(...sources) {
  const count = startCounting()
  return Promise.all(sources.map((source) => count(source)))
}

const expectNearly = (chars, exact, slack) => {
  expect(chars).toBeLessThanOrEqual(exact)
  expect(chars).toBeGreaterThan(exact - slack)
}
const total = (counts) => counts.reduce((a, b) => a + b)

test('pages of a PDF count once, before or after the whole', async () => {
  const pdf = await makePdf(Array.from({ length: 14 }, (_, page) => prose(2000, page + 1)))
  const [whole, early, late] = await Promise.all(
    [undefined, [{ first: 1, last: 8 }], [{ first: 6, last: 12 }]].map(async (pages) => ({
      label: 'a.pdf',
      document: packDocument(await convert(pdf, 'a.pdf', { pages })),
      filter: {},
    })),
  )
  const { chars } = whole.document
  expect(await countEach(whole, early, late)).toEqual([chars, 0, 0])
  const counts = await countEach(early, late, whole)
  expect(counts[0]).toBe(early.document.chars)
  expectNearly(total(counts), chars + 10, 200)
})

test.each([
  ['prose', prose(40_000), 'village a'],
  ['a log', logLines(40_000).join('\n'), '77'],
  ['Chinese', chinese(15_000), chinese(15_000).slice(9000, 9002)],
])('lines and matches of %s count once, and so does a copy with other line ends', async (_name, text, find) => {
  const parts = [
    { lines: [{ first: 20, last: 90 }] },
    { lines: [{ first: 60, last: 200 }] },
    { lines: [{ first: -30, last: Infinity }] },
    { find },
  ].map((filter) => narrowed(text, filter))
  const copy = sourceOf(text.replaceAll('\n', '\r\n'))
  expect(await countEach(sourceOf(text), ...parts, copy)).toEqual([text.length, 0, 0, 0, 0, 0])
  const counts = await countEach(...parts, parts[0], sourceOf(text))
  expect([counts[0], counts[4]]).toEqual([measureSource(parts[0]).chars, 0])
  expectNearly(total(counts), text.length, 1000)
})

test('of a text that has grown, only what is new counts, and unrelated texts count whole', async () => {
  const [old, added] = [prose(20_000, 1), prose(10_000, 2)]
  expectNearly((await countEach(sourceOf(old), sourceOf(`${old}\n${added}`)))[1], added.length + 1000, 1001)
  expect(newIn([old, added, old].map((text) => sourceOf(text))).chars).toBe(old.length + added.length)
})

test('a long text and its parts share the 50,000 bytes that DSH would let in', async () => {
  const text = logLines(400_000).join('\n')
  const part = narrowed(text, { lines: [{ first: 2000, last: 2100 }] })
  expect(await countEach(sourceOf(text), part, sourceOf(text.slice(-64_000)))).toEqual([50_000, 0, 0])
  expectNearly(total(await countEach(part, sourceOf(text))), 50_000, 50)
})

test('what is remembered tells nothing of a short text, nor which of many PINs a long one held', () => {
  expect(newIn([sourceOf('The PIN is 4821.')])).toEqual({ chars: 0, entries: '' })
  const letter = prose(400)
  const guesses = Array.from({ length: 1000 }, (_, at) => `${letter} PIN ${1000 + at * 9} ${prose(400, 2)}`)
  const traces = Map.groupBy(guesses, (guess) => newIn([sourceOf(guess)]).entries)
  // At most a digit or two show, and now and then that a cut fell there.
  expect(Math.max(...[...traces.values()].map(({ length }) => length))).toBeGreaterThan(9)
  expect(newIn([sourceOf(letter)], 'one').entries).not.toBe(newIn([sourceOf(letter)], 'two').entries)
})

test('what is remembered is bounded, and the oldest goes first', () => {
  const of = (conversation, count, letter = 'A') => ({ conversation, entries: letter.repeat(8 * count) })
  const names = (list) => list.map(({ conversation }) => conversation)
  expect(addRemembered([of('a', 10)], [of('a', 32_768, 'B')])).toEqual([of('a', 32_768, 'B')])
  expect(names(addRemembered([of('a', 30_000), of('b', 30_000)], [of('a', 1), of('c', 30_000)]))).toEqual(['a', 'c'])
  expect(addRemembered(Array.from({ length: 300 }, (_, at) => of(`${at}`, 1)))).toHaveLength(200)
})

test('a reset forgets what was counted, and a failed comparison is no saving', async () => {
  const ledger = new Ledger()
  const count = startCounting(ledger)
  const source = sourceOf(prose(2000))
  await count(source)
  await ledger.reset()
  expect(await ledger.countOnce('chat', () => Promise.reject(new Error('crashed')))).toBe(0)
  expect(await count(source)).toBe(source.document.chars)
  expect(ledger.savings).not.toHaveProperty('counted')
})
