import { parse } from 'csv-parse/sync'
import type { Table } from '../../documents/document.ts'
import { MAX_HEADER_CHARS } from '../grid.ts'

interface Row {
  cells: string[]
  /** In bytes, just past the line end. */
  end: number
}

const DELIMITERS = [',', ';', '\t', '|']
const SAMPLE_CHARS = 32 * 1024
const SAMPLE_ROWS = 40
const MAX_TITLE_ROWS = 6
/** In a file that is not named as a table, fewer rows of one width may be chance. */
const MIN_UNNAMED_ROWS = 5

/** The header is the first row that fills most of the columns which the rows below it have. */
export function findDelimitedTable(text: string, namedAsTable: boolean): Table | undefined {
  const opening = text.slice(0, SAMPLE_CHARS)
  const sample = Buffer.from(opening.slice(0, Math.max(opening.lastIndexOf('\n'), opening.lastIndexOf('\r')) + 1))
  const candidates = DELIMITERS.filter((delimiter) => sample.includes(delimiter)).flatMap((delimiter) => {
    const rows = readRows(sample, delimiter)
    const width = rows.map(({ cells }) => cells.length).sort((a, b) => a - b)[rows.length >> 1] ?? 0
    const index = rows.findIndex(
      ({ cells }) => cells.length >= width && cells.filter(Boolean).length > Math.max(1, width / 2),
    )
    const header = rows[index]
    if (!header || index > MAX_TITLE_ROWS) return []
    if (!namedAsTable && !(rows.length >= MIN_UNNAMED_ROWS && namesColumns(header, rows.slice(index + 1)))) return []
    const end = sample.toString('utf8', 0, header.end).length
    return end > MAX_HEADER_CHARS
      ? []
      : [{ width, table: { start: 0, end: text.length, header: { start: 0, end }, delimiter } }]
  })
  return candidates.sort((a, b) => b.width - a.width)[0]?.table
}

function readRows(sample: Buffer, delimiter: string): Row[] {
  const rows: Row[] = []
  parse(sample, {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
    // The sample may end inside a quoted cell.
    skip_records_with_error: true,
    to: SAMPLE_ROWS,
    on_record(cells, { bytes }) {
      rows.push({ cells: cells.map((cell) => cell.trim()), end: bytes })
      return cells
    },
  })
  return rows
}

/** A log's first line can look like names too, but its words come again further down. */
const namesColumns = (header: Row, body: Row[]): boolean =>
  header.cells.every((cell) => /^\p{L}[^:={}]{0,40}$/u.test(cell)) &&
  body.every(
    ({ cells }) => cells.length === header.cells.length && cells.every((cell, column) => cell !== header.cells[column]),
  )
