import { countOf, formatCount, oneLine } from '../../common/text.ts'
import type { Material } from '../../loading/material.ts'
import { causeOf } from '../../models/failure-cause.ts'
import type { ModelList } from '../../models/model-list.ts'
import {
  type Attempt,
  type CutShort,
  isAboutSize,
  type ModelProblem,
  type Outage,
  type ReadingProblem,
} from '../../models/models.ts'
import { limitCharsOf } from '../../reading/stated-limit.ts'
import type { Settings } from '../../settings/fields.ts'
import type { SqueezeRequest } from '../squeeze-request.ts'
import { type Explanation, listed, SETTINGS_PAGE, SqueezeError } from './phrases.ts'

interface Circumstances {
  material: Material
  request: SqueezeRequest
  settings: Settings
  modelList: ModelList
}

const OUTAGES: Record<Outage, [what: string, next: string]> = {
  transient: ['could not be reached, or gave no complete reply', 'Try again in a moment'],
  'rate-limit': ['is over its rate limit', 'Try again in a minute'],
  login: ['has a login problem', "Ask the user to check this provider's key in DSH"],
  credit: ['is out of credit', "Ask the user to check this provider's balance"],
  region: ['is not offered in this region', `Ask the user for a model of another provider in ${SETTINGS_PAGE}`],
  forbidden: [
    'was denied access',
    "Ask the user to check that the key may use this model, and that the provider serves the user's network and region",
  ],
  gone: ["is no longer in DSH's list", `Ask the user to choose another in ${SETTINGS_PAGE}`],
  'not-served': ['is not on its server', "Ask the user to check the model's name in DSH, or to install it"],
  'thinking-level': ['refuses the thinking level set for it', `Ask the user to change Thinking in ${SETTINGS_PAGE}`],
}

export const CUT_SHORT: Record<CutShort, string> = {
  budget: 'ran out of output budget',
  loop: 'began to repeat itself and was stopped',
}

/** Goes on from the model's nickname. */
export function describeModelProblem(problem: ModelProblem): string {
  switch (problem.code) {
    case 'unavailable':
      return `${causeOf(problem) === 'server-error' ? 'had a server error' : OUTAGES[problem.outage][0]} (${oneLine([problem.hostCode, problem.detail].filter(Boolean).join(': '), 160)})`
    case 'too-small':
      return `is too small: it takes about ${formatCount(problem.limitChars)} characters of this material (${formatCount(problem.limitTokens)} tokens)${learntReason(problem)}`
    case 'too-long':
      return `is too small by its own word (${oneLine(problem.detail, 160)})`
    case 'filtered':
      return `was stopped by its provider's content filter (${oneLine(problem.detail, 160)})`
    case 'model-timeout':
      return problem.seconds ? `did not finish within ${problem.seconds} s` : 'fell silent, and DSH reported TIMEOUT'
    case 'empty-answer':
      if (problem.cutShort) return `${CUT_SHORT[problem.cutShort]} before it wrote an answer`
      return problem.hasThought ? 'wrote only its thinking' : 'wrote no answer'
    case 'too-many-requests':
      return `had used all ${problem.limit} requests that a call may make`
    case 'model-error':
      return `failed with "${oneLine(problem.hostCode, 60)}" (${oneLine(problem.detail, 160)})`
  }
}

function learntReason({ learntWindow, minuteTokens }: Extract<ModelProblem, { code: 'too-small' }>): string {
  const shared = 'for the instructions, the material and the answer together'
  if (minuteTokens) return `, since its provider allows ${formatCount(minuteTokens)} tokens a minute ${shared}`
  return learntWindow ? `, since its server has shown a window of ${formatCount(learntWindow)} tokens ${shared}` : ''
}

export const describeAttempt = ({ nickname, problem }: Attempt): string =>
  `${nickname} ${describeModelProblem(problem)}`

export function readingError(problem: ReadingProblem, circumstances: Circumstances): SqueezeError {
  const { attempts, partsNeeded, offered } = problem
  const what = attempts.map((attempt) => `model ${describeAttempt(attempt)}`).join('; ')
  // A model that was big enough and failed is nearer to an answer than one that is too small.
  const decisive = attempts.findLast((attempt) => !isAboutSize(attempt.problem))
  if (!decisive)
    return new SqueezeError(problem, explainTooBig(what, attempts, { partsNeeded, offered }, circumstances))

  const { kind, next } = explainFailure(decisive.problem)
  const { request, settings } = circumstances
  const untried = settings.models.filter(({ nickname }) => !attempts.some((attempt) => attempt.nickname === nickname))
  const alternatives = [
    ...(untried.length > 0
      ? [
          `set \`model\` to ${listed(
            untried.map(({ nickname }) => nickname),
            'or',
          )}`,
        ]
      : []),
    ...(partsNeeded && settings.maxParts > 1 && !request.split ? ['set `split` to true for the smaller model'] : []),
  ]
  return new SqueezeError(problem, { kind, what, next: [next, ...alternatives].join(', or ') })
}

