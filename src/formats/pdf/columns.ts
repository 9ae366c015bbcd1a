import { groupRows, isRightToLeft, type Piece, type Row } from './rows.ts'

interface Gutter {
  x: number
  /** The rows that it runs through, `end` not included. */
  start: number
  end: number
}

const MIN_ROWS = 3
const MAX_DEPTH = 8
const MAX_CANDIDATES = 8
/** In ems. Narrower text is a table's cell. */
const MIN_COLUMN_WIDTH = 9
const CONTINUES_SENTENCE = /^[\p{Ll}\p{Lo}]/u

/** Divides a page into blocks, in reading order, none of which has columns of running text. Tables stay whole. */
export function splitColumns(pieces: Piece[], depth = 0): Piece[][] {
  const rows = groupRows(pieces)
  const gutter = depth < MAX_DEPTH ? findGutter(rows) : undefined
  if (!gutter) return [pieces]
  const band = rows.slice(gutter.start, gutter.end).flat()
  const sides = [band.filter(({ left }) => left < gutter.x), band.filter(({ left }) => left >= gutter.x)]
  const blocks = [
    rows.slice(0, gutter.start).flat(),
    ...(isRightToLeft(band) ? sides.reverse() : sides),
    rows.slice(gutter.end).flat(),
  ]
  return blocks.flatMap((block) => (block.length > 0 ? splitColumns(block, depth + 1) : []))
}

function findGutter(rows: Row[]): Gutter | undefined {
  const gutters = candidateEdges(rows).flatMap((x) => clearStretches(rows, x))
  return gutters
    .sort((a, b) => b.end - b.start - (a.end - a.start) || a.x - b.x)
    .find((gutter) => dividesColumns(rows.slice(gutter.start, gutter.end), gutter.x))
}

/** Just left of where several long lines begin, or just right of where they end. */
function candidateEdges(rows: Row[]): number[] {
  const counts = new Map<number, number>()
  let [leftmost, rightmost] = [Infinity, -Infinity]
  for (const row of rows) {
    for (const { left, right, size, isRuled } of row) {
      leftmost = Math.min(leftmost, left)
      rightmost = Math.max(rightmost, left)
      if (isRuled || right - left < MIN_COLUMN_WIDTH * size) continue
      for (const x of [Math.round(left) - 3, Math.round(right) + 3]) counts.set(x, (counts.get(x) ?? 0) + 1)
    }
  }
  return [...counts]
    .filter(([x, count]) => count >= MIN_ROWS && x > leftmost + 30 && x <= rightmost)
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAX_CANDIDATES)
    .map(([x]) => x)
}

function clearStretches(rows: Row[], x: number): Gutter[] {
  const stretches: Gutter[] = []
  let start = 0
  for (let end = 0; end <= rows.length; end++) {
    if (rows[end]?.every(({ left, right }) => left >= x || right <= x)) continue
    if (end - start >= MIN_ROWS) stretches.push({ x, start, end })
    start = end + 1
  }
  return stretches
}

/** A table's columns have gutters too. What sets text columns apart is sentences that run on from line to line. */
function dividesColumns(rows: Row[], x: number): boolean {
  const lefts = rows.flatMap((row) => row.findLast(({ left }) => left < x) ?? [])
  const rights = rows.flatMap((row) => row.find(({ left }) => left >= x) ?? [])
  if (lefts.length < 2 || rights.length < 2) return false
  const [leftFlow, rightFlow] = [flowOf(lefts), flowOf(rights)]
  const drawn = [...lefts, ...rights].sort((a, b) => a.order - b.order)
  const switches = drawn.filter(
    (piece, index) => index > 0 && piece.left < x !== (drawn[index - 1] as Piece).left < x,
  ).length
  // A page that draws one side and then the other needs less proof than one that goes row by row, as tables do.
  if (switches <= Math.min(5, 1 + rows.length / 8)) return Math.max(leftFlow, rightFlow) >= 0.25
  return Math.min(leftFlow, rightFlow) >= 0.55 && switches > rows.length
}

/** The share of lines that carry on a sentence from a full line above. */
function flowOf(lines: Piece[]): number {
  const widths = lines.map(({ left, right }) => right - left).sort((a, b) => a - b)
  const fullWidth = (widths[Math.floor(widths.length * 0.8)] as number) * 0.75
  const flowing = lines.filter((line, index) => {
    const above = lines[index - 1]
    if (!above || line.isRuled || line.baseline - above.baseline > line.size * 2.4) return false
    return (
      above.right - above.left >= Math.max(fullWidth, MIN_COLUMN_WIDTH * above.size) &&
      CONTINUES_SENTENCE.test(line.text)
    )
  })
  return flowing.length >= 2 ? flowing.length / lines.length : 0
}
