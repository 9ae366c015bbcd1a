// Where a table is ruled, the rules say which lines make up a cell, in whatever order the page draws them.
import { groupRows, isRightToLeft, joinCells, type Piece } from './rows.ts'
import { crosses, MAX_THICKNESS, type Rule, type Rules, SLACK } from './rules.ts'
import { BULLET, joinLines, NUMBER } from './wrapped-cells.ts'

/** The space between two level rules. Each cell has the pieces that stand in it. */
type Band = { left: number; right: number; spans: boolean; isOpenBelow: boolean; pieces: Piece[] }[]

/** A longer text is a column of the page, in a frame. */
const MAX_CELL_LINES = 30
/** In ems. Further apart than this, two pieces of a line are in columns that no rule divides. */
const MAX_GAP_IN_CELL = 2.5
/** So many lines that match across a band are rows of their own, unless they plainly wrap. */
const MIN_UNRULED_ROWS = 3
const ENDS_CLAUSE = /[.,;:)]$/
const GOES_ON = /^\p{Ll}/u

const middleOf = ({ left, right }: Piece): number => (left + right) / 2
const heightOf = ({ baseline, size }: Piece): number => size * 0.3 - baseline
const isFilled = ({ pieces }: Band[number]): boolean => pieces.length > 0

/** The pieces of upright text, with each ruled cell as one piece on the line of its row. */
export function joinRuledCells(pieces: Piece[], rules: Rules): Piece[] {
  const used = new Set<Piece>()
  const cells: Piece[] = []
  for (const grid of gridsIn(rules)) {
    const bands = bandsOf(
      grid,
      pieces.filter((piece) => !used.has(piece)),
    )
    if (bands.filter((band) => band.filter(isFilled).length > 1).length < 2) continue
    for (const [at, band] of bands.entries()) {
      if (cutsCell(band, bands[at - 1]) || cutsCell(bands[at + 1], band)) continue
      const row = rowOf(band)
      if (!row) continue
      cells.push(...row)
      for (const piece of band.flatMap((cell) => cell.pieces)) used.add(piece)
    }
  }
  if (cells.length === 0) return pieces
  return [...pieces.filter((piece) => !used.has(piece)), ...cells].sort((a, b) => a.order - b.order)
}

/** Whether a cell that is merged over both bands has part of its text in each. */
function cutsCell(upper: Band = [], lower: Band = []): boolean {
  const textOf = ({ pieces }: Band[number]): string => pieces.map(({ text }) => text).join()
  return upper.some((cell) => {
    const rest = cell.isOpenBelow && isFilled(cell) && lower.find(({ left }) => left === cell.left)
    return rest && isFilled(rest) && textOf(rest) !== textOf(cell)
  })
}

/** The sets of rules that touch one another. The narrowest comes first, as it may stand within another. */
function gridsIn([level, upright]: Rules): Rules[] {
  let grids: Rules[] = level.map((rule) => [[rule], []])
  for (const side of upright) {
    const touches = (rule: Rule): boolean =>
      crosses(rule, side.at, MAX_THICKNESS) && crosses(side, rule.at, MAX_THICKNESS)
    const met = grids.filter(([rules]) => rules.some(touches))
    if (met.length === 0) continue
    const whole: Rules = [met.flatMap(([rules]) => rules), [...met.flatMap(([, sides]) => sides), side]]
    grids = [...grids.filter((grid) => !met.includes(grid)), whole]
  }
  const widthOf = ([rules]: Rules): number => Math.max(...rules.map(({ from, to }) => to - from))
  return grids.filter(([rules, sides]) => rules.length > 1 && sides.length > 0).sort((a, b) => widthOf(a) - widthOf(b))
}

const distinct = (places: number[]): number[] =>
  places.toSorted((a, b) => a - b).filter((at, index, all) => at - (all[index - 1] ?? -Infinity) > MAX_THICKNESS)

