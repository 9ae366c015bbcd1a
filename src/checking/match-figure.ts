import type { Span } from '../documents/document.ts'
import { type FigureClaim, figuresIn } from './claims.ts'
import type { Corpus } from './corpus.ts'
import { datesIn } from './dates.ts'
import { type Figure, figureOf, isYear, roundsTo, significantDigits } from './figures.ts'
import type { WrittenNumber } from './numbers.ts'
import { areOpposed, type Direction, directionOf, IMPLIES_MINUS, qualifiersClash, qualifiersOf } from './qualifiers.ts'
import { keyBefore } from './slots.ts'
import { isMoney, isPercent, isTemperature, sizesOf, UNITS, type Unit, unitsClash } from './units.ts'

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
  sentence: string
  /** What it counts, as in "11 members". */
  noun?: string
  isOperand: boolean
  /** An amount with nothing around it that could lend it a scale, as a table's heading or "$4 to $5 million" does. */
  isWholeSum: boolean
}

/** How a number of the source differs from a figure with the same digits. */
export type Clash = 'sign' | 'unit' | 'scale' | 'word'

const UNIT_IN_NAME = /(?:[_(（]|^(?=%)| (?=%))([\p{L}%$€£]{1,12})[)）]?$|[a-z]([A-Z][a-z]{0,8})$/u
const POINTS = /^.{0,20}?(?:percentage points?|\bpp\b|百分点)/
const VERSION = /(?:\bv|version |版本[为是]? ?|Python |Node |Go )$/i
/** Kinds of unit that one may be written for the other. */
const KINDRED = ['bytes bits', 'time months', 'celsius fahrenheit', 'length area volume', 'power energy']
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
    sentence,
    isWholeSum: canBeScaled && !mayBorrowScale,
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

/** A kilobyte may be 1,024 bytes. */
const inBinary = (unit: Unit | undefined, factor: number): number =>
  unit?.kind === 'bytes' ? 1024 ** Math.round(Math.log10(factor) / 3) : factor

/** Those of every number that could be this figure, in another unit or before rounding. */
export function leadingDigitsFor({ claim: { figure }, step }: Asked): Set<number> {
  const keys = new Set<number>()
  const { value, unit } = figure
  for (const size of unit ? sizesOf(unit) : [1]) {
    for (const factor of new Set([(unit?.size ?? 1) / size, inBinary(unit, (unit?.size ?? 1) / size)])) {
      const last = leadingDigits((value + step / 2) * factor)
      keys.add(leadingDigits(value * factor))
      if (value === 0) continue
      for (let key = leadingDigits((value - step / 2) * factor); keys.add(key) && key !== last; )
        key = key >= 999 ? 100 : key + 1
    }
  }
  return keys
}

