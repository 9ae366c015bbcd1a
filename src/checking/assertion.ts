import { type Claim, figuresIn } from './claims.ts'
import { isClockTime } from './dates.ts'
import { type Figure, isYear } from './figures.ts'
import type { Search } from './find-figures.ts'
import { nounAfter } from './match-figure.ts'
import { NEGATION } from './quotes.ts'

const ABSENCE =
  /\b(?:no|not|never|nothing|none|neither|nor|without|absent|missing|lacks?|cannot|unable)\b|n['’]t\b|没有|未|找不到|不包含|不存在/i
const LIMIT_BEFORE =
  /(?:than|above|below|under|exceeds?|least|within|last|past|previous|top|first|[<>]|超过|高于|低于|最近|过去)(?: roughly| about)? ?$/i
/** An answer that says a term is absent names it in a few words. A longer quote is meant as the source's. */
const MAX_TERM_CHARS = 50
const MAX_TRANSLATED_CHARS = 10
/** How far before a figure its limit may stand, and before a noun its count. */
const LIMIT_REACH = 20
const COUNT_REACH = 16
/** Smaller numbers in words are mostly the answer's own counting: "two reasons", "one of them". */
const MAX_COUNTED = 12

/** Whether the answer gives as fact something that was not found, rather than naming, denying or supposing it. */
export function isAsserted(claim: Claim, { prose, corpus, weights, given }: Search & { given: string }): boolean {
  const clause = prose.slice(claim.sentence.start, claim.sentence.end).replace(/^\s*(?:No|不)[,，]/, '')
  const before = prose.slice(claim.sentence.start, claim.start)
  const isGiven = given.toLowerCase().includes(claim.text.toLowerCase().replace(/[.,]$/, ''))
  if (claim.kind === 'figure') {
    const { figure } = claim
    if (figure.isSpelled && figure.value <= MAX_COUNTED && !figure.scale && !figure.unit)
      return isCountedIn(corpus.text, nounAfter(prose, figure.end))
    if (figure.isSpelled && (figure.value === 1 || /\b(?:the|these|both) $/i.test(before.slice(-6)))) return false
    if (setsTerms(prose, figure) && (figure.value <= 1 || figure.unit?.kind === 'months')) return false
    const asked = figuresIn(given).filter(({ value }) => value === figure.value)
    if (asked.length === 0) return true
    const isName = isYear(figure) || /^\d+[A-Za-z]$/.test(claim.text)
    return (
      !isName && !ABSENCE.test(clause) && !setsTerms(prose, figure) && !asked.some((each) => setsTerms(given, each))
    )
  }
  if (isGiven) return claim.kind === 'moment' && !ABSENCE.test(clause)
  // A time in subtitles is a place, of which the text keeps only some.
  if (claim.kind === 'moment') return !(isClockTime(claim.text) && corpus.isAllSubtitles)
  // A term in another script than the source's is a translation.
  if (claim.kind === 'quote' && claim.text.length <= MAX_TRANSLATED_CHARS && !weights.hasScriptOf(claim.text))
    return false
  return !(claim.text.length <= MAX_TERM_CHARS && ABSENCE.test(clause) && !NEGATION.test(claim.text))
}

/** A threshold or a span of time, as in "more than 2%" and "the 3-year average", says what is asked and not what is so. */
const setsTerms = (text: string, { start, end, value }: Figure): boolean =>
  LIMIT_BEFORE.test(text.slice(Math.max(0, start - LIMIT_REACH), start)) ||
  (value > 1 && /[ -]year$/i.test(text.slice(start, end)))

/** Where the source counts the same things, the answer's number is no counting of its own. */
function isCountedIn(text: string, noun: string | undefined): boolean {
  const at = noun ? text.indexOf(` ${noun}`) : -1
  const before = text.slice(Math.max(0, at - COUNT_REACH), Math.max(0, at))
  return figuresIn(before).some(({ end }) => end === before.length)
}
