import type { Drawing, Letter } from './drawing.ts'
import type { Box } from './engine.ts'
import { type LetterLine, linesBetween, linesByDirection, turned } from './letter-lines.ts'
import type { Shape } from './painter.ts'
import { COVER, isFaint, MAX_STRIKE_HEIGHT, STAMP, STRIKE } from './thresholds.ts'

/** In ems. Kerning overlaps by less, and even a narrow letter that is drawn twice by more. */
const MIN_OVERLAP = 0.1
/** Comparing more stretches than this with one another costs more than looking at their letters. */
const MAX_STRETCHES_IN_LINE = 200

/**
 * Whether nothing on a page can change how its text looks, judged from whole stretches of letters. Most pages are so,
 * and are spared the cost of noting each letter.
 */
export function isPlainPage({ letters: stretches, actualTexts, painter }: Drawing): boolean {
  if (actualTexts.length > 0 || stretches.some(({ isHidden, isWatermark }) => isHidden || isWatermark)) return false
  return [...linesByDirection(stretches)].every(
    ([degrees, lines]) =>
      lines.every((line) => line.length <= MAX_STRETCHES_IN_LINE) &&
      !lines.some((line) => line.some((stretch) => liesAcrossText(stretch, lines))) &&
      (degrees % 90 !== 0 || !painter.shapes.some((shape) => liesOnText(shape, turned(shape.box, degrees), lines))),
  )
}

const overlapOf = (stretch: Letter, left: number, right: number): number =>
  Math.min(stretch.right, right) - Math.max(stretch.left, left)

function liesAcrossText(stretch: Letter, lines: LetterLine[]): boolean {
  const { left, right, baseline, size } = stretch
  const faint = isFaint(stretch)
  return linesBetween(lines, baseline - size * STAMP.below, baseline + size * STAMP.above).some((line) =>
    line.some(
      (other) =>
        other !== stretch &&
        (overlapOf(other, left, right) > MIN_OVERLAP * Math.min(size, other.size) ||
          (faint && other.size * STAMP.sizeBetweenCells <= size)),
    ),
  )
}

function liesOnText({ isOpaque, after }: Shape, [left, bottom, right, top]: Box, lines: LetterLine[]): boolean {
  const height = (bottom + top) / 2
  return linesBetween(lines, bottom - MAX_STRIKE_HEIGHT, top).some((line) =>
    line.some((stretch) => {
      const { index, baseline, size } = stretch
      if (overlapOf(stretch, left, right) <= MIN_OVERLAP * size) return false
      const covers = bottom <= baseline + COVER.bottom * size && top >= baseline + COVER.top * size
      const crosses = height >= baseline + STRIKE.lowest * size && height <= baseline + STRIKE.highest * size
      return (isOpaque && index < after && covers) || (crosses && top - bottom <= STRIKE.maxThickness * size)
    }),
  )
}
