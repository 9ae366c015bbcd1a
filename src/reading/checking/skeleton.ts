import { countUpTo } from '../../documents/lines.ts'
import { westernDigits } from './claims.ts'

const KEPT = /[\p{L}\p{N}\p{Mc}\p{Sc}%<>=+≤≥≠±]|(?![\u0300-\u036f\u064b-\u065f\ufe00-\ufe0f])\p{Mn}/gu
/** What our converters add: a page's mark, and a line break in a table's cell. */
const LAYOUT_MARKS = /(?:\[page \d+\]\n|<br>)+/y
const CHECKPOINT_CHARS = 256

/** Caches what each UTF-16 unit contributes to a skeleton. */
export class Folder {
  readonly #folded: (string | undefined)[] = new Array(0x10000).fill(undefined)

  fold(code: number): string {
    let folded = this.#folded[code]
    if (folded === undefined) {
      const character = String.fromCharCode(code)
      const plain = westernDigits(character).normalize('NFKD').toLowerCase().replace('ß', 'ss').replace('ς', 'σ')
      folded = character.isWellFormed() ? (plain.match(KEPT)?.join('') ?? '') : character
      this.#folded[code] = folded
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
  readonly #folder: Folder
  /** For every so many characters of the text, its offset and how many bones lie before it. */
  readonly #textOffsets: number[] = []
  readonly #boneOffsets: number[] = []

  constructor(text: string, folder: Folder) {
    this.#text = text
    this.#folder = folder
    let bones = new Uint16Array(text.length + 32)
    let length = 0
    let checkpoint = 0
    for (let offset = this.#pastMarks(0); offset < text.length; offset = this.#pastMarks(offset + 1)) {
      if (offset >= checkpoint) {
        this.#textOffsets.push(offset)
        this.#boneOffsets.push(length)
        checkpoint = offset + CHECKPOINT_CHARS
      }
      const folded = folder.fold(text.charCodeAt(offset))
      if (length + folded.length > bones.length) bones = doubled(bones)
      for (let index = 0; index < folded.length; index++) bones[length++] = folded.charCodeAt(index)
    }
    this.bones = Buffer.from(bones.buffer, 0, length * 2).toString('utf16le')
  }

  /** The offset of the character that the bone at `index` comes from. */
  offsetOf(index: number): number {
    const checkpoint = countUpTo(this.#boneOffsets, index) - 1
    let length = this.#boneOffsets[checkpoint] as number
    let offset = this.#textOffsets[checkpoint] as number
    for (; offset < this.#text.length; offset = this.#pastMarks(offset + 1)) {
      length += this.#folder.fold(this.#text.charCodeAt(offset)).length
      if (length > index) break
    }
    return offset
  }

  #pastMarks(offset: number): number {
    const character = this.#text[offset]
    if (character !== '[' && character !== '<') return offset
    LAYOUT_MARKS.lastIndex = offset
    return LAYOUT_MARKS.test(this.#text) ? LAYOUT_MARKS.lastIndex : offset
  }
}

function doubled(bones: Uint16Array<ArrayBuffer>): Uint16Array<ArrayBuffer> {
  const larger = new Uint16Array(bones.length * 2)
  larger.set(bones)
  return larger
}