/** The unit that a key or a column states for its bare numbers, as `TIMEOUT_MS` and "Weight (kg)" do. */
function unitOfField(corpus: Corpus, { start, end }: Span): Unit | undefined {
  const field = corpus.columnAt(end - 1) ?? keyBefore(corpus.text, start) ?? ''
  // In a table of settings, the row has the key.
  const line = corpus.text.slice(corpus.lineAround(start).start, start)
  const key = corpus.tableAt(start) && /^[| `]{0,4}([a-z]{1,30}_\w{1,40})/i.exec(line)?.[1]
  const [, marked, camel] = UNIT_IN_NAME.exec(field) ?? UNIT_IN_NAME.exec(key || '') ?? []
  const name = (marked ?? camel ?? '').toLowerCase()
  // These end names as "minimum", "million" and "week" too.
  return /^(?:m|mm|w|day|week|month|year)$/.test(name) ? undefined : UNITS.get(name)
}

/** Whether a number of the source has the figure's digits, the log of the odds against that, and how else it differs. */
export function agreement(
  asked: Asked,
  number: WrittenNumber,
  corpus: Corpus,
): { span: Span; odds: number; sameUnit: boolean; clash?: Clash } | undefined {
  const { figure } = asked.claim
  const seen = figureOf(corpus.text, number)
  if (figure.unit && !seen.unit && !seen.scale) {
    const unit = /^ ?B\b/.test(corpus.text.slice(seen.end, seen.end + 3))
      ? UNITS.get('bytes')
      : unitOfField(corpus, seen)
    if (unit?.kind === figure.unit.kind && !(isPercent(unit) && seen.value < 1)) seen.unit = unit
  }
  const sameUnit = figure.unit !== undefined && figure.unit.kind === seen.unit?.kind
  const digits = unitsClash(figure.unit, seen.unit) ? undefined : agreeingDigits(asked, seen, corpus)
  const clash = digits === undefined ? clashInSize(asked, seen, corpus) : clashInSense(asked, seen, corpus)
  if ((digits === undefined && !clash) || clash === 'unsure') return undefined
  if (!isFigure(corpus, seen, number) || countsAnother(asked, seen, corpus)) return undefined
  if (qualifiersClash(asked.qualifiers, corpus.text, seen)) return undefined
  const odds = (digits ?? significantDigits(figure)) * Math.LN10 + (sameUnit ? SAME_UNIT_ODDS : 0)
  return { span: { start: seen.start, end: seen.end }, odds, sameUnit, clash }
}

/** The same digits in another currency, unit or scale. */
function clashInSize({ claim: { figure } }: Asked, seen: Figure, corpus: Corpus): Clash | undefined {
  const [ours, theirs] = [figure.unit, seen.unit]
  const isAsWritten = roundsTo(seen.value, figure.value, 0)
  if (ours && theirs && (unitsClash(ours, theirs) || ours.size !== theirs.size)) {
    const areKindred =
      ours.kind === theirs.kind ||
      (isMoney(ours) && isMoney(theirs)) ||
      KINDRED.some((kinds) => kinds.includes(ours.kind) && kinds.includes(theirs.kind))
    return isAsWritten && areKindred ? 'unit' : undefined
  }
  if ([ours, theirs].some((unit) => unit && !isMoney(unit)) || significantDigits(figure) < MIN_ROUNDED_DIGITS)
    return undefined
  const power = Math.round(Math.log10(figure.value / seen.value))
  const isShifted =
    significantDigits(figure) > MIN_ROUNDED_DIGITS && roundsTo(seen.value * 10 ** power, figure.value, 0)
  if (ours && !theirs && !seen.scale && corpus.countsCents)
    return isShifted && Math.abs(power) === 1 ? 'scale' : undefined
  if (seen.scale) return isAsWritten || isShifted ? 'scale' : undefined
  return figure.scale && isAsWritten && corpus.scalesAt(seen.start).length === 1 ? 'scale' : undefined
}

/** The same size with another sign, in points for per cent, or as another version. */
function clashInSense(asked: Asked, seen: Figure, corpus: Corpus): Clash | 'unsure' | undefined {
  const { claim, direction, isProfit, isOperand, sentence } = asked
  const { figure } = claim
  const { text } = corpus
  const at = claim.start - claim.sentence.start
  if (figure.step !== seen.step && VERSION.test(sentence.slice(Math.max(0, at - WORD_REACH), at))) return 'word'
  const [ours, written] = [sentence.slice(at), text.slice(seen.start, seen.end + WORD_REACH)].map(
    (words) => words.split(/[%,;，]/)[0] ?? '',
  ) as [string, string]
  if (POINTS.test(written) && claim.text.endsWith('%')) return 'unit'
  if (POINTS.test(ours) && text[seen.end - 1] === '%' && !corpus.isInRow(seen.start)) return 'unit'
  // In accounts, brackets mark an outflow as well as a fall.
  const isBracketedFall = seen.sign === 'bracketed' && (isPercent(figure.unit) || figure.sign || isProfit)
  const theirs = directionOf(text, seen) ?? (isBracketedFall ? 'down' : undefined)
  // A dash between numbers is a range or a score.
  if (/\d[-–]$/.test(text.slice(seen.start - 1, seen.start + 1)) || /\d[-–]$/.test(sentence.slice(at - 1, at + 1)))
    return undefined
  // A lone digit stands with either sign in any text.
  if (significantDigits(figure) <= 1 && !figure.sign !== !seen.sign && !isTemperature(seen.unit) && !direction)
    return 'unsure'
  if (areOpposed(direction, theirs)) return seen.sign === 'bracketed' && !isProfit ? 'unsure' : 'sign'
  if (figure.sign === 'minus' && theirs !== 'down')
    return isOperand || IMPLIES_MINUS.test(corpus.wordsAround(seen)) ? 'unsure' : 'sign'
  const dropsMinus = seen.sign === 'minus' && !figure.sign && direction !== 'down' && !isOperand
  return dropsMinus && (isTemperature(seen.unit) || !IMPLIES_MINUS.test(sentence)) ? 'sign' : undefined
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
  const binary = seen.unit && equals(inBinary(seen.unit, inSize) / inSize)
  if (binary !== undefined && !figure.scale && !seen.scale) return binary
  // Programs count money in cents.
  const mayBeCents = isMoney(figure.unit) && !figure.scale && !seen.unit && !seen.scale && seen.step === 1
  if (mayBeCents && corpus.countsCents && equals(0.01) === digits) return digits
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

/** "11 members" is not borne out by "seven members met 11 times". */
function countsAnother({ noun }: Asked, seen: Figure, corpus: Corpus): boolean {
  const theirs = noun && nounAfter(corpus.text, seen.end)
  return Boolean(theirs) && theirs !== noun && corpus.wordsAround(seen).includes(` ${noun}`)
}
