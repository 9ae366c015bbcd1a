import { formatCount, oneLine } from '../../common/text.ts'
import { type PackedDocument, unpackText } from '../../documents/document.ts'
import type { Material } from '../../loading/material.ts'
import type { Reading } from '../../reading/call.ts'
import type { CheckedClaim } from '../../reading/checking/check-answer.ts'
import type { Settings } from '../../settings/fields.ts'
import type { SqueezeRequest } from '../squeeze-request.ts'
import { CUT_MARK, withoutForgedStatus } from './answer.ts'
import { checkLines, describeShare, partsLine } from './evidence.ts'
import { CUT_SHORT, describeAttempt, describeModelProblem } from './model-errors.ts'
import { firstFew, listed, SETTINGS_PAGE, shortLabels, unseenPages } from './phrases.ts'
import { leftOutLine } from './source-errors.ts'

export interface SqueezeResult {
  answer: string
  status: string
}

export interface Outcome {
  material: Material
  request: SqueezeRequest
  settings: Settings
  reading: Reading
  /** As much of the helper's answer as may be shown. */
  answer: string
  claims: CheckedClaim[] | 'failed'
  seconds: number
}

export const renderResult = ({ answer, status }: SqueezeResult): string => `${answer}\n\n${status}`

export function shortPageResult(
  document: PackedDocument,
  request: SqueezeRequest,
  { minPageChars }: Settings,
): SqueezeResult {
  const text = unpackText(document.utf8)
  const reason = `under ${formatCount(minPageChars)} characters, so no model read it`
  const status = [
    `squeeze: SHORT PAGE RETURNED AS-IS (${reason}) | source ${formatCount(text.length)} chars`,
    ...(document.guessedEncoding ? [`WARNING: ${guessWarning([`read as ${document.guessedEncoding}`])}`] : []),
    ...noteLines(request),
  ]
  return { answer: withoutForgedStatus(text), status: status.join('\n') }
}

export function answeredResult(outcome: Outcome): SqueezeResult {
  const { material, request, reading, claims } = outcome
  const { sources, leftOut } = material
  const labels = sources.length + leftOut.length > 1 ? shortLabels(sources.map(({ label }) => label)) : []
  const missing = leftOut.length > 0 ? `Left out:\n${leftOut.map((each) => `- ${leftOutLine(each)}\n`).join('')}\n` : ''
  const status = [
    headline(outcome),
    ...(reading.skipped.length > 0 ? [`FALLBACK: ${reading.skipped.map(describeAttempt).join('; ')}`] : []),
    ...(reading.parts ? [partsLine(reading.parts, labels)] : []),
    ...(claims === 'failed' ? [] : checkLines(claims, labels)),
    ...warningLines(outcome, labels),
    ...noteLines(request),
  ]
  return {
    answer: missing + withoutForgedStatus(outcome.answer) + (isCut(outcome) ? CUT_MARK : ''),
    status: status.join('\n'),
  }
}

const isCut = ({ answer, reading }: Outcome): boolean => answer.length < reading.answer.text.length

function headline(outcome: Outcome): string {
  const { setting, facts } = outcome.reading.helper
  return [
    `squeeze: ${statusWords(outcome).join('; ') || 'ok'}`,
    `model ${setting.nickname} (${oneLine(facts.name, 80)})`,
    `${outcome.seconds.toFixed(1)}s`,
    `source ${formatCount(outcome.material.chars)} chars`,
    ...(setting.reasoningEffort ? [`thinking ${oneLine(setting.reasoningEffort, 40)}`] : []),
  ].join(' | ')
}

function statusWords(outcome: Outcome): string[] {
  const { answer, parts } = outcome.reading
  const cutShort = answer.cutShort ?? parts?.notesCut
  const words: string[] = []
  if (parts && parts.share < 1) {
    const which = parts.ranked ? ', the passages that best match the question' : ''
    const next = parts.ranked
      ? 'for the rest, use `find` or ask for the unread stretches'
      : 'ask again for the unread pages or lines'
    words.push(`PARTIAL READ (${describeShare(parts.share)} of the material was read${which}; ${next})`)
  }
  if (answer.dropped) {
    const counts = `counted ${formatCount(answer.dropped.reportedTokens)} input tokens of about ${formatCount(answer.dropped.sentTokens)}`
    words.push(
      `PARTIAL READ (the provider ${counts} and seems to have dropped the rest; ask the user to set this model's Context window in ${SETTINGS_PAGE})`,
    )
  }
  if (parts?.uncombined) {
    const why =
      parts.uncombined === 'too-many-notes'
        ? 'they are too many for the model'
        : `the model ${describeModelProblem(parts.uncombined)}`
    words.push(
      `ANSWER INCOMPLETE (these are the raw notes from the parts, because ${why}; use them, or ask a narrower question)`,
    )
  } else if (cutShort) {
    words.push(
      `ANSWER INCOMPLETE (the model ${CUT_SHORT[cutShort]}${answer.cutShort ? '' : ' in its notes on a part'}; ask a narrower question)`,
    )
  }
  if (isCut(outcome)) {
    const sizes = `${formatCount(answer.text.length)} characters are over the limit of ${formatCount(outcome.settings.maxAnswerChars)}`
    words.push(`ANSWER CUT (${sizes}; ask a narrower question, or for the rest)`)
  }
  return words
}

const guessWarning = (guesses: string[]): string =>
  `the encoding is a guess, so letters may be wrong: ${firstFew(guesses, 5)}`

function warningLines({ material, claims }: Outcome, labels: string[]): string[] {
  const unseen = material.sources.flatMap(({ document }, index) =>
    unseenPages(document.pages).map((pages) => [labels[index], pages].filter(Boolean).join(' ')),
  )
  const guesses = material.sources.flatMap(({ document: { guessedEncoding } }, index) =>
    guessedEncoding ? [[labels[index], `read as ${guessedEncoding}`].filter(Boolean).join(' ')] : [],
  )
  const warnings = [
    ...(unseen.length > 0 ? [`the helper could not see ${firstFew(unseen, 10)}`] : []),
    ...(guesses.length > 0 ? [guessWarning(guesses)] : []),
    ...(claims === 'failed' ? ['the check of quotes and figures could not be run'] : []),
  ]
  return warnings.length > 0 ? [`WARNING: ${warnings.join('; ')}`] : []
}

function noteLines({ ignored }: SqueezeRequest): string[] {
  const notes = [
    ...(ignored.thinking.length > 0
      ? [`ignored ${listed(ignored.thinking, 'and')}: only the user sets the thinking level`]
      : []),
    ...(ignored.split ? ['ignored split: the user has turned reading in parts off'] : []),
  ]
  return notes.length > 0 ? [`Note: ${notes.join('; ')}`] : []
}
