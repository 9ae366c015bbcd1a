import { expect, test } from 'vitest'
import { phrasesIn } from '../../src/reading/phrases.ts'
import { startPlugin } from '../support/fixtures.ts'
import { chineseReport, isForPhrases, proseLines } from '../support/material.ts'
import { model } from '../support/plugin-host.ts'

const config = { models: [model('quick', { contextWindow: 8192 })], maxParts: 2 }
const FACT = '全年营业收入为48,750万元。'
const files = { 'report.txt': chineseReport(FACT) }
const translating = ({ text }) => {
  if (isForPhrases(text)) return 'Here are some:\n1. "营业收入" (revenue)\n2. 全年收入'
  return text.includes(FACT) ? `"${FACT}"` : 'NOTHING'
}

test.each([
  ['search', { search: ['operating revenue', '2023'] }],
  ['split', { split: true }],
])("%s in another language goes by the helper's phrases, and names them", async (_, args) => {
  const host = await startPlugin({ files, config, reply: translating })
  const { answer, status } = await host.squeeze({ file: 'report.txt', prompt: 'What was the revenue?', ...args })
  expect(answer).toContain('48,750')
  expect(status).toMatch(/best match the helper's own phrases.*\nPARTS: .*phrases: "营业收入", "全年收入"/)
  expect(host.requests[0].text.length).toBeLessThan(5000)
  expect(host.requests.length).toBeLessThanOrEqual(4)
})

const book = proseLines(300_000)
  .with(500, 'The spare key is blue.')
  .with(3000, 'Look beneath the flagstone by the gate.')
const FIRST = 'It says "The spare key is blue". Its place is not in this selection.'

test('a second round gets new passages and the first reply, and both are checked', async () => {
  const reply = ({ text }) => {
    if (isForPhrases(text)) return 'flagstone\nspare key'
    return text.includes('flagstone') ? '"The spare key is blue", "beneath the flagstone by the gate".' : FIRST
  }
  const host = await startPlugin({ files: { 'b.txt': book.join('\n') }, config, reply })
  const { status } = await host.squeeze({ file: 'b.txt', search: ['spare key'] })
  expect(host.requests).toHaveLength(3)
  expect(host.requests[2].text.replace(FIRST, 'its reply')).toMatch(/^(?![\s\S]*spare key)[\s\S]*its reply/)
  expect(status).toMatch(/\nPARTS: read 2 of \d+; the helper's phrases: "flagstone";.*\nCHECKED: 2 of 2/)
})

test('stops at four requests, and keeps the first answer where new phrases find nothing', async () => {
  const phrases = ['flagstone', 'spare key']
  const reply = ({ text }) => (isForPhrases(text) ? (phrases.shift() ?? 'zebra') : 'Not in this selection.')
  const host = await startPlugin({ files: { 'b.txt': book.join('\n') }, config, reply })
  await host.squeeze({ file: 'b.txt', search: ['xylophone'] })
  expect(host.requests).toHaveLength(4)
  const { answer, status } = await host.squeeze({ file: 'b.txt', search: ['flagstone'] })
  expect(host.requests).toHaveLength(6)
  expect(answer).toBe('Not in this selection.')
  expect(status).toMatch(/best match `search`.*\nPARTS: read 1 of \d+; the helper's phrases: "zebra"/)
})

test.each([
  ['- **net sales**\n- `revenue`', ['net sales', 'revenue']],
  ['выручка, чистая прибыль', ['выручка', 'чистая прибыль']],
  ['```\n1、营业收入\n1,204.50\n```', ['营业收入', '1,204.50']],
  [`${'I cannot tell which phrases would stand there '.repeat(2)}\nNOTHING\nSorry.\n---`, []],
])('reads phrases from %j', (reply, phrases) => expect(phrasesIn(reply)).toEqual(phrases))
