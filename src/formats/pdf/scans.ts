import { OPS, type PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs'
import type { Figure } from './painter.ts'
import { MAX_STAMP_CHARS } from './pictures.ts'

/** Letters that were turned into outlines are as unreadable as a picture of them. */
const MIN_OUTLINE_PATHS = 40
/** In points: how high a letter of running text is. */
const LETTER_HEIGHT = { least: 3, most: 30 }
/** A bar, an arrow or a dot has fewer corners and curves. */
const MIN_LETTER_POINTS = 10
/** So many shapes on one baseline, in so many widths, are a line of words. A chart's marks are all alike. */
const MIN_LINE = { letters: 10, widths: 5 }
/** Fewer are a logo or a slogan. */
const MIN_OUTLINED_LETTERS = 100
const PAINTING: ReadonlySet<number> = new Set([OPS.constructPath, OPS.showText, OPS.shadingFill])

/** Whether more of the page's letters are drawn as shapes than are typed. */
export function isMostlyOutlines(figures: Figure[], text: string): boolean {
  const widthsByBaseline = new Map<number, number[]>()
  for (const { outline, areas, isFilled } of figures) {
    if (!isFilled) continue
    for (const [at, [left, bottom, right, top]] of areas.entries()) {
      const [width, height] = [right - left, top - bottom]
      if (height < LETTER_HEIGHT.least || height > LETTER_HEIGHT.most || width > height * 2) continue
      if ((outline[at]?.length ?? 0) < MIN_LETTER_POINTS) continue
      const [baseline, tenths] = [Math.round(bottom), Math.round(width * 10)]
      if (!widthsByBaseline.get(baseline)?.push(tenths)) widthsByBaseline.set(baseline, [tenths])
    }
  }
  const letters = [...widthsByBaseline.values()]
    .filter((widths) => widths.length >= MIN_LINE.letters && new Set(widths).size >= MIN_LINE.widths)
    .flat().length
  return letters >= Math.max(MIN_OUTLINED_LETTERS, text.length)
}

/** Whether a page with next to no text is a picture that `picturesOf` cannot see, such as outlines or scattered tiles. */
export async function isScanned(page: PDFPageProxy, text: string): Promise<boolean> {
  if (text.length > MAX_STAMP_CHARS) return false
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: 0 })
  const [left = 0, bottom = 0, right = 0, top = 0] = page.view
  // pdf.js is told to drop images undecoded. What remains of one is a transformation under which nothing is painted.
  const scales: number[] = []
  let scale = 1
  let awaitsPaint = false
  let pictureArea = 0
  for (const [index, operator] of fnArray.entries()) {
    if (operator === OPS.restore && awaitsPaint) pictureArea += scale
    if (operator === OPS.save) scales.push(scale)
    if (operator === OPS.restore) scale = scales.pop() ?? 1
    if (operator === OPS.restore || PAINTING.has(operator)) awaitsPaint = false
    if (operator === OPS.transform) {
      const [a, b, c, d] = argsArray[index] as [number, number, number, number]
      scale *= Math.abs(a * d - b * c)
      awaitsPaint = true
    }
  }
  const share = (pictureArea + (awaitsPaint ? scale : 0)) / Math.abs((right - left) * (top - bottom))
  if (text !== '') return share > 0.7
  return share > 0.05 || fnArray.filter((operator) => operator === OPS.constructPath).length > MIN_OUTLINE_PATHS
}
