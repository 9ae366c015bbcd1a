import { checkAnswer } from '../src/checking/check-answer.ts'
import { answerTrials, filingTrials, judge, longTrial } from './checking-trials.ts'
import { loadFiling, loadFilings, readCases } from './filings.ts'
import { note, percent, report, reportRatio, timeSideBySide } from './report.ts'

const MAX_TRUE_FLAGGED = 0.15
const MIN_CHANGED_NAMED = 0.9
const MIN_WRONG_FLAGGED = 0.7
const MAX_SHARE_OF_CONVERTING = 0.1

const check = ({ source, question, answer }) => checkAnswer({ sources: [source], question, answer })

/** Trials with `atMost` should pass the check, and all others should be flagged. */
function reportFlagged(name, trials, { atMost, atLeast, verbose }) {
  const results = trials.map((trial) => judge(trial, check(trial)))
  const count = results.filter(({ flagged }) => flagged).length
  const share = count / results.length
  const figure = `${count} of ${results.length}, ${percent(share)}`
  if (atMost) report(name, figure, `≤ ${percent(atMost)}`, share <= atMost)
  else if (atLeast) report(name, figure, `≥ ${percent(atLeast)}`, share >= atLeast)
  else note(name, figure)
  if (!verbose) return
  for (const miss of results.filter(({ flagged }) => flagged === Boolean(atMost))) {
    const change = miss.changed ? ` (${miss.result} to ${miss.changed})` : ''
    const claims = miss.unverified.map(({ text, verdict }) => `${JSON.stringify(text)} ${verdict}`)
    note(`  ${miss.name}${change}`, claims.join('; ') || 'nothing flagged')
  }
}

async function measureFilings({ filings, verbose }) {
  const questions = await loadFilings(filings)
  const { correct, changed, wrong } = filingTrials(questions)
  reportFlagged('filings, correct answers flagged', correct, { atMost: MAX_TRUE_FLAGGED, verbose })
  reportFlagged('filings, results named after one digit is changed', changed, { atLeast: MIN_CHANGED_NAMED, verbose })
  reportFlagged('filings, wrong answers flagged', wrong, { verbose })

  const long = longTrial(questions)
  reportRatio(
    `checking ${long.answer.length} characters against ${long.source.document.paging.count} pages, against converting them`,
    await timeSideBySide([() => check(long), () => loadFiling(filings, long.file)], 3),
    MAX_SHARE_OF_CONVERTING,
  )
}

async function measureAnswers({ answers, verbose }) {
  const trials = await answerTrials(await readCases(answers))
  reportFlagged('answers, true ones flagged', trials.true, { atMost: MAX_TRUE_FLAGGED, verbose })
  reportFlagged('answers, wrong ones flagged', trials.wrong, { atLeast: MIN_WRONG_FLAGGED, verbose })
}

export async function run({ options }) {
  if (options.filings) await measureFilings(options)
  else note('filings skipped', 'give --filings FOLDER, with PDFs and a cases.json of questions and graded answers')
  if (options.answers) await measureAnswers(options)
  else note('answers skipped', 'give --answers FOLDER, with a cases.json of short sources and labelled answers')
}
