import { seededRandom } from '../test/support/random.ts'
import { changeResult, holdsFigure } from './changed-results.ts'
import { loadSource } from './filings.ts'

const SEED = 5
const EXTENSIONS = { csv: 'csv', code: 'ts', log: 'log', docs: 'md', json: 'json', srt: 'srt' }
const LONG_ANSWER_CHARS = 6000

/** The graded answers about filings, and the correct ones again with their result changed. */
export function filingTrials(questions) {
  const random = seededRandom(SEED)
  const trials = { correct: [], changed: [], wrong: [] }
  for (const { id, source, question, answer: gold, modelAnswers } of questions) {
    for (const { run, correct, text } of modelAnswers) {
      const trial = { name: `${id} ${run}`, source, question, answer: text }
      trials[correct ? 'correct' : 'wrong'].push(trial)
      const change = correct && changeResult(text, gold, random)
      if (change) trials.changed.push({ ...trial, ...change })
    }
  }
  return trials
}

export async function answerTrials(cases) {
  const trials = { true: [], wrong: [] }
  for (const each of cases) {
    const file = `source.${EXTENSIONS[each.name.split('-')[0]] ?? 'txt'}`
    trials[each.truth].push({ ...each, source: await loadSource(file, Buffer.from(each.source)) })
  }
  return trials
}

/** Real answers joined, against the filing with the most pages. Those about that filing come first. */
export function longTrial(questions) {
  const pagesOf = ({ source }) => source.document.paging.count
  const longestFirst = questions.toSorted((a, b) => pagesOf(b) - pagesOf(a))
  const answers = longestFirst.flatMap(({ modelAnswers }) => modelAnswers.map(({ text }) => text))
  return { ...longestFirst[0], answer: answers.join('\n\n').slice(0, LONG_ANSWER_CHARS) }
}

/** A changed result counts as flagged only if it is itself named. */
export function judge(trial, claims) {
  const unverified = claims.filter(({ verdict }) => verdict !== 'found' && verdict !== 'calculated')
  const flagged = unverified.some(({ text }) => !trial.changed || holdsFigure(text, trial.changed))
  return { ...trial, claims, unverified, flagged }
}
