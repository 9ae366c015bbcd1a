/** Writes a sheet's cells as one table, row by row. */
import type { Table } from '../../../documents/document.ts'
import { DocumentFailure } from '../../../documents/problems.ts'
import { Grid, type GridCell, MAX_EMPTY_COLUMNS } from '../../grid.ts'
import { type Area, type Cells, textAt } from './places.ts'

/** Where a stray cell lies so far off that it leaves more places than this empty, gaps are closed altogether. */
const MAX_EMPTY_PLACES = 20_000
/** Bounds the table by what the sheet holds, so that a diagonal of cells cannot become a huge square. */
const FREE_PLACES = 4_000_000
const PLACES_PER_CELL = 30
const EMPTY: GridCell = { text: '', colSpan: 1, rowSpan: 1 }

const ascending = (numbers: Iterable<number>): number[] => [...numbers].sort((a, b) => a - b)

/** `start` is where the text will stand in the document. */
export function writeSheetTable(cells: Cells, merges: Area[], start: number): { text: string; table?: Table } {
  const filledMerges = merges.filter(({ first }) => textAt(cells, first))
  const rows = ascending(new Set([...cells.keys(), ...filledMerges.map(({ last }) => last.row)]))
  const columns = shownColumns(cells, rows)
  const cellCount = [...cells.values()].reduce((total, row) => total + row.size, 0)
  if (rows.length * columns.length > FREE_PLACES + PLACES_PER_CELL * cellCount)
    throw new DocumentFailure({ code: 'table-too-sparse' })
  const mergesByRow = new Map<number, Map<number, Area>>()
  for (const merge of filledMerges)
    mergesByRow.set(merge.first.row, (mergesByRow.get(merge.first.row) ?? new Map()).set(merge.first.column, merge))
  const rowIndexes = new Map(rows.map((row, index) => [row, index]))
  const lastRow = ascending(cells.keys()).at(-1) ?? 0
  const coveredUntil: number[] = columns.map(() => 0)
  const grid = new Grid()
  let text = ''
  for (const [index, row] of rows.entries()) {
    if (row > lastRow) break
    const [texts, spans] = [cells.get(row), mergesByRow.get(row)]
    const gridCells: GridCell[] = []
    for (const [at, column] of columns.entries()) {
      if ((coveredUntil[at] as number) >= row) continue
      const [shown, last] = [texts?.get(column), spans?.get(column)?.last]
      const cell = shown ? { ...EMPTY, text: shown } : EMPTY
      gridCells.push(cell)
      if (!shown || !last) continue
      while ((columns[at + cell.colSpan] ?? Infinity) <= last.column) cell.colSpan++
      cell.rowSpan = (rowIndexes.get(last.row) as number) - index + 1
      coveredUntil.fill(last.row, at, at + cell.colSpan)
    }
    const lines = grid.addRow(gridCells)
    if (lines.length === 0) continue
    const rowStart = start + text.length
    text += `${lines.join('\n')}\n`
    grid.place({ start: rowStart, end: start + text.length }, row)
  }
  return { text, table: grid.table }
}

function shownColumns(cells: Cells, rows: number[]): number[] {
  const used = new Set<number>()
  for (const row of cells.values()) for (const column of row.keys()) used.add(column)
  const filled = ascending(used)
  if ((rows.at(-1) ?? 0) * (filled.at(-1) ?? 0) - rows.length * filled.length > MAX_EMPTY_PLACES) return filled
  return filled.flatMap((column, index) => {
    const gap = Math.min((filled[index + 1] ?? column + 1) - column - 1, MAX_EMPTY_COLUMNS)
    return Array.from({ length: gap + 1 }, (_, step) => column + step)
  })
}
