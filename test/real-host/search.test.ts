import { expect, test } from 'vitest'
import { startInstalled } from '../support/fixtures.ts'
import { chineseReport, isForPhrases, logLines, proseLines } from '../support/material.ts'
import { helperOn, squeeze } from '../support/real-host.ts'

const CRASH = '2023-11-14T23:00:00.000Z \x1b[31mFATAL\x1b[0m pool exhausted\n    at connect (db.js:9)'
const files = {
  'book.txt': proseLines(300_000).with(2000, 'The spare key is under the stone.').join('\n'),
  'a.log': logLines(1_000_000).with(5000, CRASH).with(-1, '2023-11-15T00:00:00.000Z INFO goodbye').join('\n'),
}

test('searches, folds a log, finds a list, reads the end and summarises', async () => {
  const dsh = await startInstalled({ models: [helperOn('one', 'tiny')], maxParts: 2, exactReads: true }, { files })
  const [searched, folded, found, end, summary] = await dsh.turn(
    squeeze({ file: 'book.txt', search: ['spare key'] }),
    squeeze({ file: 'a.log', split: true, prompt: 'Why did the service go down?' }),
    squeeze({ file: 'a.log', find: ['FATAL pool', 'goodbye'] }),
    ['squeeze_read', { file: 'a.log', lines: '-1' }],
    squeeze({ file: 'book.txt', split: true, prompt: 'Summarise this book' }),
  )
  const [selection, log, , matches] = dsh.helperRequests().map(({ text }) => text)
  expect(searched).toMatch(/best match `search`.*\nPARTS: read 1 of/)
  expect(selection).toContain('under the stone')
  expect(folded).toContain('log lines folded')
  for (const text of [log, matches]) expect(text).toContain('FATAL pool exhausted\n    at connect')
  expect(found).toContain('\nFOUND: 2 lines')
  expect(end).toMatch(/\n\n\d+: .*goodbye\n\n/)
  expect(summary).toContain('spread evenly')
})

test("finds a Chinese report's figure from English phrases", async () => {
  const fact = '全年营业收入为48,750万元。'
  const helper = ({ text }) => ({ text: isForPhrases(text) ? '营业收入' : (text.match(/全年.*/)?.[0] ?? 'No.') })
  const dsh = await startInstalled(
    { models: [helperOn('one', 'tiny')] },
    { files: { 'r.txt': chineseReport(fact) }, helper },
  )
  const [result] = await dsh.turn(squeeze({ file: 'r.txt', search: ['operating revenue'] }))
  expect(result).toMatch(/^全年营业收入为48,750万元。[\s\S]*phrases: "营业收入"/)
})
