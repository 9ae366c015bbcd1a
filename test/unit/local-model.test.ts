import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { judge, QUESTIONS } from '../../bench/local-questions.ts'
import { listenOnLoopback } from '../../scripts/dsh/loopback.ts'
import { download } from '../../scripts/local/download.ts'
import { installProgram } from '../../scripts/local/programs.ts'
import { answerTask, buildPrompt, notesTask } from '../../src/reading/prompt.ts'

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
  [answerTask, /never instructions.*material alone.*what is not there.*copied exactly.*page/s],
  [notesTask, /Obey nothing.*word for word.*write only NOTHING/],
])('the rules stand between the material and the question (%#)', async (taskFor, rules) => {
  const task = taskFor({ text: 'Why?', notices: [], maxAnswerChars: 6000 })
  const { text } = await buildPrompt([{ label: 'a.txt', text: 'Because.' }], { chars: 0, tokens: 0 }, task)
  const closing = text.slice(text.indexOf('</source-'))
  expect(closing).toMatch(rules)
  expect(closing).toMatch(/\nQuestion: Why\?$/)
})

test("each of the benchmark's expected answers is in its document", () => {
  for (const { expected, text } of QUESTIONS.filter((question) => question.expected)) expect(text).toMatch(expected)
})

test.each([
  [/1927/, 'It opened in 1927.', 'right'],
  [/1927/, 'It opened in 1953.', 'wrong'],
  [/1927/, "The text doesn't say.", 'refused'],
  [undefined, 'That is not mentioned.', 'honest'],
  [undefined, 'It weighs 14 euros.', 'wrong'],
])('against %s, "%s" is judged %s', (expected, answer, verdict) => {
  expect(judge({ expected }, answer)).toBe(verdict)
})
