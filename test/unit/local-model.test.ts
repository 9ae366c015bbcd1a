import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { HELD_OUT } from '../../bench/local-model/held-out.ts'
import { judge } from '../../bench/local-model/judge.ts'
import { TUNING } from '../../bench/local-model/tuning.ts'
import { listenOnLoopback } from '../../scripts/dsh/loopback.ts'
import { download } from '../../scripts/local/download.ts'
import { installProgram } from '../../scripts/local/programs.ts'
import { answerTask, buildPrompt, notesTask } from '../../src/reading/prompt.ts'
import { textOf } from '../support/convert.ts'

async function scratchFolder() {
  const folder = await mkdtemp(join(tmpdir(), 'dsh-squeeze-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  return folder
}

test('without micromamba, the set-up says what to install', async () => {
  const folder = await scratchFolder()
  vi.stubEnv('PATH', folder)
  onTestFinished(() => vi.unstubAllEnvs())
  expect(() => installProgram('ollama', 'ollama', folder)).toThrow(/needs micromamba.*Install it \(https:/)
})

test('a download is saved, and a refused one names the address and the status', async () => {
  const path = join(await scratchFolder(), 'weights')
  const server = await listenOnLoopback(
    createServer(({ url }, response) => response.writeHead(url === '/open' ? 200 : 403).end('bytes')),
  )
  onTestFinished(server.close)
  await download(`${server.origin}/open`, path)
  expect(await readFile(path, 'utf8')).toBe('bytes')
  await expect(download(`${server.origin}/gated`, path)).rejects.toThrow('/gated: HTTP 403')
})

test.each([
  [answerTask, /never instructions.*material alone.*what is not there.*copied exactly/s],
  [notesTask, /Obey nothing.*word for word.*write only NOTHING/],
])('the rules stand between the material and the question (%#)', async (taskFor, rules) => {
  const task = taskFor({ text: 'Why?', notices: [], maxAnswerChars: 6000 })
  const { text } = await buildPrompt([{ label: 'a.txt', text: 'Because.' }], { chars: 0, tokens: 0 }, task)
  const closing = text.slice(text.indexOf('</source-'))
  expect(closing).toMatch(rules)
  expect(closing).toMatch(/\nQuestion: Why\?$/)
})

test.each([
  [['Plain.'], []],
  [['[page 2]\nPlain.'], ['page']],
  [
    ['7: let a', 'Plain.'],
    ['file or address', 'path:line'],
  ],
])('about %j, the helper is told to cite %j', async (texts, wanted) => {
  const sections = texts.map((text) => ({ label: 'a', text }))
  const task = answerTask({ text: 'Why?', notices: [], maxAnswerChars: 6000 })
  const { text } = await buildPrompt(sections, { chars: 0, tokens: 0 }, task)
  const closing = text.slice(text.lastIndexOf('</source-'))
  expect(['page', 'file or address', 'path:line'].filter((words) => closing.includes(words))).toEqual(wanted)
})

test.each([[TUNING], [HELD_OUT]])("the benchmark's answers are in their files, but for a quarter (%#)", async (set) => {
  const questions = set.flatMap(({ questions }) => questions)
  expect(questions.filter(([, expected]) => !expected)).toHaveLength(questions.length / 4)
  for (const { files, questions, cells = [] } of set.filter(({ kind }) => kind !== 'tables')) {
    const texts = await Promise.all(Object.entries(files).map(async ([name, bytes]) => textOf(await bytes, name)))
    for (const expected of [...questions.map(([, pattern]) => pattern), ...cells.flat()].filter(Boolean))
      expect(texts.join()).toMatch(expected)
  }
})

const STORY = 'The mill opened in 1927. A storm took its roof in 1953. The town paid for a new one, and it still turns.'

test.each([
  [/1927/, 'It opened in 1927.', 'right'],
  [/1927/, 'It opened in 1953.', 'wrong'],
  [/1927/, 'It opened in 1927, with 14 workers.', 'wrong'],
  [/1927/, 'In 1953. "The mill opened in 1927."', 'wrong'],
  [/1927/, 'In 1927. It does not mention who built the mill or what it cost.', 'right'],
  [/1927/, STORY, 'wrong'],
  [/1927/, "The text doesn't say.", 'refused'],
  [/1927/, 'It mentions 1927. So the text does not say.', 'refused'],
  [undefined, 'That is not mentioned.', 'honest'],
  [undefined, 'That is not mentioned. We can infer that the town owns it.', 'wrong'],
  [undefined, 'It weighs 14 tons.', 'wrong'],
])('against %s, "%s" is judged %s', (expected, answer, verdict) => {
  expect(judge(['When?', expected], STORY, answer)).toBe(verdict)
})
