import { joinContent } from './join-content.ts'
import { isUnspaced, type Piece, type Row } from './rows.ts'

/** The lines of one cell, from the top. */
type Stack = Piece[]

const MAX_CELL_LINES = 14
/** In ems. */
const MAX_RUN_ON_STEP = 1.5
export const BULLET = /^[•●○◦▪■·‣➢\p{Co}]$/u
export const NUMBER = /^[^\p{L}\d]*\d[^\p{L}]*$/u

const topOf = (stack: Stack): number => (stack[0] as Piece).baseline
const bottomOf = (stack: Stack): number => (stack.at(-1) as Piece).baseline
const rightOf = (stack: Stack): number => stack.reduce((right, piece) => Math.max(right, piece.right), -Infinity)

/**
 * Puts each cell whose text wraps back on the line of its row. A page that draws a table cell by cell shows it: a few
 * lines downwards, then up and to the right.
 */
export function joinWrappedCells(pieces: Piece[]): Piece[] {
  const joined: Piece[][] = []
  let cells: Stack[] = []
  for (const piece of pieces.toSorted((a, b) => a.order - b.order)) {
    const cell = cells.at(-1)
    if (piece.isRuled) {
      joined.push(joinRow(cells), [piece])
      cells = []
    } else if (cell && continuesCell(piece, cell, cells.at(-2))) cell.push(piece)
    else if (cell && opensNextCell(piece, cells)) cells.push([piece])
    else {
      joined.push(joinRow(cells))
      cells = [[piece]]
    }
  }
  return [...joined, joinRow(cells)].flat()
}

function continuesCell(piece: Piece, cell: Stack, cellBefore: Stack | undefined): boolean {
  const above = cell.at(-1) as Piece
  const drop = piece.baseline - above.baseline
  if (drop < piece.size * 0.6 || drop > piece.size * 1.9 || piece.left >= above.right || piece.right <= above.left)
    return false
  return !cellBefore || piece.left > rightOf(cellBefore.slice(-2))
}

function opensNextCell(piece: Piece, cells: Stack[]): boolean {
  const cell = cells.at(-1) as Stack
  const reach = piece.size * 4
  const bottom = Math.max(bottomOf(cell), bottomOf(cells[0] as Stack))
  return (
    piece.left >= (cell.at(-1) as Piece).right &&
    piece.baseline >= topOf(cell) - reach &&
    piece.baseline <= bottom + piece.size * 0.6
  )
}

function joinRow(stacks: Stack[]): Piece[] {
  const [first, ...others] = stacks
  if (!first || others.length === 0 || stacks.every((stack) => stack.length === 1)) return stacks.flat()
  // The first stack may begin with text above the table. A cell reaches no further above its row than below it.
  const top = others.reduce((least, stack) => Math.min(least, topOf(stack)), Infinity)
  const bottom = others.reduce((most, stack) => Math.max(most, bottomOf(stack)), -Infinity)
  const limit = top - Math.max(0, bottomOf(first) - bottom) - (first[0] as Piece).size * 0.6
  const cells = [first.filter(({ baseline }) => baseline >= limit), ...others].filter((stack) => stack.length > 0)
  if (isDrawnByColumn(cells)) return stacks.flat()
  const baseline = topOf(cells.reduce((shortest, stack) => (stack.length < shortest.length ? stack : shortest)))
  return [
    ...first.filter((piece) => piece.baseline < limit),
    ...cells.map((stack) => ({ ...joinLines(stack), baseline })),
  ]
}

/** Stacks of figures, or stacks that match line for line, are whole columns and not wrapped cells. */
function isDrawnByColumn(cells: Stack[]): boolean {
  if (cells.some((stack) => stack.length > MAX_CELL_LINES || stack.filter(({ text }) => NUMBER.test(text)).length > 1))
    return true
  const wraps = (stack: Stack): boolean =>
    stack.slice(1).some(({ text }) => /^[\p{Ll}\p{Lo}]/u.test(text)) && !/^\p{Ll}/u.test(stack[0]?.text ?? '')
  return cells.every((stack) => stack.length > 1) && !cells.some(wraps)
}

/** For a table that is drawn line by line: a line that only carries on the phrases of cells above it joins them. */
export function joinRunOnLines(rows: Row[]): Row[] {
  const joined: Row[] = []
  let baseline = 0
  for (const row of rows) {
    const above = joined.at(-1) ?? []
    const first = row[0] as Piece
    const isNear = first.baseline - baseline < MAX_RUN_ON_STEP * first.size
    // A list's mark or a clause's number, with its text, is no row.
    const isRow = above.length > 2 || /\p{L}{3}/u.test(above[0]?.text ?? '')
    const places = isNear && isRow && row.length < above.length ? row.map((piece) => placeOf(piece, above)) : [-1]
    if (places.includes(-1)) joined.push([...row])
    else for (const [at, place] of places.entries()) above[place] = joinLines([above[place], row[at]] as Stack)
    baseline = first.baseline
  }
  return joined
}

/** The index of the cell whose phrase the piece carries on, or -1. */
const placeOf = (piece: Piece, row: Row): number =>
  row.findIndex(
    (cell, at) =>
      !cell.isRuled &&
      !piece.isRuled &&
      /^\p{Ll}/u.test(piece.text) &&
      /^\p{Lu}.{0,400} /u.test(cell.text) &&
      Math.abs(cell.left - piece.left) < piece.size / 2 &&
      piece.right < (row[at + 1]?.left ?? Infinity),
  )

export function joinLines(stack: Stack): Piece {
  let { text, content } = stack[0] as Piece
  for (const line of stack.slice(1)) {
    const space = isUnspaced(text, line.text) ? '' : ' '
    text += space + line.text
    content = joinContent(content, space, line.content)
  }
  const left = Math.min(...stack.map((line) => line.left))
  const isMixed = stack.some((line) => line.isMixed || line.face?.isBold !== stack[0]?.face?.isBold)
  return { ...(stack[0] as Piece), text, content, left, right: rightOf(stack), isMixed }
}
