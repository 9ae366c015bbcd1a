// Gaps that are as wide as those between cells, in what is no table.
import { RIGHT_TO_LEFT } from './reading-order.ts'
import type { Piece, Row } from './rows.ts'
import { joinLines, NUMBER } from './wrapped-cells.ts'

/** All in ems. */
const MAX_SPREAD_GAP = 5
const MAX_SENTENCE_GAP = 1.6
const SAME_GAP = 0.2
const SAME_EDGE = 0.4
const MAX_INDENT = 4
/** How many lines away a paragraph's nearest unbroken line may be. */
const REACH = 4
const MIN_LINE_WORDS = 4
const MIN_TICKS = 4
const MIN_LINES_BETWEEN_TICKS = 2
const YEAR = /^(?:19|20)\d\d$/

/** Justified text spreads its words evenly, out to the edges of the lines around it. `pieces` are in the order drawn. */
export function joinSpreadWords(pieces: Piece[]): Piece[] {
  const lines: Row[] = []
  for (const piece of pieces) {
    const last = lines.at(-1)?.at(-1)
    const gap = last && Math.abs(piece.baseline - last.baseline) < piece.size / 10 ? piece.left - last.right : -1
    if (gap > 0 && gap < MAX_SPREAD_GAP * piece.size) lines.at(-1)?.push(piece)
    else lines.push([piece])
  }
  return lines.flatMap((line, at) =>
    line.length > 1 && isSpread(line, lines.slice(Math.max(0, at - REACH), at + REACH + 1)) ? joinLines(line) : line,
  )
}

function isSpread(line: Row, around: Row[]): boolean {
  if (line.some(({ isRuled, text }) => isRuled || RIGHT_TO_LEFT.test(text))) return false
  if (line.filter(({ text }) => /\p{L}/u.test(text)).length <= line.length / 2) return false
  const [{ left, baseline, size }, { right }] = [line[0], line.at(-1)] as [Piece, Piece]
  const gaps = line.slice(1).map((piece, at) => (piece.left - (line[at] as Piece).right) / size)
  const isEven = gaps.length > 1 && Math.max(...gaps) - Math.min(...gaps) < SAME_GAP
  const areWords = line.every(({ text }) => !text.includes(' '))
  if (!(isEven && areWords) && Math.max(...gaps) > MAX_SENTENCE_GAP) return false
  const full = around.filter(
    ([other, next]) =>
      other &&
      !next &&
      Math.abs(other.size - size) < size / 10 &&
      Math.abs(other.baseline - baseline) < REACH * 2 * size &&
      Math.abs(other.right - right) < SAME_EDGE * size &&
      Math.abs(other.left - left) < MAX_INDENT * size &&
      other.text.split(' ').length >= MIN_LINE_WORDS,
  )
  return full.length >= (isEven ? 1 : 2)
}

/** A chart's labels share lines by chance, and columns made of them would mislead. Each gets a line of its own. */
export function partChartLabels(rows: Row[]): Row[] {
  const inChart = new Set<number>()
  let axis: Tick[] = []
  const close = (): void => {
    if (isAxis(axis)) for (let at = (axis[0] as Tick).at; at <= (axis.at(-1) as Tick).at; at++) inChart.add(at)
    axis = []
  }
  for (const [at, row] of rows.entries()) {
    const piece = row[0] as Piece
    const last = axis.at(-1)?.piece
    if (last && piece.left > last.right) continue
    const isFigure = NUMBER.test(piece.text) && !YEAR.test(piece.text) && !piece.isRuled
    const value = Number(piece.text.replace('−', '-').replace(/[^\d.-]/g, ''))
    if (!isFigure || value >= (axis.at(-1)?.value ?? Infinity)) close()
    if (isFigure) axis.push({ at, piece, value, isAlone: row.length === 1 })
  }
  close()
  return rows.flatMap((row, at) => (inChart.has(at) ? row.map((piece) => [piece]) : [row]))
}

interface Tick {
  at: number
  piece: Piece
  value: number
  isAlone: boolean
}

/** Figures that fall by equal steps at equal distances, with nothing beside some of them, or labels between them. */
function isAxis(ticks: Tick[]): boolean {
  if (ticks.length < MIN_TICKS) return false
  const isEven = (values: number[]): boolean => {
    const steps = values.slice(1).map((value, at) => value - (values[at] as number))
    return steps.every((step) => Math.abs(step / (steps[0] as number) - 1) < 0.05)
  }
  const alone = ticks.filter(({ isAlone }) => isAlone).length
  const between = (ticks.at(-1) as Tick).at - (ticks[0] as Tick).at + 1 - ticks.length
  return (
    (alone >= ticks.length / 2 || (alone > 0 && between >= MIN_LINES_BETWEEN_TICKS)) &&
    isEven(ticks.map(({ value }) => value)) &&
    isEven(ticks.map(({ piece }) => piece.baseline))
  )
}
