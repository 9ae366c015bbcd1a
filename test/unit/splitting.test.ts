import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { unpackText } from '../../src/documents/document.ts'
import { loadOf } from '../../src/models/size.ts'
import { describeCoverage } from '../../src/reading/parts/coverage.ts'
import { splitMaterial } from '../../src/reading/parts/split.ts'
import { sourceOf } from '../support/convert.ts'

const stretch = fc.tuple(
  fc.constantFrom(
    'word ',
    '1234567,',
    '汉字。',
    '😀',
    'x',
    'A line.\n',
    '\n# Heading\n',
    '\n| a | b |\n|---|---|\n',
    '| 1 | 2 |\n',
  ),
  fc.nat(400),
)
const material = fc
  .array(stretch, { minLength: 1, maxLength: 25 })
  .map((stretches) => `Start ${stretches.map(([text, count]) => text.repeat(count)).join('')}`)
const room = fc.record({ chars: fc.integer({ min: 1500, max: 9000 }), tokens: fc.integer({ min: 500, max: 3000 }) })

test('parts fit their room, cut no character in half, and between them hold everything once', async () => {
  await fc.assert(
    fc.property(fc.array(material, { minLength: 1, maxLength: 3 }), room, (texts, partRoom) => {
      const { parts } = splitMaterial({
        sources: texts.map((text) => sourceOf(text)),
        room: partRoom,
        question: 'word',
        maxParts: 999,
      })
      for (const { size, sections } of parts) {
        expect(loadOf(size, partRoom)).toBeLessThanOrEqual(1)
        expect(sections.some(({ utf8 }) => unpackText(utf8).includes('\ufffd'))).toBe(false)
      }
      const rejoined = texts.map((text, index) =>
        parts.flatMap(({ extent }) => extent[index].map(({ start, end }) => text.slice(start, end))).join(''),
      )
      expect(rejoined).toEqual(texts)
    }),
    { seed: 5, numRuns: 150 },
  )
})

test('ranked parts keep to their number and room, and coverage reports their share', async () => {
  await fc.assert(
    fc.property(material, room, fc.integer({ min: 1, max: 3 }), (text, partRoom, maxParts) => {
      const sources = [sourceOf(text)]
      const { parts, partsNeeded } = splitMaterial({ sources, room: partRoom, question: 'heading line', maxParts })
      expect(parts.length).toBeLessThanOrEqual(maxParts)
      for (const { size } of parts) expect(loadOf(size, partRoom)).toBeLessThanOrEqual(1)
      const { share, unread } = describeCoverage({ sources, read: parts.map(({ extent }) => extent) })
      expect([share < 1, unread.length > 0]).toEqual([partsNeeded > maxParts, partsNeeded > maxParts])
    }),
    { seed: 5, numRuns: 150 },
  )
})

test('a statement stands whole in some part wherever a cut falls', () => {
  const statement = 'the spare key\nis kept under\nthe third stone'
  const filler = 'Some other words here.\n'.repeat(200)
  for (let at = 1500; at < 3200; at += 23) {
    const sources = [sourceOf(filler.slice(0, at) + statement + filler)]
    const { parts } = splitMaterial({ sources, room: { chars: 3000, tokens: 1500 }, question: '', maxParts: 99 })
    expect(
      parts.some(({ sections }) => unpackText(sections[0].utf8).includes(statement)),
      `at ${at}`,
    ).toBe(true)
  }
})
