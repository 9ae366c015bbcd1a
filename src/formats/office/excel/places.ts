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

/** The cells that show something, by row and then by column. One with nothing but text is a string, to save memory. */
export type Cells = Map<number, Map<number, Cell | string>>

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

export const cellAt = (cells: Cells, { row, column }: Place): Cell => {
  const cell = cells.get(row)?.get(column) ?? ''
  return typeof cell === 'string' ? { content: cell } : cell
}

export function setCell(cells: Cells, { row, column }: Place, cell: Cell): void {
  if (isBlank(cell.content)) return
  const kept = cell.value === undefined && typeof cell.content === 'string' ? cell.content : cell
  cells.set(row, (cells.get(row) ?? new Map()).set(column, kept))
}
