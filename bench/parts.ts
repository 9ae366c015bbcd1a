import { checkAnswer } from '../src/checking/check-answer.ts'
import { splitMaterial } from '../src/reading/parts/split.ts'
import { sourceOf } from '../test/support/convert.ts'
import { repeating } from '../test/support/material.ts'
import { loadPlugin } from '../test/support/plugin-host.ts'
import { FACT_PATTERN, MATERIALS, makeFacts } from './planted-facts.ts'
import { longestStall, report, reportRatio, reportShare, timeSideBySide } from './report.ts'

const windows = { quick: { window: 32_000 } }
/** Puts each fact on one line, however the material wrapped it. */
const reply = (request) => repeating(FACT_PATTERN)(request).replace(/(?<!\.)\s+/g, ' ')

async function findEveryFact({ folder }) {
  const host = await loadPlugin(folder, { windows, reply, config: { maxAnswerChars: 200_000, checkAnswers: false } })
  const found = []
  for (const [file, make] of Object.entries(MATERIALS)) {
    for (let seed = 1; seed <= 6; seed++) {
      const facts = makeFacts(1200, seed)
      host.files[file] = await make(file.endsWith('.log') ? 200_000 : 300_000 + seed * 37_001, facts, seed)
      const { answer, status } = await host.squeeze({ file, prompt: 'List every locker code.', split: true })
      const isWhole = /^squeeze: ok.*\nPARTS: read (\d) of \1$/.test(status)
      found.push(...facts.map(({ statement }) => isWhole && answer.includes(statement)))
    }
  }
  await host.unload()
  reportShare('planted facts, in material that fits the parts', found.filter(Boolean).length, found.length, 1)
}

async function findRankedFacts({ folder }, log, facts) {
  const host = await loadPlugin(folder, {
    files: { 'server.log': Buffer.from(log) },
    windows,
    reply,
    config: { maxAnswerChars: 200_000 },
  })
  host.requests = undefined
  let found = 0
  const stall = await longestStall(async () => {
    for (const { question, statement } of facts) {
      if ((await host.squeeze({ file: 'server.log', prompt: question, split: true })).answer.includes(statement))
        found++
    }
  })
  await host.unload()
  reportShare('facts found by ranking in a 20 MB log, on a 32k model', found, facts.length, 0.95)
  report('longest stall meanwhile', `${Math.round(stall)} ms`, '≤ 100 ms', stall <= 100)
}

export async function run({ packed }) {
  await findEveryFact(packed)
  // Far more facts than the parts can hold, so that only its name can single one out.
  const facts = makeFacts(2000, 7)
  const log = MATERIALS['server.log'](20_000_000, facts, 7)
  await findRankedFacts(
    packed,
    log,
    facts.filter((_, index) => index % 100 === 0 || index === 1999),
  )

  const sources = [sourceOf(log)]
  const { question } = facts[0]
  const answer = facts
    .slice(-10)
    .map(({ statement, code }) => `"${statement}" and "not ${statement}", so ${code} or ${code}7.`)
    .join('\n')
  const ours = () => {
    splitMaterial({ sources, room: { chars: 100_000, tokens: 25_000 }, question, maxParts: 8 })
    checkAnswer({ sources, question, answer })
  }
  reportRatio(
    'splitting, ranking and checking 20 MB against splitting it into words',
    await timeSideBySide([ours, () => log.toLowerCase().split(/\s+/)], 3),
    10,
  )
}
