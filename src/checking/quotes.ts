import type { Span } from '../documents/document.ts'
import { figuresIn } from './claims.ts'
import { type Figure, figureOf } from './figures.ts'
import { isCutVersion, MAX_PLACES } from './find-text.ts'
import { numbersIn, westernDigits } from './numbers.ts'
import { type Skeleton, skeletonOf } from './skeleton.ts'
import { unitsClash } from './units.ts'

/** What a quote leaves out, or puts in its own words between brackets. */
export const ELLIPSIS = /\[[^[\]]{0,40}\]|\.(?: ?\.){2,}|[…⋯]+/
/** A link's target, a mail's quotation marks, a cell's line break, and JSON's escapes. */
const MARKUP = /\]\([^\s()]{1,400}\)|^(?: ?>){1,8}|<br>|\\u[\da-fA-F]{4}|\\[nrt]/gm
export const NEGATION = /\b(?:not|never|no|cannot|neither|nor|without|nicht|keine?|pas)\b|n['’]t\b|[不未没无非禁]/i
/** Scripts that put spaces between words, so that a match inside a word is none. */
const WORD_CHARACTER = /[\d\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]/u
const NEGATION_BEFORE =
  /(?:\b(?:not|never|no|cannot|nicht)|n['’]t)\s(?:(?:be|to|yet|currently|always|longer) )?$|\b(?:non|un)-$|(?:[不未没非禁][会得能可有止]?|无法|无需)$/i
/** How much text beside a match is read for a "not", or for the rest of a number. */
const REACH = 20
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
  readonly #skeleton: Skeleton
  readonly #commasPartCells: (offset: number) => boolean

  constructor(text: string, commasPartCells: (offset: number) => boolean) {
    this.#text = withoutMarkup(text)
    this.#skeleton = skeletonOf(this.#text)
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
    const [first, ...rest] = texts.map((text) => ({ text, ...skeletonOf(text) })).filter(({ bones }) => bones)
    if (!first) return []
    const mayHideNot = first.bones.length >= MIN_STATEMENT_BONES && !NEGATION.test(leadIn)
    const places: Span[] = []
    for (const match of this.#matches(first, 0, Number.POSITIVE_INFINITY)) {
      const { start } = match
      if (mayHideNot && NEGATION_BEFORE.test(this.#text.slice(Math.max(0, start - REACH), start))) continue
      const last = rest.reduce<Match | undefined>((previous, piece) => {
        const [next] = previous ? this.#matches(piece, previous.nextBone, MAX_ELIDED_BONES) : []
        // A "not" in a whole sentence that was left out bears on neither piece.
        const elided = next ? this.#text.slice(previous?.end, next.start).split(/[.;!?]\s|[。；]/) : []
        return NEGATION.test(`${elided[0]} ${elided.at(-1)}`) ? undefined : next
      }, match)
      if (last && places.push({ start, end: last.end }) === MAX_PLACES) break
    }
    return places
  }

  /** Equal bones are not enough: "possible" is in "impossible", "1,000" in "21,000", and "1.5" has the bones of "15". */
  *#matches(piece: Skeleton & { text: string }, from: number, reach: number): Generator<Match> {
    const text = this.#text
    const { offsets } = this.#skeleton
    const bones = this.#skeleton.bones.slice(from, from + reach + piece.bones.length)
    const figures = figuresIn(plainDigits(piece.text)).filter(({ isSpelled }) => !isSpelled)
    let at = bones.indexOf(piece.bones)
    for (let tries = 0; at >= 0 && tries < MAX_NEAR_MISSES; tries++, at = bones.indexOf(piece.bones, at + 1)) {
      const nextBone = from + at + piece.bones.length
      const [start, end] = [offsets[from + at] as number, (offsets[nextBone - 1] as number) + 1]
      if (isOneWord(text[start - 1], text[start]) || isOneWord(text[end - 1], text[end])) continue
      if (isCutVersion(text.slice(start, end), text, end)) continue
      const seen = figures.length > 0 ? this.#figuresAt({ start, end }) : []
      if (figures.every((figure) => seen.some((each) => isSame(figure, each)))) yield { start, end, nextBone }
    }
  }

  /** Each reading of each number that reaches into the span. A comma that groups no thousands may part a list. */
  #figuresAt({ start, end }: Span): Figure[] {
    const before = this.#text.slice(Math.max(0, start - REACH), start)
    const inside = plainDigits(this.#text.slice(start, end))
    const around = before + inside + this.#text.slice(end, end + REACH)
    return [around, around.replace(this.#commasPartCells(start) ? /,/g : /,(?!\d{3}(?!\d))/g, ';')]
      .flatMap((text) => Array.from(numbersIn(text), (number) => figureOf(text, number)))
      .filter((figure) => figure.end > before.length && figure.start < before.length + inside.length)
  }
}

type Match = Span & { nextBone: number }

/** A letter beside a digit is no word: a unit follows its number, and a footnote's mark its word. */
const isOneWord = (left = '', right = ''): boolean =>
  WORD_CHARACTER.test(left) && WORD_CHARACTER.test(right) && /\d/.test(left) === /\d/.test(right)

const plainDigits = (text: string): string =>
  westernDigits(text).replace(/[⁰¹²³⁴-⁹]+/g, (raised) => `^${raised.normalize('NFKC')}`)

const isSame = (ours: Figure, theirs: Figure): boolean =>
  ours.value === theirs.value &&
  (ours.sign === 'minus') === (theirs.sign === 'minus') &&
  !unitsClash(ours.unit, theirs.unit) &&
  (!ours.unit || !theirs.unit || ours.unit.size === theirs.unit.size)
