import { sum } from '../../common/text.ts'
import type { Corners, Grey } from './grey.ts'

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
/**
 * A short Japanese text stays under those counts. But Tesseract has no kana, so it takes them for Latin letters, or for
 * characters in which it has no confidence at all, and print in Chinese hardly ever gives both signs.
 */
const KANA = { confidence: 30, doubtedShare: 1 / 6, doubtedCount: 3 }
/** In characters. What Tesseract sees in a photo comes in shorter scraps. */
const MIN_WRITTEN_LINE = 6
/** Of sharp print's pixels that are darker than `grey`, at least this share is darker than `black`. */
const SHARP_INK = { grey: 200, black: 100, share: 0.5 }

const CHARACTER = /\S/gu
const LETTER = /\p{L}/gu
const HAN = /\p{sc=Han}/gu

const wordsOf = (lines: SeenLine[]): Word[] => lines.flatMap(({ words }) => words)
export const charactersIn = (lines: SeenLine[]): number => confidencesOf(wordsOf(lines), CHARACTER).length
export const isDoubted = ({ confidence }: Word): boolean => confidence < SURE_CONFIDENCE

/** The confidence of each character of a kind, which is that of its word. */
const confidencesOf = (words: Word[], kind: RegExp): number[] =>
  words.flatMap(({ text, confidence }) => text.match(kind)?.map(() => confidence) ?? [])

/** By character. Tesseract reads some lines that stand on end, but their places are then of no use. */
export function confidenceOf(lines: SeenLine[]): number {
  const length = charactersIn(lines)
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

/** Of a picture that is not legible: whether it holds lines of writing that are too clear for its quality to be the cause. */
export function isOtherScript(lines: SeenLine[], picture: Grey): boolean {
  const written = lines.filter((line) => charactersIn([line]) >= MIN_WRITTEN_LINE)
  if (confidencesOf(wordsOf(written), LETTER).length < MIN_JUDGED_LETTERS) return false
  if (charactersIn(written) < charactersIn(lines) / 2) return false
  const darkerThan = (limit: number): number => picture.data.reduce((count, light) => count + Number(light < limit), 0)
  return (
    confidenceOf(lines) >= MIN_CONFIDENCE || darkerThan(SHARP_INK.black) >= SHARP_INK.share * darkerThan(SHARP_INK.grey)
  )
}

function hasKana(words: Word[]): boolean {
  const letters = confidencesOf(words, LETTER)
  const doubted = letters.filter((confidence) => confidence < SURE_CONFIDENCE)
  const isMany = doubted.length >= Math.max(KANA.doubtedCount, KANA.doubtedShare * letters.length)
  return isMany && doubted.some((confidence) => confidence < KANA.confidence)
}

function hasForeignHan(words: Word[]): boolean {
  const { length } = confidencesOf(words, HAN)
  if (length < MIN_JUDGED_HAN_SHARE * confidencesOf(words, LETTER).length) return false
  const doubted = confidencesOf(words.filter(isDoubted), HAN).length
  return doubted > Math.max(MAX_DOUBTED_HAN.count, MAX_DOUBTED_HAN.share * length) || hasKana(words)
}

/** A photo's textures give single sure characters, but hardly this many words of this length. */
const MIN_SURE_WORDS = { count: 3, length: 3 }

export const hasWords = (lines: SeenLine[]): boolean =>
  wordsOf(lines).filter((word) => !isDoubted(word) && word.text.length >= MIN_SURE_WORDS.length).length >=
  MIN_SURE_WORDS.count
