import { expect, test } from 'vitest'
import { standInHelper } from '../../scripts/demo/stand-in.ts'
import { answerTask, buildPrompt } from '../../src/reading/prompt.ts'
import { queryIn, queryTask, SECTION_NAMES } from '../../src/reading/query-prompt.ts'
import { describeTable } from '../../src/tables/describe.ts'

async function quotesFor(question, files) {
  const sections = Object.entries(files).map(([label, text]) => ({ label, text }))
  const task = answerTask({ text: question, notices: [], maxAnswerChars: 2000 })
  const prompt = await buildPrompt(sections, { chars: 0, tokens: 0 }, task)
  return standInHelper(prompt).text.split('\n').slice(1)
}

test("the demo's stand-in quotes single lines of code, chosen by the subject of the question", async () => {
  const files = { 'a.ts': '// Where there are none.\nconst retries = most\nconst other = 1' }
  expect(await quotesFor('Where are retries set?', files)).toEqual(['- “const retries = most”'])
})

test('it joins the lines of wrapped prose', async () => {
  const files = { 'a.txt': 'The ferry leaves\nat nine. Buses do not.' }
  expect(await quotesFor('When is the ferry?', files)).toEqual(['- “The ferry leaves at nine.”'])
})

async function replyAboutTable(question, ...further) {
  const kinds = { id: 'number', Payee: 'text', 'Net pay': 'number', 金额: 'number' }
  const columns = Object.entries(kinds).map(([name, kind]) => ({ name, kind, sample: '7' }))
  const tables = { label: SECTION_NAMES.tables, text: describeTable({ names: ['t2', 'pay'], columns, rowCount: 900 }) }
  const state = { isWhole: false, mayAsk: true }
  const task = queryTask({ text: question, notices: [], maxAnswerChars: 2000 }, state)
  return standInHelper(await buildPrompt([tables, ...further], { chars: 0, tokens: 0 }, task)).text
}

test.each([
  ['What total net pay was paid?', 'SELECT sum("Net pay") AS total FROM t2'],
  ['金额合计是多少？', 'SELECT sum("金额") AS total FROM t2'],
  ['What is the highest net pay?', undefined],
  ['What is the total tax?', undefined],
  ['What is the sum for each payee?', undefined],
  ['What is the total net pay of id 4?', undefined],
])('it queries only for the sum of one listed column of numbers: %s', async (question, sql) => {
  expect(queryIn(await replyAboutTable(question))).toBe(sql)
})

test.each(['| total |\n| --- |\n| 41.5 |', 'Error: no such table'])(
  'it repeats what its query gave: %j',
  async (text) => {
    const reply = await replyAboutTable('Total net pay?', { label: SECTION_NAMES.result, text })
    expect(reply.split('\n\n')[1]).toBe(text)
  },
)
