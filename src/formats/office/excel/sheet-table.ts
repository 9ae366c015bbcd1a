/** Lays a sheet's cells out as one table. */
import type { Cell, Row, TableBlock } from '../../../documents/blocks.ts'
import { countUpTo } from '../../../documents/lines.ts'
import { DocumentFailure } from '../../../documents/problems.ts'
import { type Area, type Cells, cellAt } from './places.ts'
import type { Sheet } from './sheet-cells.ts'

/** A wider gap between columns is narrowed to this, in every row alike. */
const MAX_EMPTY_COLUMNS = 3
/** Where a stray cell lies so far off that it leaves more places than this empty, gaps are closed altogether. */
const MAX_EMPTY_PLACES = 20_000
/** Bounds the table by what the sheet holds, so that a diagonal of cells cannot become a huge square. */
const FREE_PLACES = 4_000_000
const PLACES_PER_CELL = 30
/** A table or filter that starts further down has other data above it, not only titles. */
const MAX_HEADER_ROWS = 6

const ascending = (numbers: Iterable<number>): number[] => [...numbers].sort((a, b) => a - b)

export function sheetTable({ cells, merges, headerRow = 0 }: Sheet): TableBlock {
  const filledMerges = merges.filter(({ first }) => cells.get(first.row)?.has(first.column))
  const lastRow = ascending(cells.keys()).at(-1) ?? 0
  const rows = ascending(new Set([...cells.keys(), ...filledMerges.map(({ last }) => Math.min(last.row, lastRow))]))
  const columns = shownColumns(cells, rows)
  const cellCount = [...cells.values()].reduce((total, row) => total + row.size, 0)
  if (rows.length * columns.length > FREE_PLACES + PLACES_PER_CELL * cellCount)
    throw new DocumentFailure({ code: 'table-too-sparse' })
  for (const merge of filledMerges) cells.get(merge.first.row)?.set(merge.first.column, spanning(merge))

  /** Only the rows and columns that are shown count towards a span. */
  function spanning({ first, last }: Area): Cell {
    return {
      ...cellAt(cells, first),
      rows: countUpTo(rows, last.row) - countUpTo(rows, first.row - 1),
      columns: countUpTo(columns, last.column) - countUpTo(columns, first.column - 1),
    }
  }
  const headerRows = rows.slice(0, MAX_HEADER_ROWS).indexOf(headerRow) + 1
  return { kind: 'table', rows: takeRows(cells, rows, columns), headerRows: headerRows || undefined }
}

/** Each row leaves `cells` as it is handed over, so that a large sheet and its text are not both held whole. */
function* takeRows(cells: Cells, rows: number[], columns: number[]): Generator<Row> {
  // For each column, the index of the first row that no merged cell covers.
  const freeFrom = columns.map(() => 0)
  for (const [index, number] of rows.entries()) {
    const row: Row = { number, cells: [] }
    for (const [at, column] of columns.entries()) {
      if ((freeFrom[at] as number) > index) continue
      const cell = cellAt(cells, { row: number, column })
      row.cells.push(cell)
      if (cell.rows) freeFrom.fill(index + cell.rows, at, at + (cell.columns ?? 1))
    }
    cells.delete(number)
    yield row
  }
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
