import type { Piece, Row } from './rows.ts'

export type Column = Pick<Piece, 'left' | 'right' | 'isRuled'>

/** A row with fewer cells than this may be anything, and says little about the columns. */
const MIN_TELLING_CELLS = 3
const MAX_COLUMNS = 64
/** In ems: how far a figure stands from every known column before it is in one of its own. */
const OWN_COLUMN_GAP = 1.5
const MAX_MISALIGNMENT = 1
/** The share of a table's rows that must fit the columns of the page before. */
const MIN_FITTING_ROWS = 0.7
/** In points. */
const MIN_OVERLAP = 4
const YEAR = /^(?:19|20)\d\d$/

const gapBetween = (a: Column, b: Column): number => Math.max(a.left, b.left) - Math.min(a.right, b.right)
const isFigure = ({ text }: Piece): boolean => /\d/.test(text) && !/\p{L}{4}/u.test(text) && !YEAR.test(text)

/** The columns of a table, or none if there are too many. `carried` are those of the table that it may be the rest of. */
export function columnsOf(table: Row[], carried: Column[]): Column[] {
  const fullest = table.reduce((best, row) => (row.length >= best.length ? row : best), [])
  if (fullest.length > MAX_COLUMNS) return []
  if (fullest.length < carried.length && fitsColumns(table, carried)) return carried
  const peers = table.filter((row) => row.length === fullest.length)
  const header = peers.find((row) => !row.slice(1).some(isFigure))
  if (header) {
    const label = peers.find((row) => lacksLabelHeading(header, row))?.[0]
    return label ? [label, ...header] : fullest
  }
  // Under no header, perhaps no row fills every column, as with debits and credits.
  const columns = [...fullest]
  for (const cell of peers.flatMap((row) => row.slice(1)).filter(isFigure)) {
    const isApart = columns.every((column) => gapBetween(cell, column) > OWN_COLUMN_GAP * cell.size)
    if (isApart && columns.length < MAX_COLUMNS) columns.push(cell)
  }
  return columns.sort((a, b) => a.left - b.left)
}

/** Whether the header's first name stands over the row's second cell, although both have as many cells. */
function lacksLabelHeading([name, nextName]: Row, [label, cell]: Row): boolean {
  if (!name || !nextName || !label || !cell || label.right >= name.left) return false
  return gapBetween(cell, name) < Math.min(gapBetween(label, name), gapBetween(cell, nextName))
}

/** A table with a header of its own, or whose figures are set otherwise, is a new one. */
export function fitsColumns(table: Row[], columns: Column[]): boolean {
  const rows = table.filter((row) => row.length > 1)
  if (rows.some((row) => row.length >= MIN_TELLING_CELLS && !row.some(isFigure))) return false
  const fitting = rows.filter((row) => row.length >= columns.length / 2 && row.some(isFigure) && fits(row, columns))
  return fitting.length > 0 && fitting.length >= rows.length * MIN_FITTING_ROWS
}

const fits = (row: Row, columns: Column[]): boolean =>
  row.length <= columns.length &&
  cellsOf(row, columns).every((cell, index) => {
    if (!cell) return true
    const column = columns[index] as Column
    const [left, right] = [cell.left - column.left, cell.right - column.right]
    return Math.min(Math.abs(left), Math.abs(right), Math.abs(left + right) / 2) < MAX_MISALIGNMENT * cell.size
  })

export function nearestColumn(cell: Column, columns: Column[]): number {
  // A heading over several ruled columns goes in the first, as a ruled cell that spans them does.
  const spanned = columns.findIndex((column) => column.isRuled && gapBetween(cell, column) < -MIN_OVERLAP)
  if (spanned >= 0) return spanned
  const distances = columns.map((column) => gapBetween(cell, column))
  return distances.indexOf(Math.min(...distances))
}

const isWithinColumn = ({ left, right, size }: Piece, columns: Column[]): boolean =>
  columns.some((column) => left > column.left - size && right < column.right + size)

/** By column. An empty cell is kept, so that the figures after it stay under their headings. */
export function cellsOf(row: Row, columns: Column[]): (Piece | undefined)[] {
  const [first] = row as [Piece]
  const isLabel = row.length === 1 && /\p{L}/u.test(first.text) && !first.isRuled && !isWithinColumn(first, columns)
  if (isLabel || row.length >= columns.length) return row
  const cells: (Piece | undefined)[] = columns.map(() => undefined)
  let index = -1
  for (const [at, cell] of row.entries()) {
    const nearest = at === 0 && cell.left < (columns[0] as Column).right ? 0 : nearestColumn(cell, columns)
    // Cells keep their order, and leave room for those after them.
    index = Math.min(Math.max(nearest, index + 1), columns.length - row.length + at)
    cells[index] = cell
  }
  return cells
}

/** The columns, widened to take in the figures that stand under their headings. */
export function widened(columns: Column[], rows: Row[]): Column[] {
  const placed = rows.filter(({ length }) => length >= MIN_TELLING_CELLS).map((row) => cellsOf(row, columns))
  return columns.map(({ left, right }, index) => {
    for (const { [index]: cell } of placed)
      if (cell && isFigure(cell)) [left, right] = [Math.min(left, cell.left), Math.max(right, cell.right)]
    return { left, right }
  })
}
