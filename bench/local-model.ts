import { join } from 'node:path'
import { textOf } from '../test/support/convert.ts'
import { printFigures } from './local-model/figures.ts'
import { HELD_OUT } from './local-model/held-out.ts'
import { isFlagged, judge, judgeCell } from './local-model/judge.ts'
import { REPLY_TOKENS, startModel } from './local-model/model.ts'
import { squeezeThroughHost } from './local-model/through-host.ts'
import { TUNING } from './local-model/tuning.ts'
import { note } from './report.ts'

const SETS = { tuning: TUNING, 'held-out': HELD_OUT }

/** A small real model answers through the real host, and from a plain prompt. */
export async function run({ packed, scratch, options }) {
  if (options.set && !SETS[options.set]) throw new Error(`--set takes one of: ${Object.keys(SETS).join(', ')}`)
  const model = await startModel(options.replies ?? join(scratch, 'replies'), options.verbose ? printReply : undefined)
  try {
    note('model', `${model.name}, temperature 0, replies of at most ${REPLY_TOKENS} tokens`)
    for (const set of options.set ? [options.set] : Object.keys(SETS)) {
      const started = performance.now()
      const documents = await Promise.all(SETS[set].map(async (each) => ({ ...each, text: await plainText(each) })))
      const results = { ...(await askSqueeze(documents, model, packed)), plain: await askPlainly(documents, model) }
      if (options.verbose)
        for (const [way, rows] of Object.entries(results)) for (const row of rows) console.log(way, JSON.stringify(row))
      printFigures(set, results)
      note(`${set}, minutes`, Math.round((performance.now() - started) / 60_000))
    }
  } finally {
    await model.stop()
  }
}

const printReply = (messages, reply) => console.log(JSON.stringify([messages.at(-1).content.split('\n').at(-1), reply]))

/** The plain prompt gets squeeze's own conversion, so that only prompts and checks are compared. */
async function plainText({ files }) {
  const entries = Object.entries(files)
  const texts = entries.map(async ([name, content]) => {
    const text = (await textOf(await content, name)).trim()
    return entries.length > 1 ? `${name}:\n${text}` : text
  })
  return (await Promise.all(texts)).join('\n\n')
}

const judged = ({ kind, text }, question, answer) => ({
  ...{ verdict: judge(question, text, answer, kind === 'tables'), flagged: false },
  ...{ prompt: question[0], answer, kind, isAbsent: !question[1] },
})

async function askPlainly(documents, { ask }) {
  const rows = []
  for (const document of documents)
    for (const question of document.questions)
      rows.push(
        judged(document, question, await ask([{ role: 'user', content: `${document.text}\n\n${question[0]}` }])),
      )
  return rows
}

async function askSqueeze(documents, { ask }, packed) {
  const forms = documents.filter(({ fields }) => fields)
  const batches = [
    forms.map(({ name, fields }) => ({ file: name, prompt: 'List these facts.', fields })),
    ...documents.map(({ name, questions }) => questions.map(([prompt]) => ({ file: name, prompt }))),
  ]
  const files = Object.assign({}, ...documents.map(({ files }) => files))
  const [tables, ...answers] = await squeezeThroughHost({ packed, files, batches, ask })
  return {
    ours: documents.flatMap((document, at) =>
      answers[at].map(({ answer, status }, index) => ({
        ...judged(document, document.questions[index], answer),
        ...{ flagged: isFlagged(status), status },
      })),
    ),
    cells: forms.flatMap((form, at) => judgeTable(form, tables[at])),
  }
}

/** A cell is flagged where a line of doubts names a part of it. */
function judgeTable({ cells }, { answer, status }) {
  const rows = answer.split('\n').slice(2)
  const doubts = status.match(/^(?:UNVERIFIED|CONTRADICTED):.*/gm)?.join() ?? ''
  return cells.flatMap((patterns, row) =>
    patterns.map((expected, column) => {
      const cell = rows[row]?.split('|')[column + 2]?.trim()
      const flagged = Boolean(cell?.split(' ').some((word) => word.length > 1 && doubts.includes(word)))
      return { verdict: judgeCell(expected, cell), flagged, cell, isAbsent: !expected }
    }),
  )
}
