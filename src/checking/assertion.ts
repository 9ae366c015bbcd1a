import { type Claim, figuresIn } from './claims.ts'
import { isClockTime } from './dates.ts'
import { type Figure, isYear } from './figures.ts'
import { NEGATION } from './quotes.ts'

const ABSENCE =
  /\b(?:no|not|never|nothing|none|neither|nor|without|absent|missing|lacks?|cannot|unable)\b|n['’]t\b|没有|未|找不到|不包含|不存在/i
const LIMIT_BEFORE =
  /(?:than|above|below|under|exceeds?|least|within|last|past|previous|top|first|[<>]|超过|高于|低于|最近|过去)(?: roughly| about)? ?$/i
/** An answer that says a term is absent names it in a few words. A longer quote is meant as the source's. */
const MAX_TERM_CHARS = 50
/** How far before a figure its limit may stand, and before a noun its count. */
const LIMIT_REACH = 20
const COUNT_REACH = 16
/** Smaller numbers in words are mostly the answer's own counting: "two reasons", "one of them". */
const MAX_COUNTED = 12

const SCRIPTS = [
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]/gu,
  /\p{sc=Hang}/gu,
  /\p{sc=Cyrl}/gu,
  /\p{sc=Arab}/gu,
  /\p{sc=Deva}/gu,
  /\p{sc=Thai}/gu,
  /\p{sc=Grek}/gu,
  /\p{sc=Hebr}/gu,
]
/** Common words that tell apart English, German, French, Spanish, Italian, Portuguese and Dutch. */
const LANGUAGES = [
  /\b(?:the|and|of|to|is|are|not|with|for|that|we|you|be|at|by|from)\b/gi,
  /\b(?:der|das|und|ist|nicht|mit|für|von|wir|sie|zu[mr]?|eine?)\b/gi,
  /\b(?:les?|et|est|pas|avec|pour|nous|vous|une|du|aux?|dans)\b/gi,
  /\b(?:el|los|las|y|con|por|para|una|del)\b/gi,
  /\b(?:il|di|che|della|gli|sono|nel)\b/gi,
  /\b(?:não|uma|dos|em|ao|pelo|são)\b/gi,
  /\b(?:het|een|van|niet|voor|zijn|wij)\b/gi,
]
/** A language with less than this share of a source is only borrowed from. Each of several files has more. */
const MIN_LANGUAGE_SHARE = 0.05
/** About as much text holds one of those common words. */
const LETTERS_PER_COMMON_WORD = 10
const SAMPLE = { slices: 20, chars: 2000 }

export interface Setting {
  prose: string
  /** The question and the names of the sources. */
  given: string
  sourceText: string
  /** All sources are subtitles. */
  isTimed: boolean
}

/** Whether the answer gives as fact something that was not found, rather than naming, denying or supposing it. */
export function isAsserted(claim: Claim, { prose, given, sourceText, isTimed }: Setting): boolean {
  const clause = prose.slice(claim.sentence.start, claim.sentence.end).replace(/^\s*(?:No|不)[,，]/, '')
  const before = prose.slice(claim.sentence.start, claim.start)
  const isGiven = given.toLowerCase().includes(claim.text.toLowerCase().replace(/[.,]$/, ''))
  if (claim.kind === 'figure') {
    const { figure } = claim
    if (figure.isSpelled && figure.value <= MAX_COUNTED && !figure.scale && !figure.unit)
      return isCountedIn(sourceText, /^ (\p{Ll}{3,20}s)(?!\p{L})/u.exec(prose.slice(figure.end, figure.end + 24))?.[1])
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
  if (claim.kind === 'moment') return !(isClockTime(claim.text) && isTimed)
  if (claim.kind === 'quote' && isTranslated(claim.text, prose, sourceText)) return false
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

/** How much of a text is in each script or language. */
const languagesOf = (text: string): number[] => [
  ...SCRIPTS.map((letter) => (text.match(letter)?.length ?? 0) / LETTERS_PER_COMMON_WORD),
  ...LANGUAGES.map((word) => text.match(word)?.length ?? 0),
]

/** A quote too short to show its language is taken to be in the answer's. */
function isTranslated(quote: string, prose: string, source: string): boolean {
  const ours = [quote, prose].map(languagesOf).find((amounts) => amounts.some(Boolean))
  if (!ours) return false
  const stride = Math.max(SAMPLE.chars, Math.ceil(source.length / SAMPLE.slices))
  const sample = Array.from({ length: SAMPLE.slices }, (_, index) =>
    source.slice(index * stride, index * stride + SAMPLE.chars),
  ).join('')
  const theirs = languagesOf(sample)
  const language = ours.indexOf(Math.max(...ours))
  if (language < SCRIPTS.length) return theirs[language] === 0 && Boolean(languagesOf(quote)[language])
  return (theirs[language] as number) < Math.max(...theirs) * MIN_LANGUAGE_SHARE
}
