/** Finds where each table of a source has its header and its rows. */
import { rowsOf } from '../documents/cells.ts'
import type { Document, PlacedCell, PlacedRow, Span, Table } from '../documents/document.ts'
import type { TableSource } from './dataset.ts'
import { figureOf, isFigure } from './figures.ts'
import { countHeaderRows, filledIn, headerNames, holdsUnits, namesFigures, tidyName } from './headers.ts'
import { type Columns, tablesSideBySide } from './side-by-side.ts'

/** The header and the width are told from this many rows. */
const OPENING_ROWS = 200
const EMPTY_LINE = /\n[\r\t ,;|"]{0,2000}\n|\r[\t ,;|"]{0,2000}\r/

interface Piece extends Span {
  table: Table
  /** Set where another table stands beside it. */
  columns?: Columns
}

/** The rows under one header in one source. */
export interface Body {
  label: string
  document: Document
  sheet?: string
  /** One for each page that it runs over, and each stretch that was selected. */
  pieces: Piece[]
  /** Blank where the header has none. */
  names: string[]
  /** Of JSON: the column of each key. */
  keys?: Map<string, number>
  delimiter?: string
  /** The header's rows by `signatureOf`, and their first cells, to know them when they come again. */
  headerRows: Set<string>
  headerOpenings: string[]
}

export const signatureOf = ({ cells }: PlacedRow): string =>
  cells.flatMap(({ text }) => text.toLowerCase() || []).join('\0')

export function* rowsIn({ document, pieces }: Pick<Body, 'document' | 'pieces'>): Generator<PlacedRow> {
  let end = 0
  for (const piece of pieces) {
    for (const row of rowsOf(document, piece.table, piece)) {
      const own = piece.columns ? { ...row, cells: row.cells.slice(...piece.columns) } : row
      // Two selected stretches may touch one row.
      if (row.start >= end && (own === row || filledIn(own) > 0)) yield own
      end = Math.max(end, row.end)
    }
  }
}

export function followsGap(
  { delimiter }: Pick<Body, 'delimiter'>,
  above: PlacedRow | undefined,
  row: PlacedRow,
): boolean {
  if (!above) return false
  return delimiter ? row.start > above.end : (row.number ?? 0) > (above.number ?? 0) + 1
}

const joinedFrom = (cells: PlacedCell[], column: number, delimiter = ' '): string =>
  cells
    .slice(column)
    .map(({ text }) => text)
    .join(delimiter)
    .trim()

/** By column. What lies past the last column joins it, so that nothing is lost. */
export function cellsOf({ keys, names, delimiter }: Body, { cells }: PlacedRow): (PlacedCell | undefined)[] {
  if (keys) {
    const placed: (PlacedCell | undefined)[] = Array(names.length)
    for (const cell of cells) placed[keys.get(cell.name ?? 'value') as number] = cell
    return placed
  }
  const last = names.length - 1
  if (cells.length <= names.length || !cells.some(({ text }, column) => text && column > last)) return cells
  return [...cells.slice(0, last), { start: 0, end: 0, text: joinedFrom(cells, last, delimiter) }]
}

function firstRows(document: Document, pieces: Piece[]): PlacedRow[] {
  const rows: PlacedRow[] = []
  for (const row of rowsIn({ document, pieces })) if (rows.push(row) === OPENING_ROWS) break
  return rows
}

export function bodiesOf({ label, document, spans }: TableSource): Body[] {
  const runs: Table[][] = []
  for (const table of document.tables) {
    if (table.continues && runs.length > 0) runs.at(-1)?.push(table)
    else runs.push([table])
  }
  const sheets = document.sections.filter(({ unit }) => unit === 'sheet')
  const selected = (pieces: Piece[]): Piece[] =>
    pieces.flatMap(({ start, end, ...rest }) =>
      spans
        .filter((span) => start < end && span.start < end && span.end > start)
        .map((span) => ({ ...rest, start: Math.max(start, span.start), end: Math.min(end, span.end) })),
    )
  return runs.flatMap((run) => {
    const [table, ...rest] = run as [Table, ...Table[]]
    const later = rest.map((each) => ({ table: each, start: Math.max(each.start, each.header.end), end: each.end }))
    const whole = { table, start: table.start, end: table.end }
    if (selected([whole, ...later]).length === 0) return []
    const sheet = sheets.findLast(({ start }) => start <= table.start)?.title?.replace(/ \(hidden\)$/, '')
    const source = { label, document, sheet }
    if (table.syntax.kind === 'json') return [{ ...source, ...jsonLayout(document, selected([whole])) }]
    return stackedTables(document, whole).flatMap(({ piece, headerEnd }) => {
      if (selected([piece, ...later]).length === 0) return []
      return gridLayouts(document, [piece, ...later], headerEnd)
        .filter(({ names }) => names.length > 0)
        .map((layout) => ({ ...source, ...layout, pieces: selected(layout.pieces) }))
    })
  })
}

type Layout = Omit<Body, 'label' | 'document' | 'sheet'>

/** Any row may bring a new key, so all are read. */
function jsonLayout(document: Document, pieces: Piece[]): Layout {
  const keys = new Map<string, number>()
  for (const { cells } of rowsIn({ document, pieces }))
    for (const { name = 'value' } of cells) if (!keys.has(name)) keys.set(name, keys.size)
  if (keys.size === 0) keys.set('value', 0)
  return { pieces, keys, names: [...keys.keys()].map(tidyName), headerRows: new Set(), headerOpenings: [] }
}

const delimiterOf = ({ syntax }: Table): string | undefined => (syntax.kind === 'csv' ? syntax.delimiter : undefined)

