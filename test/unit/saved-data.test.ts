import { expect, test } from 'vitest'
import { forSaving } from '../../src/tools/saved-data.ts'

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index))
const bytesOf = (value) => Buffer.byteLength(JSON.stringify(value))
const claim = (verdict, index, path = 'a.txt') => ({
  text: String(index),
  kind: 'figure',
  verdict,
  evidence: { unit: 'line', first: index, last: index, origin: { path }, words: '密'.repeat(100) },
})
const sourceBytesOf = ({ answer: _, claims, ...rest }) =>
  bytesOf([rest, claims.flatMap(({ evidence }) => evidence ?? [])])

test('saves a small report whole, however long its answer', () => {
  const report = { answer: 'a'.repeat(50_000), claims: many(20, (index) => claim('found', index)) }
  expect(forSaving({ ...report, files: undefined })).toStrictEqual(report)
})

test("drops the words beside what was found before any place, or a doubt's words", () => {
  const claims = [...many(100, (index) => claim('found', index)), claim('elsewhere', 100)]
  const saved = forSaving({ answer: 'A.', claims })
  expect(sourceBytesOf(saved)).toBeLessThanOrEqual(20_000)
  expect([saved.isCut, saved.claims[0], saved.claims[100]]).toEqual([true, claims[0], claims[100]])
  expect(saved.claims[99].evidence).toEqual({ ...claims[99].evidence, words: undefined })
})

test('keeps every verdict and a reason for each badge, however much there is', () => {
  const name = '名'.repeat(9000)
  const report = {
    answer: 'a'.repeat(1000),
    claims: many(600, (index) => claim(index % 2 ? 'found' : 'elsewhere', index, name.slice(0, 200))),
    shortfalls: [{ kind: 'page-hidden' }, { kind: 'answer-cut' }],
    warnings: [{ kind: 'unseen-pages', source: name, gaps: many(5000, (page) => ({ page, why: 'picture' })) }],
    files: { leftOut: ['no-match', 'hidden'].map((reason) => ({ reason, count: 9, names: [name, name] })) },
  }
  const saved = forSaving(report)
  expect(sourceBytesOf(saved)).toBeLessThanOrEqual(20_000)
  expect(saved).toMatchObject({
    answer: report.answer,
    claims: report.claims.map(({ text, verdict }) => ({ text, verdict })),
    shortfalls: report.shortfalls,
    warnings: [{ kind: 'unseen-pages' }],
    files: { leftOut: [{ count: 9 }, { reason: 'hidden' }] },
  })
})

test("bounds an error's cause too", () => {
  const leftOut = many(50, (index) => ({ label: `${index}`.repeat(2000), problem: { code: 'empty' } }))
  const saved = forSaving({ code: 'nothing-to-read', leftOut })
  expect(bytesOf(saved)).toBeLessThanOrEqual(20_000)
  expect([saved.code, saved.leftOut[0]]).toEqual(['nothing-to-read', leftOut[0]])
})

test('shortens the lists of files before any evidence, and keeps their counts', () => {
  const listed = many(100, (index) => `${'文件夹/'.repeat(20)}${index}.txt`)
  const report = { answer: 'A.', claims: many(20, (index) => claim('found', index)), files: { read: 900, listed } }
  const saved = forSaving(report)
  expect(sourceBytesOf(saved)).toBeLessThanOrEqual(20_000)
  expect(saved).toEqual({ ...report, files: { read: 900, listed: listed.slice(0, 32) } })
})
