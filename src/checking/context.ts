import { wordSet } from '../common/text.ts'
import { characterPairs, withoutEndings } from '../common/words.ts'

const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+|\p{Lu}?[\p{Ll}\p{M}]{2,}|\p{Lu}{2,}|[\p{Lo}\p{M}]{3,}/gu
const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u
const EMPTY_WORDS =
  wordSet(`the and for was were are has had have its this that these those with from which there their about than
  been will would not but also into what how why where when who does did can they them per all any some yes`)
/** How common a word is shows well enough in this much text. */
const SAMPLE = { slices: 20, chars: 50_000 }
const LINE_CHARS = 80
const MIN_WORD_CHARS = 3
/** A text counts as Latin with this many Latin letters to each other one, since other scripts borrow its names. */
const LATIN_MAJORITY = 3
const SCRIPT_SAMPLE_CHARS = 5000

/** Words without their endings, and pairs of characters where there are no words. */
export function stemsOf(text: string): string[] {
  const stems = (text.match(WORD) ?? []).flatMap((word) => {
    if (UNSPACED.test(word)) return characterPairs(word)
    const lower = word.toLowerCase()
    return lower.length < MIN_WORD_CHARS || EMPTY_WORDS.has(lower) ? [] : withoutEndings(`${lower} `).trim()
  })
  return [...new Set(stems)]
}

/** A word by which a text may name something. */
export interface Mention {
  word: string
  isCapital: boolean
}

const NAME_PART =
  /\p{sc=Han}+|[QH][1-4]|\p{Lu}?[\p{Ll}\p{M}]+|\p{Lu}+(?!\p{Ll})|(?:(?!\p{sc=Han})[\p{Lo}\p{M}])+|\d[\d,.]{0,20}\d|\d/gu
const FILE_NAME = /(?<![\p{L}\d_-])[\p{L}\d_-]+(?:\.[a-z\d]{1,8}){1,3}/giu
const NO_NAMES = wordSet('a an of in on at to by is as or it be s no vs ms max const')

/** Finer than stems: `maxReceives` is two words, and "b", "Q3" and "2025" are words too. */
export function namesIn(text: string): Mention[] {
  const parts = (text.match(NAME_PART) ?? []).flatMap((part): Mention[] => {
    if (UNSPACED.test(part)) return characterPairs(part).map((word) => ({ word, isCapital: false }))
    const lower = part.toLowerCase()
    if (EMPTY_WORDS.has(lower) || (NO_NAMES.has(lower) && part !== 'A')) return []
    const word = withoutEndings(`${lower.normalize('NFD').replace(/[\u0300-\u036f]/g, '')} `).trim()
    return [{ word, isCapital: lower !== part && part.length >= MIN_WORD_CHARS }]
  })
  const files = text.includes('.') ? (text.replace(/(?<=\p{sc=Han})(?=\w)/gu, ' ').match(FILE_NAME) ?? []) : []
  return [
    ...parts,
    ...files.filter((name) => /\.[a-z]/.test(name)).map((name) => ({ word: name.toLowerCase(), isCapital: false })),
  ]
}

/** How much it says that a word stands near a figure: the log of the odds against that by chance. */
export class WordWeights {
  readonly #sample: string
  readonly #weights = new Map<string, number>()

  constructor(text: string) {
    const stride = Math.max(SAMPLE.chars, Math.ceil(text.length / SAMPLE.slices))
    this.#sample = Array.from({ length: SAMPLE.slices }, (_, index) =>
      text.slice(index * stride, index * stride + SAMPLE.chars),
    )
      .join('')
      .toLowerCase()
  }

  of(stem: string): number {
    let weight = this.#weights.get(stem)
    if (weight === undefined) {
      let count = 0
      for (let at = this.#sample.indexOf(stem); at >= 0; at = this.#sample.indexOf(stem, at + stem.length)) count++
      weight = Math.log(2 + this.#sample.length / LINE_CHARS / (count + 0.5) / 2)
      this.#weights.set(stem, weight)
    }
    return weight
  }

  lacks(word: string): boolean {
    return !this.#sample.includes(word)
  }

  /** Whether the source is written mainly in the script of these words, so that sharing some can be expected. */
  sharesScriptWith(text: string): boolean {
    const isLatin = (some: string): boolean =>
      (some.match(/[a-z]/gi)?.length ?? 0) > (some.match(/(?![a-z])\p{L}/giu)?.length ?? 0) * LATIN_MAJORITY
    return isLatin(text) === isLatin(this.#sample.slice(0, SCRIPT_SAMPLE_CHARS))
  }
}
