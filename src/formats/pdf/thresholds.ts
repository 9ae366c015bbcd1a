// What counts as a strike, a cover or a stamp. The quick look at a page and the close one must agree on it.
import type { Letter } from './drawing.ts'
import { isSolid, WHITE } from './painter.ts'

/** All in ems, and heights are above the baseline. */
export const STRIKE = { lowest: 0.17, highest: 0.52, maxThickness: 0.25, maxOverhang: 1 }
export const COVER = { bottom: 0.08, top: 0.6, side: 0.12 }
/** In points: how far below a rule the baseline of the largest struck text may be. */
export const MAX_STRIKE_HEIGHT = 24
/** Sizes are multiples of the size of the text beneath, whose baseline is from `below` to `above` the stamp's, in ems. */
export const STAMP = {
  minLetters: 3,
  maxLetters: 60,
  minCrossed: 2,
  size: 1.4,
  sizeBetweenCells: 1.7,
  faint: 0.55,
  below: 0.15,
  above: 0.595,
}

export function isFaint({ paint }: Letter): boolean {
  const { lightness = 0 } = paint
  return !isSolid(paint) || (lightness >= STAMP.faint && lightness < WHITE)
}
