import { checkAnswer } from '../src/checking/check-answer.ts'
import { alarmsOf, answerTrials, filingTrials, longTrial, rowTrials } from './checking-trials.ts'
import { loadFiling, loadFilings, readCases } from './filings.ts'
import { note, percent, report, reportRatio, timeSideBySide } from './report.ts'

/** Rules are tuned on two thirds of each set. The rest shows how they do on answers never seen. */
const PARTS = { tuned: ({ index }) => index % 3 !== 2, untouched: ({ index }) => index % 3 === 2 }
const MAX_SHARE_OF_CONVERTING = 0.1

const check = ({ source, question, answer }) => checkAnswer({ sources: [source], question, answer })

function score(name, trials, line, { atMost, atLeast }, verbose) {
  const results = trials.map((trial) => ({ ...trial, alarms: alarmsOf(trial, check(trial), line) }))
  const count = results.filter(({ alarms }) => alarms.length > 0).length
  const share = count / results.length
  const figure = `${count} of ${results.length}, ${percent(share)}`
  if (atMost) report(`${name} ${line}`, figure, `≤ ${percent(atMost)}`, share <= atMost)
  else if (atLeast) report(`${name} ${line}`, figure, `≥ ${percent(atLeast)}`, share >= atLeast)
  else note(`${name} ${line}`, figure)
  if (!verbose || !(atMost || atLeast)) return
  for (const { name, changed, alarms } of results.filter(({ alarms }) => alarms.length > 0 === Boolean(atMost))) {
    const claims = alarms.map(({ text, verdict, why, about = '', belongsTo = '' }) =>
      `${text} ${why ?? verdict} ${about} ${belongsTo}`.trim(),
    )
    note(`  ${name}`, claims.join('; ') || `${changed ?? 'nothing'} passed`)
  }
}

export function scoreFilings(part, questions, verbose) {
  const { correct, changed, wrong } = filingTrials(questions.filter(PARTS[part]))
  score(`filings, ${part}, correct answers`, correct, 'contradicted', { atMost: 0.05 }, verbose)
  score(`filings, ${part}, correct answers`, correct, 'flagged', { atMost: 0.2 }, verbose)
  score(`filings, ${part}, changed results`, changed, 'flagged', { atLeast: 0.85 }, verbose)
  score(`filings, ${part}, wrong answers`, wrong, 'flagged', {})
}

export async function scoreAnswers(part, folder, verbose) {
  const read = async (file) => (await readCases(folder, file)).filter(PARTS[part])
  const rows = await rowTrials(await read('rows.json'))
  score(`rows, ${part}, true answers`, rows.true, 'contradicted', { atMost: 0.05 }, verbose)
  score(`rows, ${part}, true answers`, rows.true, 'flagged', {})
  score(`rows, ${part}, wrong figures`, rows.wrong, 'contradicted', { atLeast: 0.7 }, verbose)
  const everyday = await answerTrials(await read('everyday.json'))
  score(`everyday, ${part}, true answers`, everyday.true, 'contradicted', { atMost: 2 / 30 }, verbose)
  score(`everyday, ${part}, true answers`, everyday.true, 'flagged', { atMost: 0.5 }, verbose)
  score(`everyday, ${part}, wrong answers`, everyday.wrong, 'contradicted', { atLeast: 7 / 18 }, verbose)
  score(`everyday, ${part}, wrong answers`, everyday.wrong, 'flagged', {})
  const cases = await answerTrials(await read('cases.json'))
  score(`cases, ${part}, true answers`, cases.true, 'flagged', { atMost: 1 / 28 }, verbose)
  score(`cases, ${part}, wrong answers`, cases.wrong, 'flagged', { atLeast: 19 / 20 }, verbose)
}

async function measureFilings({ filings, verbose }) {
  const questions = await loadFilings(filings)
  for (const part of Object.keys(PARTS)) scoreFilings(part, questions, verbose && part === 'tuned')

  const long = longTrial(questions)
  reportRatio(
    `checking ${long.answer.length} characters against ${long.source.document.paging.count} pages, against converting them`,
    await timeSideBySide([() => check(long), () => loadFiling(filings, long.file)], 3),
    MAX_SHARE_OF_CONVERTING,
  )
}

async function measureAnswers({ answers, verbose }) {
  for (const part of Object.keys(PARTS)) await scoreAnswers(part, answers, verbose && part === 'tuned')
}

export async function run({ options }) {
  if (options.filings) await measureFilings(options)
  else note('filings skipped', 'give --filings FOLDER, with PDFs and a cases.json of questions and graded answers')
  if (options.answers) await measureAnswers(options)
  else
    note('answers skipped', 'give --answers FOLDER, with labelled answers in cases.json, everyday.json and rows.json')
}
