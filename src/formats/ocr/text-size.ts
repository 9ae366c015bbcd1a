import { sum } from '../../common/text.ts'
import { type Grey, resized } from './grey.ts'
import { EDGE, edgesOf, heightOf, shapesOf, widthOf } from './shapes.ts'

/** In pixels, of a tall letter. Tesseract reads this size best, and the clean-up's thresholds are made for it. */
export const LETTER_HEIGHT = 26
/** Text within this factor of that size gains less from resizing than it loses in sharpness. */
const TOLERANCE = 1.35
const MAX_ENLARGEMENT = 4
/** More would not be read in time. */
const MAX_PIXELS = 16_000_000
/** Tesseract counts a side in 16 bits. */
export const MAX_SIDE = 32_000
/** In pixels. Anything lower is a speck or a rule. */
const MIN_LETTER_HEIGHT = 6
/** Lower-case letters and the parts of Chinese characters lie below this share of all shapes, and headings above. */
const TALL_LETTER_RANK = 0.65
/** Of its box. The outline of a frame or a table covers less than that of a letter. */
const MIN_OUTLINE_SHARE = 0.06
/** Small print still has to be read where it is at least this share of the shapes, so it is not shrunk below this. */
const SMALL_PRINT = { rank: 0.25, height: 14 }

/** The heights of what may be letters or words, lowest first. */
function letterHeights(picture: Grey): number[] {
  return shapesOf(edgesOf(picture))
    .shapes.filter((shape) => shape.kind === EDGE && shape.area >= MIN_OUTLINE_SHARE * widthOf(shape) * heightOf(shape))
    .map(heightOf)
    .filter((height) => height >= MIN_LETTER_HEIGHT)
    .sort((a, b) => a - b)
}

/** Each counts by its height, so that a photo's many specks do not outvote its letters. One frame cannot either. */
function heightAt(heights: number[], rank: number): number {
  const limit = 4 * (heights[Math.floor(heights.length * 0.9)] ?? 0)
  const letters = heights.filter((height) => height <= limit)
  let rest = rank * sum(letters)
  for (const height of letters) {
    rest -= height
    if (rest <= 0) return height
  }
  return LETTER_HEIGHT
}

/** The picture at the scale where its text has the size that is read best. */
export function atReadingSize(original: Grey): Grey {
  const room = ({ width, height }: Grey): number =>
    Math.min(Math.sqrt(MAX_PIXELS / (width * height)), MAX_SIDE / Math.max(width, height))
  const picture = room(original) < 1 ? resized(original, room(original)) : original
  const heights = letterHeights(picture)
  const least = Math.min(1, SMALL_PRINT.height / heightAt(heights, SMALL_PRINT.rank))
  const wanted = Math.max(LETTER_HEIGHT / heightAt(heights, TALL_LETTER_RANK), least)
  const factor = Math.min(wanted, MAX_ENLARGEMENT, room(picture))
  return Math.max(factor, 1 / factor) < TOLERANCE ? picture : resized(picture, factor)
}
