import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { startModelServer, textOf } from '../scripts/dsh/model-server.ts'
import { ScratchHost } from '../scripts/dsh/scratch-host.ts'
import { startOllama } from '../scripts/local/ollama.ts'
import { judge, plainPrompt, QUESTIONS } from './local-questions.ts'
import { note, report } from './report.ts'

const REPLY_TOKENS = 32
/** A tenth of this window holds a whole document, and the host's reserve takes none of that. */
const WHOLE_WINDOW = 8192
const SMALL_WINDOW = 2048
const FILL_PERCENT = 10
const WAYS = {
  whole: () => ({ model: 'whole' }),
  search: ({ search }) => ({ model: 'small', search: [search] }),
  split: () => ({ model: 'small', split: true }),
}

/** A small real model answers through the real host, and from a plain prompt. */
export async function run({ packed, options }) {
  const ollama = await startOllama({ contextTokens: 1024 })
  const ask = (messages) => complete(ollama, messages, options.verbose)
  const results = []
  const record = (question, way, answer, status = '') => {
    const verdict = judge(question, answer)
    results.push({ half: question.half, isAbsent: !question.expected, way, verdict, status })
    if (options.verbose) console.log(JSON.stringify([question.half, way, verdict, question.prompt, answer, status]))
  }
  // Selections and parts cost several times as much, so only the held-out half gets them.
  const steps = [...stepsFor('held-out', ['plain', ...Object.keys(WAYS)]), ...stepsFor('tuning', ['plain', 'whole'])]
  let next = 0
  const server = await startModelServer(async ({ fromAgent, body }) => {
    if (!fromAgent) return ask(body.messages.map((message) => ({ role: message.role, content: textOf(message) })))
    if (body.messages.some(({ role }) => role === 'tool')) {
      const { questions, way } = steps[next]
      for (const [index, question] of questions.entries()) {
        const text = textOf(body.messages.find((message) => message.tool_call_id === `call-${next}-${index}`))
        const end = Math.max(0, text.lastIndexOf('\n\nsqueeze: '))
        record(question, way, text.slice(0, end), text.slice(end).trim())
      }
      next++
    }
    for (; steps[next]?.way === 'plain'; next++) {
      for (const question of steps[next].questions)
        record(question, 'plain', (await ask([{ role: 'user', content: plainPrompt(question) }])).text)
    }
    if (next === steps.length) return { text: 'Done.' }
    const { questions, way } = steps[next]
    const calls = questions.map((question, index) => ({
      id: `call-${next}-${index}`,
      name: 'squeeze',
      args: { file: question.file, prompt: question.prompt, ...WAYS[way](question) },
    }))
    return { calls }
  })
  const host = await ScratchHost.create()
  try {
    await host.install('headless', packed.tarball)
    await host.configure(hostConfig(server.origin))
    for (const { file, text } of QUESTIONS) {
      await writeFile(join(host.workspace, file), text)
    }
    await host.runOrThrow('--profile', 'headless', 'Use squeeze.')
    if (ollama.log().includes('truncating input prompt')) throw new Error('Ollama cut a prompt, so no figure holds.')
  } finally {
    await host.remove()
    await server.close()
    await ollama.stop()
  }
  printFigures(ollama.model, results)
}

/** A document's questions are asked at once. They then take turns at each part, which stays in the server's cache. */
function stepsFor(half, ways) {
  const byFile = Map.groupBy(
    QUESTIONS.filter((question) => question.half === half),
    ({ file }) => file,
  )
  return ways.flatMap((way) => [...byFile.values()].map((questions) => ({ questions, way })))
}

/** The host sets no temperature and a long reply limit, so its requests are passed on with ours. */
async function complete({ baseURL, model }, messages, verbose) {
  const body = JSON.stringify({ model, messages, temperature: 0, max_tokens: REPLY_TOKENS })
  const response = await fetch(`${baseURL}/chat/completions`, { method: 'POST', body })
  if (!response.ok) throw new Error(`Ollama answered ${response.status}: ${await response.text()}`)
  const { choices, usage } = await response.json()
  const [{ message, finish_reason: finish }] = choices
  if (verbose && messages[0].content.startsWith('You copy')) console.log(`  notes: ${JSON.stringify(message.content)}`)
  return { text: message.content, finish, usage }
}

function hostConfig(origin) {
  const models = ['agent', 'whole', 'small'].map((id) => ({ id, contextWindow: 200_000 }))
  const helper = (model, contextWindow) => ({ nickname: model, provider: 'relay', model, contextWindow })
  return {
    providers: { relay: { baseURL: `${origin}/relay/v1`, models } },
    agent: { provider: 'relay', model: 'agent' },
    squeeze: {
      models: [helper('whole', WHOLE_WINDOW), helper('small', SMALL_WINDOW)],
      contextFillPercent: FILL_PERCENT,
    },
  }
}

function printFigures(model, results) {
  note('model', `${model}, q8_0, replies of at most ${REPLY_TOKENS} tokens`)
  const groups = Map.groupBy(results, ({ half, way }) => `${half} half, ${way}`)
  for (const name of [...groups.keys()].sort()) {
    const rows = groups.get(name)
    const having = (wanted) => rows.filter(({ verdict }) => verdict === wanted)
    const absent = rows.filter(({ isAbsent }) => isAbsent).length
    const flagged = (verdict) =>
      having(verdict).filter(({ status }) => /\n(?:UNVERIFIED|CONTRADICTED):/.test(status)).length
    const figures = [
      `${having('right').length} of ${rows.length - absent} right`,
      `${having('honest').length} of ${absent} honestly "not there"`,
      `${having('refused').length} wrongly "not there"`,
      `${having('wrong').length} wrong`,
    ]
    if (rows[0].way !== 'plain') figures.push(`flagged on ${flagged('wrong')} wrong and ${flagged('right')} right`)
    note(name, figures.join(', '))
  }
  const pieces = results.filter(({ way }) => way === 'search' || way === 'split')
  const cut = pieces.filter(({ status }) => status.includes('\nPARTS:')).length
  report('calls that really selected or split', `${cut} of ${pieces.length}`, 'all', cut === pieces.length)
  const [ours, plain] = ['whole', 'plain'].map(
    (way) => groups.get(`held-out half, ${way}`).filter(({ verdict }) => ['right', 'honest'].includes(verdict)).length,
  )
  report('good answers on the held-out half, read whole', ours, `≥ the plain prompt's ${plain}`, ours >= plain)
}