function explainFailure(problem: ModelProblem): Omit<Explanation, 'what'> {
  if (problem.code === 'unavailable' && problem.retryAfterMs) {
    return { kind: 'MODEL UNAVAILABLE', next: `Try again in ${Math.ceil(problem.retryAfterMs / 1000)} s` }
  }
  if (problem.code === 'unavailable') return { kind: 'MODEL UNAVAILABLE', next: OUTAGES[problem.outage][1] }
  if (problem.code === 'filtered') {
    return {
      kind: 'NO ANSWER',
      next: `Another question will not help. Send only the part that you need, or ask the user for a model of another provider in ${SETTINGS_PAGE}`,
    }
  }
  if (problem.code === 'model-timeout') {
    return {
      kind: 'TIMED OUT',
      next: `Send less material, or ask the user to raise the time limit in ${SETTINGS_PAGE}`,
    }
  }
  if (problem.code === 'model-error' && problem.overBudget) {
    return {
      kind: 'NO ANSWER',
      next: `Ask the user for another model in ${SETTINGS_PAGE}, as this one refuses even a small output budget`,
    }
  }
  if (causeOf(problem) === 'only-thinking') {
    return {
      kind: 'NO ANSWER',
      next: `Try once more, then ask the user to turn this model's thinking down or off, or to choose another in ${SETTINGS_PAGE}`,
    }
  }
  const next =
    causeOf(problem) === 'out-of-budget'
      ? `Send less material, or ask the user to lower Thinking, raise the output budget or check Context window in ${SETTINGS_PAGE}`
      : `Try again with a plainer question, or ask the user to test the model in ${SETTINGS_PAGE}`
  return { kind: 'NO ANSWER', next }
}

function explainTooBig(
  attemptsText: string,
  attempts: Attempt[],
  { partsNeeded, offered }: Pick<ReadingProblem, 'partsNeeded' | 'offered'>,
  { material, request, settings, modelList }: Circumstances,
): Explanation {
  const { sources, size, foundLines } = material
  const { chars, tokens } = offered ?? { ...size, chars: material.chars }
  const [only] = sources.length === 1 ? sources : []
  const pageCount = only?.document.paging?.count
  const narrowing = [
    ...(pageCount ? [`\`pages\` (it has ${formatCount(pageCount)})`] : []),
    ...(only ? ['`lines`'] : []),
    '`find`',
  ]
  const larger = settings.models.filter((model) => {
    const helper = attempts.every(({ nickname }) => nickname !== model.nickname) && modelList.known(model)
    return helper && limitCharsOf(helper, settings) >= Math.max(chars, size.tokens * 2.5)
  })
  const refused = attempts.some(({ problem }) => problem.code === 'too-long' && !problem.minuteTokens)
  const isOverMinute = attempts.some(({ problem }) => causeOf(problem) === 'over-minute')
  const hasTables = sources.some(({ document }) => document.tableChars > document.chars / 2)
  const queried = hasTables
    ? 'its tables (t1, t2…)'
    : (foundLines !== undefined || sources.some(({ document }) => document.isLog)) && 'lines(file, line, text)'
  const steps = [
    ...(request.sql ? ['make the result of `sql` smaller, by aggregating or with WHERE or LIMIT'] : []),
    ...(queried && !request.sql ? [`set \`sql\` to a SELECT on ${queried}, for exact sums, counts and rows`] : []),
    ...(partsNeeded && !request.search
      ? ['set `search` to words and phrases that the source would use, to look something up in one request']
      : []),
    ...(larger.length > 0
      ? [
          `set \`model\` to ${listed(
            larger.map(({ nickname }) => nickname),
            'or',
          )}`,
        ]
      : []),
    ...(partsNeeded && settings.maxParts > 1 && !request.split ? [splitStep(partsNeeded, settings.maxParts)] : []),
    ...(request.sql ? [] : [`narrow it with ${listed(narrowing, 'or')}`]),
    ...(only ? [] : [material.files ? 'name a smaller folder, a glob or single files' : 'send fewer sources']),
    ...(request.question.length > chars ? ['shorten `prompt`'] : []),
    ...(refused ? [`ask the user to set the model's true Context window in ${SETTINGS_PAGE}`] : []),
    ...(isOverMinute ? ["ask the user to raise the provider's limit for the minute, as waiting will not help"] : []),
    ...(larger.length === 0 && !refused && !isOverMinute ? ['ask the user for a larger model'] : []),
  ]
  const what = `the ${request.sql ? "query's result" : 'material'} is ${formatCount(chars)} characters (about ${formatCount(tokens)} tokens), and ${attemptsText}`
  const found = foundLines === undefined ? '' : `. FOUND: ${countOf(foundLines, 'line')} matched`
  return { kind: 'TOO BIG', what: what + found, next: `You can ${steps.join(', or ')}` }
}

function splitStep(partsNeeded: number, maxParts: number): string {
  const limit = partsNeeded > maxParts ? `, of which the ${maxParts} that best match the question are read` : ''
  return `set \`split\` to true for a summary or a full list (it takes ${countOf(partsNeeded, 'part')}${limit})`
}
