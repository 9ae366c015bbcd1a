import { cropped, type Grey } from './grey.ts'
import type { SeenLine, Word } from './legibility.ts'
import { heightOf, INK, inkOf, type Shape, shapesOf, widthOf } from './shapes.ts'

const DARK = 150
/** In line heights. A smaller shape is a speck, and a higher one a letter. */
const MARK = { minSide: 0.08, maxHeight: 0.3, maxGap: 0.25 }
const MAX_HOOK_GAP = 0.08
const MIN_LETTER_HEIGHT = 0.35
/** The dot of an i is about as wide as it is high, and fills most of its box. An accent or a tilde does not. */
const DOT = { maxAspect: 1.7, minFill: 0.62 }
/** In line heights, between the two dots of ü. */
const MAX_PAIR_GAP = 0.2
/** In line heights, below the baseline. */
const MIN_CEDILLA_DROP = 0.13
/** What the English model makes of ü, ß and ç, where the marks do not tell. */
const STAND_IN = /ii|[a-z]{3}[BR¢][a-z]/
/** It has no guess for ß or œ either, and is then less sure than this of a long word. */
const GARBLED = { word: /[a-z]{5}/, confidence: 50 }
const MAY_HAVE_CEDILLA = /c[aou]/i
const DESCENDING = /[^a-fhik-or-xzA-IK-PR-Z.:!?'-]/
const DOTTED = /[ij]/g

const isDot = (mark: Shape): boolean =>
  widthOf(mark) <= DOT.maxAspect * heightOf(mark) && mark.area >= DOT.minFill * widthOf(mark) * heightOf(mark)

function hasCedilla({ text, bbox }: Word, { baseline: { x0, y0, x1, y1 }, rowAttributes }: SeenLine): boolean {
  const baseline = y0 + ((y1 - y0) * ((bbox.x0 + bbox.x1) / 2 - x0)) / (x1 - x0)
  const isLow = bbox.y1 - baseline >= MIN_CEDILLA_DROP * rowAttributes.rowHeight
  return isLow && MAY_HAVE_CEDILLA.test(text) && !DESCENDING.test(text)
}

export interface Marks {
  /** Whether the picture shows more above or below the word's letters than its reading accounts for. */
  mayHaveAccent: boolean
  hasTwoDots: boolean
}

export function marksOf(word: Word, line: SeenLine, page: Grey): Marks {
  const { text, bbox, confidence } = word
  const { rowHeight } = line.rowAttributes
  const part = cropped(page, { ...bbox, y0: bbox.y0 - MARK.maxHeight * rowHeight })
  const ink = shapesOf(inkOf(part, DARK)).shapes.filter(({ kind }) => kind === INK)
  const letters = ink.filter((shape) => heightOf(shape) >= MIN_LETTER_HEIGHT * rowHeight)
  const isAbove = (mark: Shape, { left, right, top }: Shape): boolean =>
    mark.left <= right && mark.right >= left && top > mark.bottom && top - mark.bottom <= MARK.maxGap * rowHeight
  // In thin print the hook of an f comes loose from its stem, and hangs above the next letter.
  const isHookOf = (mark: Shape, { left, right, top }: Shape): boolean =>
    top <= mark.bottom + 1 && mark.left > left && mark.left <= right + MAX_HOOK_GAP * rowHeight
  const isHook = (mark: Shape): boolean => text.includes('f') && letters.some((letter) => isHookOf(mark, letter))
  const marks = ink.filter(
    (shape) =>
      shape.top > 0 &&
      shape.area >= (MARK.minSide * rowHeight) ** 2 &&
      heightOf(shape) <= MARK.maxHeight * rowHeight &&
      !isHook(shape) &&
      letters.some((letter) => isAbove(shape, letter)),
  )
  const isPair = (a: Shape, b: Shape): boolean => b.left > a.right && b.left - a.right <= MAX_PAIR_GAP * rowHeight
  return {
    mayHaveAccent:
      marks.length > (text.match(DOTTED)?.length ?? 0) ||
      !marks.every(isDot) ||
      hasCedilla(word, line) ||
      STAND_IN.test(text) ||
      (confidence < GARBLED.confidence && GARBLED.word.test(text)),
    hasTwoDots: marks.some((a) => isDot(a) && marks.some((b) => isDot(b) && isPair(a, b))),
  }
}
