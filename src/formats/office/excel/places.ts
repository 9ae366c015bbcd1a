/** Counted from 1. */
export interface Place {
  row: number
  column: number
}

export interface Area {
  first: Place
  last: Place
}

/** The texts of the cells that show something, by row and then by column. */
export type Cells = Map<number, Map<number, string>>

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

export const textAt = (cells: Cells, { row, column }: Place): string => cells.get(row)?.get(column) ?? ''

export function setText(cells: Cells, { row, column }: Place, text: string): void {
  if (text.trim() !== '') cells.set(row, (cells.get(row) ?? new Map<number, string>()).set(column, text))
}
