import { sum } from '../common/text.ts'
import { admittedChars } from './admitted.ts'
import type { Piece } from './fingerprints.ts'
import { ALL, decodeShares, encodeShares, type Shares } from './remembered.ts'

/** Both have `entries` as `Remembered` has. */
export interface Conversation {
  id: string
  entries: string
}

export interface NewText {
  chars: number
  entries: string
}

/** A running head, a repeated table header or a tool's note changes the pieces at the edge of a page or an output. */
const MAX_EDGE_PIECES = 3
/** Of the pieces of one call, so that a huge text does not push out all that came before. It keeps its start and end. */
const KEPT_PIECES = { first: 12_288, last: 4096 }

/** Compares the texts of one call with what the conversation has counted, and with each other. */
export class NewTextFinder {
  readonly #known: Shares
  readonly #pieces: [number, number][] = []
  readonly #wholes: [number, number][] = []
  #chars = 0

  constructor({ entries }: Conversation) {
    this.#known = decodeShares(entries)
  }

  get found(): NewText {
    const { first, last } = KEPT_PIECES
    const kept = this.#pieces.toSpliced(first, this.#pieces.length - first - last)
    return { chars: this.#chars, entries: encodeShares(new Map([...kept, ...this.#wholes])) }
  }

  knows(whole: number): boolean {
    return this.#known.has(whole)
  }

  /** `wholes` are the fingerprints by which all of the text is known again at once. A part of one has none. */
  add(pages: Piece[][], bytesPerChar: number, wholes: number[]): void {
    if (pages.length === 0) return
    const pieces = pages.flat()
    const asked = sum(pieces.map(({ askedChars }) => askedChars))
    const isRepeat = wholes.some((whole) => this.knows(whole))
    const counted = isRepeat ? asked : sum(pages.map((page) => countedChars(this.#known, page)))
    // What was counted before has used up that much of what DSH would let in.
    this.#chars += Math.max(0, admittedChars(asked, asked * bytesPerChar) - counted)
    // Only now, since a text that repeats itself is no shorter for it.
    for (const { fingerprint, chars, askedChars } of pieces)
      this.#learn(this.#pieces, fingerprint, Math.ceil((ALL * askedChars) / chars))
    for (const whole of wholes) this.#learn(this.#wholes, whole, ALL)
  }

  #learn(learnt: [number, number][], fingerprint: number, share: number): void {
    if (share <= (this.#known.get(fingerprint) ?? 0)) return
    this.#known.set(fingerprint, share)
    learnt.push([fingerprint, share])
  }
}

function countedChars(known: Shares, page: Piece[]): number {
  const shares = page.map(({ fingerprint }) => known.get(fingerprint) ?? 0)
  const counted = (): number =>
    sum(page.map(({ chars, askedChars }, at) => Math.min(askedChars, Math.ceil((chars * (shares[at] ?? 0)) / ALL))))
  if (counted() * 2 < sum(page.map(({ askedChars }) => askedChars))) return counted()
  const [first, last] = [shares.findIndex(Boolean), shares.findLastIndex(Boolean)]
  if (first <= MAX_EDGE_PIECES && shares[first] === ALL) shares.fill(ALL, 0, first)
  if (page.length - 1 - last <= MAX_EDGE_PIECES && shares[last] === ALL) shares.fill(ALL, last)
  return counted()
}
