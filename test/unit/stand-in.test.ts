import { expect, test } from 'vitest'
import { standInHelper } from '../../scripts/demo/stand-in.ts'
import { answerTask, buildPrompt } from '../../src/reading/prompt.ts'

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
