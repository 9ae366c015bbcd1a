import { joinContent } from '../pdf/join-content.ts'
import { type Piece, UNSPACED_SCRIPT } from '../pdf/rows.ts'
import type { SeenLine } from './legibility.ts'
import { isDoubted } from './legibility.ts'

/** In points. The layout's thresholds are made for text of about this size. */
const BODY_SIZE = 10
/** Tesseract's line heights waver, so a line is larger or smaller than the body only beyond this factor. */
const SIZE_TOLERANCE = 1.4
/** In ems: words that are nearer than this are one phrase, and so one cell. */
const MAX_WORD_GAP = 0.9
const MAX_UNSPACED_GAP = 1.3
/** In ems. A shorter line says little about how the page is skewed. */
const MIN_SLOPED_LINE = 8

const median = (values: number[]): number | undefined => values.toSorted((a, b) => a - b)[values.length >> 1]

/** Tesseract may give a row's cells in any order, and the layout would take one for the rest of the cell above. */
function leftFirst(lines: SeenLine[]): SeenLine[] {
  const rows: SeenLine[][] = []
  for (const line of lines) {
    const row = rows.at(-1)
    const drop = Math.abs(line.baseline.y0 - (row?.at(-1)?.baseline.y0 ?? Infinity))
    if (row && drop < line.rowAttributes.rowHeight / 2) row.push(line)
    else rows.push([line])
  }
  return rows.flatMap((row) => row.sort((a, b) => a.baseline.x0 - b.baseline.x0))
}

/** What OCR saw, straightened and scaled to stand in for a text layer. */
export function phrasesOf(lines: SeenLine[]): Piece[] {
  const body = median(lines.flatMap(({ words, rowAttributes }) => words.map(() => rowAttributes.rowHeight))) || 1
  const long = lines.map(({ baseline }) => baseline).filter(({ x0, x1 }) => x1 - x0 > MIN_SLOPED_LINE * body)
  const slope = median(long.map(({ x0, y0, x1, y1 }) => (y1 - y0) / (x1 - x0))) ?? 0
  const scale = BODY_SIZE / body
  const pieces: Piece[] = []
  for (const { baseline, rowAttributes, words } of leftFirst(lines)) {
    const [x, y] = [(baseline.x0 + baseline.x1) / 2, (baseline.y0 + baseline.y1) / 2]
    const ratio = rowAttributes.rowHeight / body || 1
    const size = BODY_SIZE * (Math.max(ratio, 1 / ratio) > SIZE_TOLERANCE ? ratio : 1)
    let phrase: Piece | undefined
    for (const word of words) {
      const text = word.text.trim()
      // A table's upright rules are read as bars.
      if (text === '' || text === '|') continue
      const [left, right] = [(word.bbox.x0 + slope * y) * scale, (word.bbox.x1 + slope * y) * scale]
      const content = isDoubted(word) && /\d/.test(text) ? [{ text, isDoubted: true }] : text
      const isUnspaced = UNSPACED_SCRIPT.test(`${phrase?.text.at(-1)}${text[0]}`)
      if (phrase && left - phrase.right < (isUnspaced ? MAX_UNSPACED_GAP : MAX_WORD_GAP) * size) {
        const space = isUnspaced ? '' : ' '
        phrase.text += space + text
        phrase.content = joinContent(phrase.content, space, content)
        phrase.right = Math.max(phrase.right, right)
      } else {
        phrase = { text, content, left, right, baseline: (y - slope * x) * scale, size, order: pieces.length }
        pieces.push(phrase)
      }
    }
  }
  return pieces
}
