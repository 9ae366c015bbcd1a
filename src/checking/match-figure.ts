import type { Span } from '../documents/document.ts'
import { type FigureClaim, figuresIn } from './claims.ts'
import type { Corpus } from './corpus.ts'
import { datesIn } from './dates.ts'
import { type Figure, figureOf, isYear, roundsTo, significantDigits } from './figures.ts'
import type { WrittenNumber } from './numbers.ts'
import { areOpposed, type Direction, directionOf, qualifiersClash, qualifiersOf } from './qualifiers.ts'
import { isMoney, isPercent, isTemperature, sizesOf, unitsClash } from './units.ts'

/** A figure of the answer, with what the words around it say. */
export interface Asked {
  claim: FigureClaim
  /** The scales that it may have: its own, or none and those that the question or the answer declares. */
  scales: number[]
  /** How finely it is meant. "About 1,200" is meant to the hundred. */
  step: number
  direction: Direction
  qualifiers: ReturnType<typeof qualifiersOf>
  isProfit: boolean
  /** What it counts, as in "11 members". */
  noun?: string
  isOperand: boolean
  /** Money with nothing around it that could lend it a scale, as a table's heading or "$4 to $5 million" does. */
  isWholeSum: boolean
}

const HEDGE = /(?:about|around|roughly|nearly|approx\w{0,8}\.?|almost|[~≈约近])\s?$/i
const IN_A_NAME = /(?:\d[a-f]{1,6}|[A-Z]{2}-|[a-z]_)$|(?<![A-Z]{2}|\b[vx]|Rs|\\[nt])(?<=[A-Za-z])$/
const SECTION_NUMBER = /^#{0,6} ?\d{1,2}(?:(?:\.\d{1,2}){1,3}\.?|[.)]) +[\p{Lu}\p{Lo}]/u
const PERCENT_SIGN = /%|％|percent|margin|率|占比/i
const PERCENT_REACH = 3000
/** How much text beside a figure is read for a hedge or a profit, for what it counts, and for a date around it. */
const WORD_REACH = 16
const NOUN_REACH = 24
const DATE_REACH = 24
const MAX_DATE_OR_SECTION_PART = 999
/** The zeros of a hedged figure stop being rounding once a step is more than this part of it. */
const MIN_HEDGED_STEPS = 50
const MIN_ROUNDED_DIGITS = 2
const SAME_UNIT_ODDS = 1
/** In digits. */
const ROUNDING_COST = 0.5
/** A large sum that a sentence writes out in full is meant as it stands. */
const MIN_SUM_IN_FULL = 1e5
/** A table's scale may be stated where we cannot see it, but only a long number proves anything then. */
const MIN_DIGITS_WITHOUT_SCALE = 4

export function ask(claim: FigureClaim, prose: string, declaredScales: number[], isOperand: boolean): Asked {
  const { figure, start, end } = claim
  let { step } = figure
  if (HEDGE.test(prose.slice(Math.max(0, start - WORD_REACH), start)))
    while (step < figure.value / MIN_HEDGED_STEPS && Math.round(figure.value / step) % 10 === 0) step *= 10
  const canBeScaled = figure.unit === undefined || isMoney(figure.unit)
  const sentence = prose.slice(claim.sentence.start, claim.sentence.end)
  const mayBorrowScale =
    isOperand || declaredScales.length > 0 || sentence.includes('|') || figuresIn(sentence).some(({ scale }) => scale)
  return {
    claim,
    scales: figure.scale ? [figure.scale] : [1, ...(canBeScaled ? declaredScales : [])],
    step,
    isOperand,
    isWholeSum: isMoney(figure.unit) && !mayBorrowScale,
    direction: directionOf(prose, figure),
    qualifiers: qualifiersOf(prose, figure),
    isProfit: /(?:profit of |盈利)$/i.test(prose.slice(Math.max(0, start - WORD_REACH), start)),
    noun: figure.unit || figure.scale ? undefined : nounAfter(prose, end),
  }
}

export const nounAfter = (text: string, end: number): string | undefined =>
  /^ (\p{Ll}{3,20}s)(?!\p{L})/u.exec(text.slice(end, end + NOUN_REACH))?.[1]

/** The first three digits, which no scale changes. */
export const leadingDigits = (value: number): number =>
  value > 0 ? Math.floor((value / 10 ** Math.floor(Math.log10(value) + 1e-12)) * 100 + 1e-9) : 0

/** Those of every number that could be this figure, in another unit or before rounding. */
export function leadingDigitsFor({ claim: { figure }, step }: Asked): Set<number> {
  const keys = new Set<number>()
  const { value, unit } = figure
  for (const size of unit ? sizesOf(unit) : [1]) {
    const factor = (unit?.size ?? 1) / size
    const last = leadingDigits((value + step / 2) * factor)
    keys.add(leadingDigits(value * factor))
    if (value === 0) continue
    for (let key = leadingDigits((value - step / 2) * factor); keys.add(key) && key !== last; )
      key = key >= 999 ? 100 : key + 1
  }
  return keys
}

