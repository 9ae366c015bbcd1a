import { type Claim, figuresIn, LIST_ITEM } from './claims.ts'
import { isClockTime } from './dates.ts'
import { type Figure, isYear } from './figures.ts'
import { NEGATION } from './quotes.ts'

const ABSENCE =
  /\b(?:no|not|never|nothing|none|neither|nor|without|absent|missing|lacks?|cannot|unable)\b|n['’]t\b|没有|未|找不到|不包含|不存在/i
const LIMIT_BEFORE =
  /(?:than|above|below|under|exceeds?|least|within|last|past|previous|top|first|[<>]|超过|高于|低于|最近|过去)(?: roughly| about)? ?$/i
const RANK_BEFORE = /(?:\b(?:rank(?:ed|s)?|top|bottom|no\.)|[第前]) ?$/i
/** An answer that says a term is absent names it in a few words. A longer quote is meant as the source's. */
const MAX_TERM_CHARS = 50
/** How far before a figure its limit may stand, and before a noun its count. */
const LIMIT_REACH = 20
const COUNT_REACH = 16
/** Smaller numbers in words are mostly the answer's own counting: "two reasons", "one of them". */
const MAX_COUNTED = 12

const SCRIPTS = [/\p{sc=Han}/gu, /\p{sc=Cyrl}/gu, /\p{sc=Arab}/gu, /[^\P{Lo}\p{sc=Han}\p{sc=Latn}]|\p{sc=Grek}{2}/gu]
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
    const isRank = RANK_BEFORE.test(before) || /^(?:st|nd|rd|th)\b/.test(prose.slice(claim.end, claim.end + 3))
    if (!figure.unit && !figure.scale && (isRank || countsListed(claim, prose).includes(figure.value))) return false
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
  if (claim.kind === 'code' && isOwnCode(claim.text, claim.isExample, sourceText)) return false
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

/** How many things the answer lists after this figure: in the rest of its sentence, as items, or as a table's rows. */
function countsListed({ start, end, sentence }: Claim, prose: string): number[] {
  const inline =
    /[:：(（]([^)）]{1,400})/.exec(prose.slice(end, sentence.end))?.[1]?.split(/, (?:and )?| and |[、，和]/) ?? []
  const [own = '', ...below] = prose
    .slice(prose.lastIndexOf('\n', start) + 1)
    .split('\n')
    .filter((line) => line.trim())
  const depthOf = (line: string): number => (LIST_ITEM.test(line) || line.startsWith('|') ? line.search(/\S/) : -1)
  const stop = below.findIndex((line) => depthOf(line) <= depthOf(own))
  const lines = below.slice(0, stop < 0 ? undefined : stop)
  const items = lines.filter((line) => depthOf(line) === depthOf(lines[0] ?? '')).length
  // A table's header and rule are no rows.
  return [inline.length, lines[0]?.startsWith('|') ? items - 2 : items].filter((count) => count > 1)
}

/** A formula, or a command or expression that the answer suggests, unless the source has a command that opens alike. */
function isOwnCode(code: string, isExample: boolean | undefined, source: string): boolean {
  if (/\d ?[*^×] ?[\d(]/.test(code) && !/\p{L}{4}/u.test(code)) return true
  const opening = /^[a-z]{2,20} [a-z]{2,20} /.exec(code)?.[0]
  return Boolean(isExample) && /[\s=<>|]/.test(code) && !(opening && source.includes(opening))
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
  const starts = Array.from({ length: SAMPLE.slices }, (_, index) => index * stride)
  const theirs = languagesOf(starts.map((start) => source.slice(start, start + SAMPLE.chars)).join(''))
  const language = ours.indexOf(Math.max(...ours))
  if (language < SCRIPTS.length) return theirs[language] === 0 && Boolean(languagesOf(quote)[language])
  return (theirs[language] as number) < Math.max(...theirs) * MIN_LANGUAGE_SHARE
}
