import type { Cell } from '../../../documents/blocks.ts'
import { isBlank } from '../inlines.ts'

/** Counted from 1. */
export interface Place {
  row: number
  column: number
}

export interface Area {
  first: Place
  last: Place
}

/** To save memory, a cell with nothing but text is kept as a string, and one that shows just its value as a number. */
type Kept = Cell | string | number

/** The cells that show something, by row and then by column. */
export type Cells = Map<number, Map<number, Kept>>

const LETTERS = 26
const BEFORE_A = 64
const PLACE = /^\$?([A-Z]{1,3})\$?([1-9]\d{0,6})$/

export function placeOf(reference = ''): Place | undefined {
  const [, letters, row] = PLACE.exec(reference.toUpperCase()) ?? []
  if (!letters) return undefined
  let column = 0
  for (const letter of letters) column = column * LETTERS + letter.charCodeAt(0) - BEFORE_A
  return { row: Number(row), column }
}

export function areaOf(reference = ''): Area | undefined {
  const [first, last = first] = reference.split(':').map((one) => placeOf(one))
  return first && last && last.row >= first.row && last.column >= first.column ? { first, last } : undefined
}

export function cellAt(cells: Cells, { row, column }: Place): Cell {
  const kept = cells.get(row)?.get(column) ?? ''
  if (typeof kept === 'object') return kept
  return { content: String(kept), value: typeof kept === 'number' ? kept : undefined }
}

export function setCell(cells: Cells, { row, column }: Place, cell: Cell): void {
  if (!isBlank(cell.content)) cells.set(row, (cells.get(row) ?? new Map()).set(column, compact(cell)))
}

function compact({ content, value }: Cell): Kept {
  if (value === undefined && typeof content === 'string') return content
  return typeof value === 'number' && content === String(value) ? value : { content, value }
}