/** Whether a number of the source says what the figure does, and the log of the odds against its doing so by chance. */
export function agreement(
  asked: Asked,
  number: WrittenNumber,
  corpus: Corpus,
): { span: Span; odds: number; sameUnit: boolean } | undefined {
  const { figure } = asked.claim
  const { text } = corpus
  const seen = figureOf(text, number)
  const sameUnit = figure.unit !== undefined && figure.unit.kind === seen.unit?.kind
  if (unitsClash(figure.unit, seen.unit)) return undefined
  const digits = agreeingDigits(asked, seen, corpus)
  if (
    digits === undefined ||
    !isFigure(corpus, seen, number) ||
    !agreesInDirection(asked, seen, text) ||
    qualifiersClash(asked.qualifiers, text, seen) ||
    countsAnother(asked, seen, corpus)
  )
    return undefined
  return {
    span: { start: seen.start, end: seen.end },
    odds: digits * Math.LN10 + (sameUnit ? SAME_UNIT_ODDS : 0),
    sameUnit,
  }
}

/** How many digits agree, less for what had to be assumed. */
function agreeingDigits(
  { claim: { figure }, scales, step, isWholeSum }: Asked,
  seen: Figure,
  corpus: Corpus,
): number | undefined {
  const digits = significantDigits(figure)
  const inSize = figure.unit && seen.unit ? seen.unit.size / figure.unit.size : 1
  const equals = (factor: number): number | undefined => {
    const exact = seen.value * factor * inSize
    if (roundsTo(exact, figure.value, 0)) return digits
    // A whole count is not rounded, and a single digit would match a tenth of all numbers.
    const mayRound = (figure.unit ?? figure.scale ?? step !== 1) && (digits >= MIN_ROUNDED_DIGITS || figure.scale)
    return mayRound && roundsTo(exact, figure.value, step) ? digits - ROUNDING_COST : undefined
  }
  if (isPercent(figure.unit) && !seen.unit) {
    if (seen.scale) return undefined
    const isInPercent = (): boolean => {
      const words = corpus.wordsAround(seen)
      const before = corpus.text.slice(Math.max(0, seen.start - PERCENT_REACH), seen.start)
      return PERCENT_SIGN.test(words) || (words.includes('\t') && before.includes('%'))
    }
    const asWritten = equals(1)
    return asWritten !== undefined && isInPercent() ? asWritten : seen.value < 1 ? equals(100) : undefined
  }
  if (isPercent(seen.unit) && !figure.unit) return figure.scale ? undefined : (equals(1) ?? equals(0.01))
  // Written without its scale, a figure claims none, unless it is given as a whole sum: "$450" for "$450 million".
  if (!figure.scale && !(isWholeSum && seen.scale) && equals(1) !== undefined) return equals(1)
  const isInFull = isMoney(seen.unit) && seen.value >= MIN_SUM_IN_FULL && !corpus.isInRow(seen.start)
  const declared = seen.scale ? [seen.scale] : [1, ...(isInFull ? [] : corpus.scalesAt(seen.start))]
  const found = scales.flatMap((own) => declared.flatMap((theirs) => equals(theirs / own) ?? []))
  if (found.length > 0) return Math.max(...found)
  return declared.length === 1 && !seen.scale && !isInFull && digits >= MIN_DIGITS_WITHOUT_SCALE ? equals(1) : undefined
}

/** Not a piece of a name, a date or a time, nor a section's number. */
function isFigure(corpus: Corpus, seen: Figure, { start, end, value, isSpelled }: WrittenNumber): boolean {
  const { text } = corpus
  if (isSpelled) return true
  if (!seen.unit && IN_A_NAME.test(text.slice(Math.max(0, start - 8), start))) return false
  if (/^[a-f]{1,6}\d/i.test(text.slice(end, end + 7))) return false
  if (isYear(seen) || value > MAX_DATE_OR_SECTION_PART) return true
  const from = Math.max(0, start - DATE_REACH)
  for (const moment of datesIn(text.slice(from, end + DATE_REACH)))
    if (from + moment.start <= start && start < from + moment.end) return false
  const line = corpus.lineAround(start)
  return !/^#* ?$/.test(text.slice(line.start, start)) || !SECTION_NUMBER.test(text.slice(line.start, line.end))
}

/** A figure with no direction may be the size of a loss. In accounts, brackets mark an outflow as well as a fall. */
function agreesInDirection({ claim: { figure }, direction, isProfit }: Asked, seen: Figure, text: string): boolean {
  if (isTemperature(seen.unit) && seen.sign === 'minus' && direction !== 'down') return false
  const theirs =
    directionOf(text, seen) ??
    (seen.sign === 'bracketed' && (isPercent(figure.unit) || figure.sign || isProfit) ? 'down' : undefined)
  return figure.sign === 'minus' ? theirs === 'down' : !areOpposed(direction, theirs)
}

/** "11 members" is not borne out by "seven members met 11 times". */
function countsAnother({ noun }: Asked, seen: Figure, corpus: Corpus): boolean {
  const theirs = noun && nounAfter(corpus.text, seen.end)
  return Boolean(theirs) && theirs !== noun && corpus.wordsAround(seen).includes(` ${noun}`)
}
