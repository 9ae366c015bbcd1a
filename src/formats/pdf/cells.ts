import type { Piece, Row } from './rows.ts'

export type Column = Pick<Piece, 'left' | 'right'>

const MIN_COLUMNS = 3
const MAX_COLUMNS = 64
/** In ems: how far a figure stands from every known column before it is in one of its own. */
const OWN_COLUMN_GAP = 1.5
const MAX_MISALIGNMENT = 1
/** The share of a table's rows that must fit the columns of the page before. */
const MIN_FITTING_ROWS = 0.7
const YEAR = /^(?:19|20)\d\d$/

const gapBetween = (a: Column, b: Column): number => Math.max(a.left, b.left) - Math.min(a.right, b.right)
const isFigure = ({ text }: Piece): boolean => /\d/.test(text) && !/\p{L}{4}/u.test(text) && !YEAR.test(text)

/** The columns of a table, or none if it is too small or irregular. `carried` are those of the page before. */
export function columnsOf(table: Row[], carried: Column[]): Column[] {
  const rows = table.filter((row) => row.length > 1)
  const fullest = rows.reduce((best, row) => (row.length >= best.length ? row : best), [])
  if (fullest.length > MAX_COLUMNS) return []
  if (fullest.length < carried.length && goesOnIn(carried, rows)) return carried
  const columns = withUnfilled(fullest, rows)
  return rows.length > 1 && columns.length >= MIN_COLUMNS ? columns : []
}

/** A table with a header of its own, or whose figures are set otherwise, is a new one. */
function goesOnIn(carried: Column[], rows: Row[]): boolean {
  if (rows.some((row) => row.length >= MIN_COLUMNS && !row.some(isFigure))) return false
  const fitting = rows.filter((row) => row.length >= carried.length / 2 && row.some(isFigure) && fits(row, carried))
  return fitting.length > 0 && fitting.length >= rows.length * MIN_FITTING_ROWS
}

function fits(row: Row, columns: Column[]): boolean {
  const indexes = indexesOf(row, columns)
  return row.every((cell, at) => {
    const column = columns[indexes?.[at] ?? -1]
    if (!column) return false
    const [left, right] = [cell.left - column.left, cell.right - column.right]
    return Math.min(Math.abs(left), Math.abs(right), Math.abs(left + right) / 2) < MAX_MISALIGNMENT * cell.size
  })
}

/** Under no header, perhaps no row fills every column, as with debits and credits. */
function withUnfilled(fullest: Row, rows: Row[]): Column[] {
  const columns = [...fullest]
  const peers = rows.filter((row) => row.length === fullest.length)
  const isHeader = (row: Row): boolean => !row.slice(1).some(isFigure)
  if (peers.some(isHeader)) return columns
  for (const cell of peers.flatMap((row) => row.slice(1)).filter(isFigure)) {
    const isApart = columns.every((column) => gapBetween(cell, column) > OWN_COLUMN_GAP * cell.size)
    if (isApart && columns.length < MAX_COLUMNS) columns.push(cell)
  }
  return columns.sort((a, b) => a.left - b.left)
}

function indexesOf(row: Row, columns: Column[]): number[] | undefined {
  const indexes: number[] = []
  for (const cell of row) {
    const distances = columns.map((column) => gapBetween(cell, column))
    const index = cell.left < (columns[0]?.right ?? 0) ? 0 : distances.indexOf(Math.min(...distances))
    if (index <= (indexes.at(-1) ?? -1)) return undefined
    indexes.push(index)
  }
  return indexes
}

/** An empty cell is kept, so that the figures after it stay under their headings. */
export function cellsOf(row: Row, columns: Column[]): string[] {
  const indexes = row.length > 1 && row.length < columns.length ? indexesOf(row, columns) : undefined
  return indexes ? columns.map((_, index) => row[indexes.indexOf(index)]?.text ?? '') : row.map(({ text }) => text)
}

/** The columns, widened to take in the figures that stand under their headings. */
export function widened(columns: Column[], rows: Row[]): Column[] {
  const wide = columns.map(({ left, right }) => ({ left, right }))
  for (const row of rows.filter(({ length }) => length >= MIN_COLUMNS)) {
    for (const [at, index] of (indexesOf(row, columns) ?? []).entries()) {
      const [column, cell] = [wide[index] as Column, row[at] as Piece]
      if (isFigure(cell))
        wide[index] = { left: Math.min(column.left, cell.left), right: Math.max(column.right, cell.right) }
    }
  }
  return wide
}
