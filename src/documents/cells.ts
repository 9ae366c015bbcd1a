import type { Document, PlacedCell, PlacedRow, Span, Table, TableSyntax } from './document.ts'
import { unescaped } from './escapes.ts'
import { type Grid, storedValue } from './grid.ts'
import { countUpTo } from './lines.ts'
import { parsedRows } from './parsed-rows.ts'

/** The table's rows, titles and header included, or only those that `within` touches. */
export function rowsOf(document: Document, table: Table, within: Span = table): Iterable<PlacedRow> {
  const { syntax } = table
  const span = { start: Math.max(table.start, within.start), end: Math.min(table.end, within.end) }
  return syntax.kind === 'recorded' ? recordedRows(document, table, syntax, span) : parsedRows(document, table, span)
}

function* recordedRows(
  document: Document,
  table: Table,
  { firstRow, rowCount }: Extract<TableSyntax, { kind: 'recorded' }>,
  { start, end }: Span,
): Generator<PlacedRow> {
  const grid = document.grid as Grid
  const { rowStarts, firstCells, rowNumbers, cellStarts, cellEnds, repeats } = grid
  const spanOf = (cell: number): Span => ({ start: cellStarts[cell] as number, end: cellEnds[cell] as number })
  const pastLast = firstRow + rowCount
  for (let row = Math.max(firstRow, countUpTo(rowStarts, start) - 1); row < pastLast; row++) {
    if ((rowStarts[row] as number) >= end) return
    const cells: PlacedCell[] = []
    for (let index = firstCells[row] as number; index < (firstCells[row + 1] ?? cellStarts.length); index++) {
      const origin = repeats.get(index) ?? index
      const own = spanOf(origin)
      const text = document.escapes.length > 0 ? unescaped(document, own).text : document.text.slice(own.start, own.end)
      const value = storedValue(grid, origin)
      cells.push(
        origin === index
          ? { start: own.start, end: own.end, text, value }
          : { ...spanOf(index), text, value, isRepeat: true },
      )
    }
    const rowEnd = row + 1 < pastLast ? (rowStarts[row + 1] as number) : table.end
    yield { start: rowStarts[row] as number, end: rowEnd, number: rowNumbers[row] || undefined, cells }
  }
}
