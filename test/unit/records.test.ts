import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { recordsIn } from '../../src/documents/records.ts'
import { DocumentView } from '../../src/documents/view.ts'
import { text as textFormat } from '../../src/formats/text/text.ts'
import { documentOf } from '../support/convert.ts'

const viewOf = (text) => new DocumentView(documentOf('text', text, { isLog: true }))

test.each([
  ['app.log.1', 'anything', true],
  ['out', '2025-01-02T10:00:00.123Z started', true],
  ['out', 'Jan  2 10:00:00 host sshd[1]: hello', true],
  ['out', '10.0.0.1 - - [10/Oct/2020:13:55:36 +0000] "GET /" 200', true],
  ['out', '[warn] low disk', true],
  ['a.jsonl', '{"level":30,"msg":"up"}', true],
  ['a.jsonl', '{"name":"Ada"}', undefined],
  ['a.csv', '2025-01-02 10:00:00,INFO,up', undefined],
  ['a.txt', '2025-01-02 10:00:00,3,4', undefined],
  ['a.py', 'DEBUG = True', undefined],
  ['a.txt', 'Error handling is hard.', undefined],
  ['a.txt', '00:01:02 Ada: hello', undefined],
])('whether %s of %j is a log: %s', async (name, line, isLog) => {
  const { contents } = await textFormat.convert({ name, bytes: Buffer.from(`${line}\n`.repeat(9)) }, {})
  expect(contents.isLog).toBe(isLog)
})

test('records cover any span exactly', async () => {
  const line = fc.constantFrom('2025-01-02 10:00:00 up', '  at x', '', 'Traceback (most recent call last):', 'panic: x')
  await fc.assert(
    fc.property(fc.array(line), fc.nat(60), fc.nat(60), (lines, start, fromEnd) => {
      const text = lines.join('\n')
      const end = Math.max(0, text.length - fromEnd)
      const records = [...recordsIn(viewOf(text), { start, end })]
      expect(records.map((record) => text.slice(record.start, record.end)).join('')).toBe(text.slice(start, end))
    }),
    { seed: 4 },
  )
})

test('a record has a bound', () => {
  const text = `ERROR x\n${'  more\n'.repeat(700)}`
  expect([...recordsIn(viewOf(text), { start: 0, end: text.length })]).toHaveLength(3)
})
