import { sum } from '../../common/text.ts'

interface Corners {
  x0: number
  y0: number
  x1: number
  y1: number
}

export interface Word {
  text: string
  /** From 0 to 100. */
  confidence: number
  bbox: Corners
}

export interface SeenLine {
  baseline: Corners
  rowAttributes: { rowHeight: number }
  words: Word[]
}

/** Out of 100. A word that is read less surely is in doubt. */
const SURE_CONFIDENCE = 80
/** Below this, the words are Tesseract's inventions: handwriting, another script or a photo. */
const MIN_CONFIDENCE = 70
/** A few characters are easily seen in anything, so they must be read more surely. */
const FEW_CHARACTERS = { count: 20, minConfidence: 88 }
/** Fewer letters than this among figures may be specks. */
const MIN_JUDGED_LETTERS = 10
/**
 * Japanese and Traditional Chinese share enough with Simplified Chinese to be read with confidence on the whole, but
 * each character of their own leaves a doubt: about one in five, against one in twenty.
 */
const MAX_DOUBTED_HAN = { share: 1 / 8, count: 5 }
/** Of a page's letters. Tesseract also sees Chinese in the icons and logos of an English page. */
const MIN_JUDGED_HAN_SHARE = 1 / 3

const CHARACTER = /\S/gu
const LETTER = /\p{L}/gu
const HAN = /\p{sc=Han}/gu

const wordsOf = (lines: SeenLine[]): Word[] => lines.flatMap(({ words }) => words)
export const isDoubted = ({ confidence }: Word): boolean => confidence < SURE_CONFIDENCE

/** The confidence of each character of a kind, which is that of its word. */
const confidencesOf = (words: Word[], kind: RegExp): number[] =>
  words.flatMap(({ text, confidence }) => text.match(kind)?.map(() => confidence) ?? [])

/** By character. Tesseract reads some lines that stand on end, but their places are then of no use. */
export function confidenceOf(lines: SeenLine[]): number {
  const { length } = confidencesOf(wordsOf(lines), CHARACTER)
  const level = lines.filter(({ baseline: { x0, y0, x1, y1 } }) => Math.abs(x1 - x0) > Math.abs(y1 - y0))
  const confidence = sum(confidencesOf(wordsOf(level), CHARACTER)) / (length || 1)
  return length < FEW_CHARACTERS.count && confidence < FEW_CHARACTERS.minConfidence ? 0 : confidence
}

/** Whether this is print in a script that Tesseract was given. */
export function isLegible(lines: SeenLine[]): boolean {
  const words = wordsOf(lines)
  return confidenceOf(lines) >= MIN_CONFIDENCE && !hasForeignLetters(words) && !hasForeignHan(words)
}

/** Figures are read well in any language, and those of a table would hide that its labels are not. */
function hasForeignLetters(words: Word[]): boolean {
  const letters = confidencesOf(words, LETTER)
  return letters.length >= MIN_JUDGED_LETTERS && sum(letters) / letters.length < MIN_CONFIDENCE
}

function hasForeignHan(words: Word[]): boolean {
  const { length } = confidencesOf(words, HAN)
  if (length < MIN_JUDGED_HAN_SHARE * confidencesOf(words, LETTER).length) return false
  const doubted = confidencesOf(words.filter(isDoubted), HAN).length
  return doubted > Math.max(MAX_DOUBTED_HAN.count, MAX_DOUBTED_HAN.share * length)
}
