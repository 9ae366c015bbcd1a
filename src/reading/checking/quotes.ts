import { type CharacterFolding, Skeleton } from './skeleton.ts'

const ELLIPSIS = /\[(?:\.{3}|…)\]|\.(?: ?\.){2,}|[…⋯]+/
/** Scripts that put spaces between words, so that a match inside a word is none. */
const WORD_CHARACTER = /[\d\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]/u
const MAX_ELIDED_BONES = 3000
const MAX_NEAR_MISSES = 20_000

/** Finds quotes in one text, however a model has laid them out. */
export class QuoteFinder {
  readonly #text: string
  readonly #folding: CharacterFolding
  readonly #skeleton: Skeleton
  readonly #commaSeparates: boolean

  constructor(text: string, folding: CharacterFolding, commaSeparates = false) {
    this.#text = text
    this.#folding = folding
    this.#skeleton = new Skeleton(text, folding)
    this.#commaSeparates = commaSeparates
  }

  /** Where the quote begins. The pieces around an ellipsis must follow each other closely, in order. */
  find(quote: string): number | undefined {
    const pieces = quote
      .replace(/^[ \t]*>+ ?/gm, '')
      .split(ELLIPSIS)
      .map((text) => ({ text, bones: new Skeleton(text, this.#folding).bones }))
      .filter(({ bones }) => bones !== '')
    const [first, ...rest] = pieces
    if (!first) return undefined
    const { bones } = this.#skeleton
    let misses = 0
    for (let at = bones.indexOf(first.bones); at >= 0; at = bones.indexOf(first.bones, at + 1)) {
      if (!this.#isMatch(first, at, true, rest.length === 0)) {
        if (++misses > MAX_NEAR_MISSES) break
      } else if (this.#followedBy(rest, at + first.bones.length)) return this.#skeleton.offsetOf(at)
    }
    return undefined
  }

  #followedBy(pieces: Piece[], from: number): boolean {
    let start = from
    for (const [index, piece] of pieces.entries()) {
      const stretch = this.#skeleton.bones.slice(start, start + MAX_ELIDED_BONES + piece.bones.length)
      let at = stretch.indexOf(piece.bones)
      while (at >= 0 && !this.#isMatch(piece, start + at, false, index === pieces.length - 1)) {
        at = stretch.indexOf(piece.bones, at + 1)
      }
      if (at < 0) return false
      start += at + piece.bones.length
    }
    return true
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
    const comma = this.#commaSeparates ? '' : ','
    if (
      /^\d/.test(found) &&
      (/\d\.?$/.test(before) || (before.match(/\d(.)$/)?.[1] === comma && /^\d{3}(?!\d)/.test(found)))
    )
      return false
    if (/\d$/.test(found) && (/^\.?\d/.test(after) || after.match(/^(.)\d{3}(?!\d)/)?.[1] === comma)) return false
    return hasSameNumbers(piece.text, before.slice(-1).replace(/[^-−]/, '') + found)
  }
}

interface Piece {
  text: string
  bones: string
}

/** A letter beside a digit is no word: a unit follows its number, and a footnote's mark its word. */
const isOneWord = (left = '', right = ''): boolean =>
  WORD_CHARACTER.test(left) && WORD_CHARACTER.test(right) && /\d/.test(left) === /\d/.test(right)

/** The digits are known to agree. Their decimal points must too, and a minus sign cannot be added. */
function hasSameNumbers(quote: string, found: string): boolean {
  const points = (text: string): string =>
    text
      .normalize('NFKC')
      .replace(/(?<=\d)\.(?=\d)/g, '\0')
      .replace(/[^\d\0]/g, '')
  const minusSigns = (text: string, sign: RegExp): number => text.match(sign)?.length ?? 0
  return (
    points(quote) === points(found) && minusSigns(quote, /(?<![^\s(])[-−]\d/g) <= minusSigns(found, /[-−–‐‑—－]\s?\d/g)
  )
}