function gridLayouts(document: Document, pieces: Piece[], headerEnd: number): Layout[] {
  const whole = gridLayout(document, pieces, headerEnd)
  if (document.isTyped) return [whole]
  const beside = tablesSideBySide(firstRows(document, whole.pieces), rowsIn({ document, pieces: whole.pieces }))
  const narrowedTo = (columns: Columns): Piece[] => pieces.map((piece) => ({ ...piece, columns }))
  return beside.length > 0 ? beside.map((columns) => gridLayout(document, narrowedTo(columns), headerEnd)) : [whole]
}

function gridLayout(document: Document, pieces: Piece[], headerEnd: number): Layout {
  const [first, ...later] = pieces as [Piece, ...Piece[]]
  const rows = firstRows(document, pieces)
  const stated = rows.filter(({ start }) => start < headerEnd).length
  const isStated = document.isTyped || first.table.syntax.kind === 'markdown'
  const count = isStated ? stated || Number(document.isTyped ?? 0) : countHeaderRows(rows, stated)
  const header = rows.slice(0, count)
  const delimiter = delimiterOf(first.table)
  const widthOf = ({ cells }: PlacedRow): number => cells.findLastIndex(({ text }) => text) + 1
  const named = header.length > 0 ? widthOf(header.at(-1) as PlacedRow) : 0
  // An amount such as 1,204.50 without quotation marks makes no further column.
  const isSplit = ({ cells }: PlacedRow): boolean =>
    delimiter === ',' &&
    named > 0 &&
    /,\d{3}\.\d\d$/.test(joinedFrom(cells, named - 1, ',')) &&
    figureOf(joinedFrom(cells, named - 1, ',')) !== undefined
  const widths = rows.slice(count).map((row) => (isSplit(row) ? 0 : delimiter ? widthOf(row) : row.cells.length))
  const repeatable = header.filter((row, index) => filledIn(row) > 1 || index === count - 1)
  const under = rows[count]
  if (count > 0 && under && holdsUnits(under, rows[count + 1])) repeatable.push(under)
  const start = header.at(-1)?.end ?? first.start
  return {
    pieces: [first, ...later].map((piece) => ({ ...piece, start: Math.max(piece.start, start) })),
    names: headerNames(header, Math.max(named, ...widths)),
    delimiter,
    headerRows: new Set(repeatable.map(signatureOf)),
    headerOpenings: repeatable.map(({ cells }) => cells[0]?.text ?? ''),
  }
}

function hasEmptyRows({ text, grid }: Document, { syntax, header, end }: Table): boolean {
  if (syntax.kind === 'csv') return EMPTY_LINE.test(text.slice(header.end, end).trimEnd())
  if (syntax.kind !== 'recorded' || !grid) return false
  const numbers = grid.rowNumbers.subarray(syntax.firstRow, syntax.firstRow + syntax.rowCount)
  return (numbers.at(-1) ?? 0) - (numbers[0] ?? 0) >= numbers.length
}

/** In a sheet or a CSV file, an empty row and then another header open a table of their own. */
function stackedTables(document: Document, whole: Piece): { piece: Piece; headerEnd: number }[] {
  const { table } = whole
  let current = { piece: { ...whole }, headerEnd: table.header.end }
  const found = [current]
  if (document.isTyped || !hasEmptyRows(document, table)) return found
  const body = { delimiter: delimiterOf(table) }
  const opening = firstRows(document, [whole])
  const count = countHeaderRows(opening, opening.filter(({ start }) => start < table.header.end).length)
  let header = opening[count - 1]
  let [above, data]: (PlacedRow | undefined)[] = []
  /** Where the rows start that follow the last empty one, while they are only titles. */
  let afterGap: number | undefined
  let candidate: { row: PlacedRow; start: number } | undefined
  for (const row of rowsOf(document, table, { start: header?.end ?? table.start, end: table.end })) {
    const isAfterGap = followsGap(body, above, row)
    if (
      candidate &&
      data &&
      !isAfterGap &&
      opensTable(candidate.row, row, data, candidate.start < candidate.row.start)
    ) {
      current.piece.end = candidate.start
      current = { piece: { ...whole, start: candidate.start }, headerEnd: candidate.row.end }
      found.push(current)
      header = candidate.row
    } else if (candidate) data = candidate.row
    candidate = undefined
    above = row
    if (isAfterGap) afterGap = row.start
    if (afterGap !== undefined && filledIn(row) === 1) continue
    if (afterGap !== undefined && signatureOf(row) !== (header && signatureOf(header)))
      candidate = { row, start: afterGap }
    else data = row
    afterGap = undefined
  }
  return found
}

/** A row of data may have a word for a figure too, as in "Ann, pending", and then the rows around it are alike. */
function opensTable(row: PlacedRow, next: PlacedRow, above: PlacedRow, hasTitle: boolean): boolean {
  if (!namesFigures(row, next)) return false
  const shapeOf = ({ cells }: PlacedRow): string =>
    cells.flatMap((cell, column) => (cell.text ? `${column}${isFigure(cell)}` : [])).join()
  const isCapital = row.cells.every(({ text }) => !/^\p{Ll}/u.test(text))
  const isSmall = row.cells.every(({ text }) => !/^\p{Lu}/u.test(text))
  const opensWithName = next.cells.some((cell, column) => !isFigure(cell) && /^\p{Lu}/u.test(cell.text) && column === 0)
  return hasTitle || shapeOf(above) !== shapeOf(next) || isCapital || (isSmall && opensWithName)
}