/** A table may lack its outer rules, so the ends of the others bound it. */
function bandsOf([level, upright]: Rules, pieces: Piece[]): Band[] {
  const [from, to] = [Math.min(...level.map((rule) => rule.from)), Math.max(...level.map((rule) => rule.to))]
  const ends = [Math.min(...upright.map((rule) => rule.from)), Math.max(...upright.map((rule) => rule.to))]
  const heights = distinct([...level.map(({ at }) => at), ...ends])
  const edgesOf = (sides: Rule[]): number[] => distinct([from, to, ...sides.map(({ at }) => at)])
  const columnEdges = edgesOf(upright)
  const within = pieces.filter((piece) => middleOf(piece) > from && middleOf(piece) < to)
  const byBand = Map.groupBy(within, (piece) => heights.findLastIndex((at) => at < heightOf(piece)))
  return heights.slice(1).flatMap((top, index): Band[] => {
    const edges = edgesOf(upright.filter((rule) => crosses(rule, (top + (heights[index] as number)) / 2)))
    const floor = level.filter(({ at }) => Math.abs(at - (heights[index] as number)) <= MAX_THICKNESS)
    const own = byBand.get(index) ?? []
    // Text that runs across a rule was drawn for several cells at once, or is no table's.
    const inner = edges.slice(1, -1)
    if (own.some(({ left, right, size }) => inner.some((at) => left < at - size && right > at + size))) return []
    const byCell = Map.groupBy(own, (piece) => inner.filter((at) => at < middleOf(piece)).length)
    // A cell that spans columns counts as the first of them.
    return [
      edges.slice(0, -1).map((left, at) => ({
        left,
        right: columnEdges.find((edge) => edge > left + MAX_THICKNESS) ?? to,
        spans: columnEdges.some(
          (edge) => edge > left + MAX_THICKNESS && edge < (edges[at + 1] as number) - MAX_THICKNESS,
        ),
        isOpenBelow: !floor.some((rule) => crosses(rule, (left + (edges[at + 1] as number)) / 2)),
        pieces: byCell.get(at) ?? [],
      })),
    ]
  })
}

/** Nothing where the band holds rows or columns that no rule divides. */
function rowOf(band: Band): Piece[] | undefined {
  const filled = band.filter(isFilled)
  const rows = filled.map(({ pieces }) => groupRows(pieces).map(joinCells))
  if (band.length < 2 || filled.length === 0 || rows.flat().some(hasColumns)) return undefined
  if (filled.some(({ spans }, at) => spans && rows[at]?.some((line) => line.length > 1))) return undefined
  const cells = rows.map((lines) => lines.map((line) => joinLines(isRightToLeft(line) ? line.toReversed() : line)))
  if (holdsSeveralRows(cells)) return undefined
  const baseline = Math.min(...cells.flat().map((line) => line.baseline))
  const order = filled.reduce((least, { pieces }) => Math.min(least, (pieces[0] as Piece).order), Infinity)
  return filled.map(({ left, right }, at) => ({
    ...joinLines(cells[at] as Piece[]),
    left: left + SLACK / 2,
    right: right - SLACK / 2,
    baseline,
    order,
    isRuled: true,
  }))
}

const hasColumns = (line: Piece[]): boolean =>
  line.slice(1).some((piece, at) => {
    const before = line[at] as Piece
    if (BULLET.test(before.text)) return false
    // Justified text has wide gaps too, between single words and after a sentence.
    const isProse = ENDS_CLAUSE.test(before.text) || line.every(({ text }) => !text.includes(' '))
    return !isProse || NUMBER.test(piece.text) || piece.left - before.right > MAX_GAP_IN_CELL * piece.size
  })

function holdsSeveralRows(cells: Piece[][]): boolean {
  const figuresIn = (lines: Piece[]): number => lines.filter(({ text }) => NUMBER.test(text)).length
  if (cells.some((lines) => lines.length > MAX_CELL_LINES || figuresIn(lines) > 1)) return true
  const wraps = (lines: Piece[]): boolean =>
    !GOES_ON.test((lines[0] as Piece).text) && lines.some(({ text }) => GOES_ON.test(text))
  const lengths = cells.map(({ length }) => length)
  const [fewest, most] = [Math.min(...lengths), Math.max(...lengths)]
  if (cells.length < 2 || fewest < 2) return false
  // Amounts with their units, one under another, belong to the labels beside them.
  if (cells.some((lines) => lines.every(({ text }) => /^\P{L}{0,3}\d/u.test(text)))) return true
  return (fewest >= MIN_UNRULED_ROWS || fewest === most) && most >= MIN_UNRULED_ROWS && !cells.some(wraps)
}
