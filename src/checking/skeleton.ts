import { countUpTo } from '../documents/lines.ts'
import { westernDigits } from './numbers.ts'

/** Accents belong to no script. The vowel signs of Hindi or Thai do, and spell the word. */
const KEPT = /[\p{L}\p{N}\p{Mc}\p{Sc}%<>=+≤≥≠±]|(?!\p{sc=Inherited})\p{Mn}/gu
const CHECKPOINT_CHARS = 256
const CHUNK_CHARS = 16_384
/** One Arabic ligature stands for a whole phrase. */
const MAX_BONES_PER_CHAR = 18

/** Caches what each UTF-16 unit contributes to a skeleton. */
export class CharacterFolding {
  /** The fast way for ASCII: each character's one bone, or 0 for none. */
  readonly ascii: Uint16Array
  readonly #folded = new Map<number, string>()

  constructor() {
    this.ascii = Uint16Array.from({ length: 128 }, (_, code) => this.fold(code).charCodeAt(0) || 0)
  }

  fold(code: number): string {
    let folded = this.#folded.get(code)
    if (folded === undefined) {
      const character = String.fromCharCode(code)
      const plain = westernDigits(character).normalize('NFKD').toLowerCase().replace('ß', 'ss').replace('ς', 'σ')
      folded = character.isWellFormed() ? (plain.match(KEPT)?.join('') ?? '') : character
      this.#folded.set(code, folded)
    }
    return folded
  }
}

/**
 * A text reduced to its letters, digits and signs, in one case and without accents. Line breaks, hyphens, ligatures,
 * quotation marks, emphasis and page marks leave no trace in it, and a changed word or digit does.
 */
export class Skeleton {
  readonly bones: string
  readonly #text: string
  readonly #folding: CharacterFolding
  /** How many bones lie before each checkpoint of the text. */
  readonly #boneOffsets: number[] = []

  constructor(text: string, folding: CharacterFolding) {
    this.#text = text
    this.#folding = folding
    const chunks: string[] = []
    let length = 0
    const scratch = new Uint16Array(Math.min(text.length, CHUNK_CHARS) * MAX_BONES_PER_CHAR)
    for (let offset = 0; offset < text.length; ) {
      let count = 0
      for (const end = Math.min(text.length, offset + CHUNK_CHARS - CHECKPOINT_CHARS); offset < end; ) {
        this.#boneOffsets.push(length + count)
        ;[offset, count] = this.#foldInto(scratch, count, offset)
      }
      chunks.push(Buffer.from(scratch.buffer, 0, count * 2).toString('utf16le'))
      length += count
    }
    this.bones = chunks.join('')
  }

  /** Folds the text from one checkpoint to the next. Returns where that is, and how many bones there are by then. */
  #foldInto(bones: Uint16Array, firstBone: number, start: number): [offset: number, count: number] {
    const text = this.#text
    const { ascii } = this.#folding
    const end = Math.min(text.length, start + CHECKPOINT_CHARS)
    let count = firstBone
    let offset = start
    while (offset < end) {
      const code = text.charCodeAt(offset)
      if (code >= 128) {
        const folded = this.#folding.fold(code)
        for (let index = 0; index < folded.length; index++) bones[count++] = folded.charCodeAt(index)
      } else if (ascii[code]) bones[count++] = ascii[code]
      offset++
    }
    return [offset, count]
  }

  /** The offset of the character that the bone at `index` comes from. */
  offsetOf(index: number): number {
    const checkpoint = countUpTo(this.#boneOffsets, index) - 1
    let length = this.#boneOffsets[checkpoint] as number
    let offset = checkpoint * CHECKPOINT_CHARS
    for (; offset < this.#text.length; offset++) {
      length += this.#folding.fold(this.#text.charCodeAt(offset)).length
      if (length > index) break
    }
    return offset
  }
}
