import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { loadPlugin, model } from '../test/support/plugin-host.ts'
import { isEvidenceShown } from './evidence.ts'
import { readCases } from './filings.ts'
import { note, reportShare } from './report.ts'

/** The target for `split` is what release 3.0.0's ranking showed of 58 FinanceBench questions. */
const HELPERS = [
  { nickname: 'small', window: 8192, targets: { search: 0.85, split: 33 / 58 } },
  { nickname: 'large', window: 32_768, targets: { search: 0.97, split: 58 / 58 } },
]

const WAYS = {
  search: {
    title: 'evidence in a single request with `search`',
    argumentsFor: ({ search }) => ({ search }),
    isShown: (question, texts) => texts.length === 1 && isEvidenceShown(question, texts[0]),
  },
  split: {
    title: 'evidence among the requests of `split`, with the question alone',
    argumentsFor: () => ({ split: true }),
    isShown: (question, texts) => isEvidenceShown(question, texts.join('\n')),
  },
}

/** Holds no evidence, but counts as a note, so that `split` makes its last request too. */
const reply = () => 'A passage.'

async function ask(host, question, way) {
  host.requests = []
  const { file, question: prompt } = question
  // A refusal is a miss, and the other questions are still worth measuring.
  const refusal = await host.squeeze({ file, prompt, ...way.argumentsFor(question) }).then(
    () => undefined,
    (error) => error.message,
  )
  // The question may repeat words of its evidence.
  const texts = host.requests.map(({ text }) => text.replaceAll(prompt, ''))
  return {
    id: question.id,
    isUntouched: question.index % 3 === 2,
    refusal,
    isShown: !refusal && way.isShown(question, texts),
    requests: texts.length,
    chars: host.requests.reduce((total, { system, text }) => total + system.length + text.length, 0),
  }
}

function reportTrial({ helper, name, way, results }, verbose) {
  const title = `${helper.window.toLocaleString('en')} tokens, ${way.title}`
  const misses = results.filter(({ isShown }) => !isShown)
  const mean = (field) => results.reduce((total, result) => total + result[field], 0) / results.length
  reportShare(title, results.length - misses.length, results.length, helper.targets[name])
  const untouched = results.filter(({ isUntouched }) => isUntouched)
  note('  of the third not tuned on', `${untouched.filter(({ isShown }) => isShown).length} of ${untouched.length}`)
  const chars = Math.round(mean('chars')).toLocaleString('en')
  note('  sent for a question, on average', `${chars} characters in ${mean('requests').toFixed(1)} requests`)
  for (const { id, refusal } of misses) if (refusal || verbose) note(`  ${id}`, refusal ?? 'not shown')
}

export async function run({ packed, options: { filings, verbose } }) {
  if (!filings) return note('not measured', 'give --filings a folder of filings and their cases.json')
  const host = await loadPlugin(packed.folder, {
    windows: Object.fromEntries(HELPERS.map(({ nickname, window }) => [nickname, { window }])),
    reply,
    config: { checkAnswers: false },
  })
  const trials = HELPERS.flatMap((helper) =>
    Object.entries(WAYS).map(([name, way]) => ({ helper, name, way, results: [] })),
  )
  try {
    // File by file, so that each is converted once and is then in the plugin's cache.
    for (const [file, questions] of Map.groupBy(await readCases(filings), (question) => question.file)) {
      host.files[file] = await readFile(join(filings, file))
      for (const { helper, way, results } of trials) {
        // Alone, so that the larger helper cannot take over from the smaller.
        await host.configure({ models: [model(helper.nickname)] })
        for (const question of questions) results.push(await ask(host, question, way))
      }
      delete host.files[file]
    }
  } finally {
    await host.unload()
  }
  for (const trial of trials) reportTrial(trial, verbose)
}
