import { seededRandom } from '../test/support/random.ts'
import { changeResult, holdsFigure } from './changed-results.ts'
import { loadSource } from './filings.ts'

const SEED = 5
const EXTENSIONS = { csv: 'csv', code: 'ts', log: 'log', docs: 'md', json: 'json', srt: 'srt' }
const LONG_ANSWER_CHARS = 6000

/** The graded answers about filings, and the correct ones again with their result changed. */
export function filingTrials(questions) {
  const trials = { correct: [], changed: [], wrong: [] }
  for (const { id, index, source, question, answer: gold, modelAnswers } of questions) {
    const random = seededRandom(SEED + index)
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

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')

/** Each table as a page under its title, with its true answer and its wrong one. */
export async function rowTrials(cases) {
  const trials = { true: [], wrong: [] }
  for (const { id, title, table, question, answer, wrong, figure } of cases) {
    const rows = table.map((row, at) => `<tr>${row.map((cell) => `<t${at ? 'd' : 'h'}>${escaped(cell)}`).join('')}`)
    const page = `<!doctype html><meta charset="utf-8"><h1>${escaped(title)}</h1><table>${rows.join('')}</table>`
    const trial = { name: String(id), source: await loadSource('source.html', Buffer.from(page)), question }
    trials.true.push({ ...trial, answer })
    trials.wrong.push({ ...trial, answer: wrong, changed: figure.replace('%', '') })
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

export const LINES = {
  contradicted: ['contradicted', 'miscalculated'],
  flagged: ['contradicted', 'miscalculated', 'missing', 'elsewhere'],
}

/** The claims that count against a trial on those lines. Of a changed figure, only one that names it does. */
export const alarmsOf = (trial, claims, line) =>
  claims.filter(
    ({ verdict, text }) => LINES[line].includes(verdict) && (!trial.changed || holdsFigure(text, trial.changed)),
  )
