import type { Grey } from './grey.ts'
import { heightOf, inkOf, type Shape, shapesOf, widthOf } from './shapes.ts'

const DARK = 190
/** In pixels, at reading size. No stroke of the body text is both this long and this thin. */
const MIN_LENGTH = 60
const MAX_THICKNESS = 7
/** A heading's strokes can be, but they make up a shape that is smaller than a table and stouter than a lone rule. */
const LARGE_LETTER = { side: 160, aspect: 14 }

function isLetter(shape: Shape): boolean {
  const [long, short] = [Math.max(widthOf(shape), heightOf(shape)), Math.min(widthOf(shape), heightOf(shape))]
  return long <= LARGE_LETTER.side && long <= LARGE_LETTER.aspect * short
}

/** Tesseract reads a table's rules as brackets and ones, and loses the points and commas of figures beside them. */
export function withoutRules({ width, height, data }: Grey): Grey {
  const cleaned = data.slice()
  let ink: ReturnType<typeof shapesOf> | undefined
  // Rows go first, so that what they leave where two rules cross is thin by the time the columns come.
  let inked = data
  const isInked = (at: number): boolean => (inked[at] ?? 255) < DARK
  const isDark = (at: number): boolean => (data[at] ?? 255) < DARK

  function eraseIfThin(at: number, across: number): void {
    let [first, last] = [at, at]
    while (isInked(first - across) && last - first < MAX_THICKNESS * across) first -= across
    while (isInked(last + across) && last - first < MAX_THICKNESS * across) last += across
    if (last - first >= MAX_THICKNESS * across) return
    for (let each = first - across; each <= last + across; each += across) cleaned[each] = 255
  }

  function isOfLetter(at: number): boolean {
    ink ??= shapesOf(inkOf({ width, height, data }, DARK))
    return isLetter(ink.shapes[ink.labels[at] as number] as Shape)
  }

  function eraseAlong(start: number, count: number, along: number, across: number): void {
    // A rule is too long to lie between two of these steps.
    for (let step = MIN_LENGTH - 1; step < count; step += MIN_LENGTH) {
      if (!isDark(start + step * along)) continue
      let first = step
      while (first > 0 && isDark(start + (first - 1) * along)) first--
      while (step + 1 < count && isDark(start + (step + 1) * along)) step++
      if (step - first + 1 < MIN_LENGTH || isOfLetter(start + step * along)) continue
      for (let each = first; each <= step; each++) eraseIfThin(start + each * along, across)
    }
  }

  for (let row = 0; row < height; row++) eraseAlong(row * width, width, 1, width)
  inked = cleaned.slice()
  for (let column = 0; column < width; column++) eraseAlong(column, height, width, 1)
  return { width, height, data: cleaned }
}
