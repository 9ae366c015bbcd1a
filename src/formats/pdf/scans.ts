import { OPS, type PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs'
import { MAX_STAMP_CHARS } from './pictures.ts'

/** Letters that were turned into outlines are as unreadable as a picture of them. */
const MIN_OUTLINE_PATHS = 40
const PAINTING: ReadonlySet<number> = new Set([OPS.constructPath, OPS.showText, OPS.shadingFill])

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
