import type { Span } from '../documents/document.ts'
import { isCutVersion, MAX_PLACES } from './find-text.ts'
import { westernDigits } from './numbers.ts'
import { CharacterFolding, Skeleton } from './skeleton.ts'
import { meaningOf, UNITS, unitsClash } from './units.ts'

/** What a quote leaves out, or puts in its own words between brackets. */
export const ELLIPSIS = /\[[^[\]]{0,40}\]|\.(?: ?\.){2,}|[…⋯]+/
/** A link's target, a mail's quotation marks, a cell's line break, and JSON's escapes. */
const MARKUP = /\]\([^\s()]{1,400}\)|^(?: ?>){1,8}|<br>|\\u[\da-fA-F]{4}|\\[nrt]/gm
export const NEGATION = /\b(?:not|never|no|cannot|neither|nor|without|nicht|keine?|pas)\b|n['’]t\b|[不未没无非禁]/i
/** Scripts that put spaces between words, so that a match inside a word is none. */
const WORD_CHARACTER = /[\d\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]/u
const NEGATION_BEFORE =
  /(?:\b(?:not|never|no|cannot|nicht)|n['’]t)\s(?:(?:be|to|yet|currently|always|longer) )?$|\b(?:non|un)-$|(?:[不未没非禁][会得能可有止]?|无法|无需)$/i
const MINUS = /(?<![^\s(])[-−]\d/g
const DASH = /[-−–‐‑—－]\s?\d/g
const WORD_AFTER_NUMBER = /\d[\s*_|-]{0,8}([a-z]{2,4})(?![a-z])/gi
const NEGATION_REACH = 20
const RAISED_DIGITS = /[⁰¹²³⁴-⁹]+/g
const MAX_ELIDED_BONES = 3000
const MAX_NEAR_MISSES = 20_000
/** Fewer words name a thing, and state nothing that a "not" before them could turn round. */
const MIN_STATEMENT_BONES = 4

/** Every offset stays as it was. An escaped letter takes the place of its escape, and soft hyphens fill the rest. */
const withoutMarkup = (text: string): string =>
  text.replace(MARKUP, (mark) =>
    mark.startsWith('\\u')
      ? String.fromCharCode(Number.parseInt(mark.slice(2), 16)).padEnd(mark.length, '\u00ad')
      : ' '.repeat(mark.length),
  )

/** Finds quotes in one text, however a model has laid them out. */
export class QuoteFinder {
  readonly #text: string
  readonly #folding = new CharacterFolding()
  readonly #skeleton: Skeleton
  readonly #commasPartCells: (offset: number) => boolean

  constructor(text: string, commasPartCells: (offset: number) => boolean) {
    this.#text = withoutMarkup(text)
    this.#skeleton = new Skeleton(this.#text, this.#folding)
    this.#commasPartCells = commasPartCells
  }

  /** `leadIn` is what the answer says before the quote, which may carry a "not" that the quote leaves out. */
  find(quote: string, leadIn: string): Span[] {
    const plain = withoutMarkup(quote)
    const whole = this.#placesOf([plain], leadIn)
    return whole.length > 0 || !ELLIPSIS.test(plain) ? whole : this.#placesOf(plain.split(ELLIPSIS), leadIn)
  }

  /** The pieces must follow each other closely, in order. */
  #placesOf(texts: string[], leadIn: string): Span[] {
    const [first, ...rest] = texts
      .map((text) => ({ text, bones: new Skeleton(text, this.#folding).bones }))
      .filter(({ bones }) => bones !== '')
    const places: Span[] = []
    if (!first) return places
    const { bones } = this.#skeleton
    const mayHideNot = first.bones.length >= MIN_STATEMENT_BONES && !NEGATION.test(leadIn)
    let misses = 0
    for (
      let at = bones.indexOf(first.bones);
      at >= 0 && misses < MAX_NEAR_MISSES && places.length < MAX_PLACES;
      at = bones.indexOf(first.bones, at + 1)
    ) {
      const start = this.#skeleton.offsetOf(at)
      const isCutAfterNot =
        mayHideNot && NEGATION_BEFORE.test(this.#text.slice(Math.max(0, start - NEGATION_REACH), start))
      const end =
        !isCutAfterNot &&
        this.#isMatch(first, at, true, rest.length === 0) &&
        this.#endOf(rest, at + first.bones.length)
      if (end) places.push({ start, end: this.#skeleton.offsetOf(end - 1) + 1 })
      else misses++
    }
    return places
  }

  #endOf(pieces: Piece[], from: number): number | undefined {
    let start = from
    for (const [index, piece] of pieces.entries()) {
      const stretch = this.#skeleton.bones.slice(start, start + MAX_ELIDED_BONES + piece.bones.length)
      let at = stretch.indexOf(piece.bones)
      while (at >= 0 && !this.#isMatch(piece, start + at, false, index === pieces.length - 1)) {
        at = stretch.indexOf(piece.bones, at + 1)
      }
      if (at < 0) return undefined
      // A "not" in a whole sentence that was left out bears on neither piece.
      const elided = this.#text
        .slice(this.#skeleton.offsetOf(start - 1) + 1, this.#skeleton.offsetOf(start + at))
        .split(/[.;!?]\s|[。；]/)
      if (NEGATION.test(`${elided[0]} ${elided.at(-1)}`)) return undefined
      start += at + piece.bones.length
    }
    return start
  }

  /** Equal bones are not enough: "possible" is in "impossible", "1,000" in "21,000", and "1.5" has the bones of "15". */
  #isMatch(piece: Piece, at: number, opensQuote: boolean, closesQuote: boolean): boolean {
    const start = this.#skeleton.offsetOf(at)
    const end = this.#skeleton.offsetOf(at + piece.bones.length - 1) + 1
    const found = this.#text.slice(start, end)
    const before = this.#text.slice(Math.max(0, start - 2), start)
    const after = this.#text.slice(end, end + 5)
    if (opensQuote && isOneWord(before.at(-1), found[0])) return false
    if (closesQuote && isOneWord(found.at(-1), after[0])) return false
    const comma = this.#commasPartCells(start) ? '' : ','
    if (
      /^\d/.test(found) &&
      (/\d\.?$/.test(before) || (before.match(/\d(.)$/)?.[1] === comma && /^\d{3}(?!\d)/.test(found)))
    )
      return false
    if (/\d$/.test(found) && (/^\.?\d/.test(after) || after.match(/^(.)\d{3}(?!\d)/)?.[1] === comma)) return false
    if (isCutVersion(found, this.#text, end)) return false
    return (
      hasSameUnits(piece.text, found) &&
      hasSameDigitGroups(piece.text, found) &&
      hasSameSigns(piece.text, found, before)
    )
  }
}

interface Piece {
  text: string
  bones: string
}

/** A letter beside a digit is no word: a unit follows its number, and a footnote's mark its word. */
const isOneWord = (left = '', right = ''): boolean =>
  WORD_CHARACTER.test(left) && WORD_CHARACTER.test(right) && /\d/.test(left) === /\d/.test(right)

/** What follows each digit: the next digit, something that changes the number's value, or a mere break. */
function jointsIn(text: string): ('digit' | 'point' | 'parting' | 'break')[] {
  const plain = westernDigits(text).replace(RAISED_DIGITS, '^$&').normalize('NFKC')
  return Array.from(plain.matchAll(/\d/g), ({ index }) => {
    const next = plain.slice(index + 1, index + 6)
    if (/^\d/.test(next)) return 'digit'
    if (/^\.\d/.test(next)) return 'point'
    return /^(?:\^|,(?!\d{3}(?!\d)))\d/.test(next) ? 'parting' : 'break'
  })
}

/** The digits are known to agree. So must the decimal points, and neither "1,5" nor "10⁶" may be run together. */
function hasSameDigitGroups(quote: string, found: string): boolean {
  const [ours, theirs] = [jointsIn(quote), jointsIn(found)]
  return (
    ours.length === theirs.length &&
    ours.every((joint, index) => {
      const pair = [joint, theirs[index]]
      return joint === theirs[index] || (pair.includes('break') && !pair.includes('point'))
    })
  )
}

/** The letters are known to agree but for their case, which is all that tells "Mb" from "MB". */
function hasSameUnits(quote: string, found: string): boolean {
  const [ours = [], theirs = []] = [quote, found].map((text) =>
    Array.from(text.matchAll(WORD_AFTER_NUMBER), ([, name = '']) => ({ name, unit: meaningOf(UNITS, name) })),
  )
  return ours.every(({ name, unit }, index) => {
    const other = theirs[index]
    if (other?.name.toLowerCase() !== name.toLowerCase()) return true
    return !unitsClash(unit, other.unit) && unit?.size === other.unit?.size
  })
}

/** A minus sign can be neither added nor dropped, though any dash may stand for it. */
function hasSameSigns(quote: string, found: string, before: string): boolean {
  const count = (text: string, sign: RegExp): number => text.match(sign)?.length ?? 0
  const lead = /^\d/.test(found) && /[-−]$/.test(before) ? before : ''
  return count(quote, MINUS) <= count(lead + found, DASH) && count(lead + found, MINUS) <= count(quote, DASH)
}
