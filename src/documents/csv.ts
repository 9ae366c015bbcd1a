import Papa from 'papaparse'
import type { PlacedCell, PlacedRow } from './cells.ts'
import type { Span } from './document.ts'

/** The text is parsed a piece at a time. Pieces start as one line and double up to this, so a few rows cost little. */
const MAX_PIECE_CHARS = 16 * 1024
const REST_OF_LINE = /[^\r\n]*(?:\r\n?|\n)?/y
const LONE_RETURN = /\r(?!\n)/g

/** Just past the next line end, of whichever kind. */
export function pastLine(text: string, offset: number): number {
  REST_OF_LINE.lastIndex = offset
  return REST_OF_LINE.test(text) ? REST_OF_LINE.lastIndex : text.length
}

/** The rows that hold anything. `start` must be where a row starts. */
export function* csvRows(text: string, delimiter: string, { start, end }: Span): Generator<PlacedRow> {
  const parse = (piece: string, fastMode: boolean): Papa.ParseResult<string[]> =>
    new Papa.Parser({ delimiter, newline: '\n', fastMode }).parse(piece, 0, false)
  for (let at = start, size = 0; at < end; ) {
    const pieceStart = at
    const pieceEnd = Math.min(end, pastLine(text, at + size))
    const piece = text.slice(at, pieceEnd).replace(LONE_RETURN, '\n')
    const { data, errors } = parse(piece, false)
    const rowsWith = (code: string): Set<unknown> => new Set(errors.map((error) => error.code === code && error.row))
    const [unclosed, malformed] = [rowsWith('MissingQuotes'), rowsWith('InvalidQuotes')]
    size = Math.min(2 * piece.length, MAX_PIECE_CHARS)
    for (let index = 0; index < data.length && at < pieceEnd; index++) {
      const values = data[index] as string[]
      const isStray = malformed.has(index)
        ? unclosed.has(index) || values.some((value) => value.includes('\n'))
        : unclosed.has(index) && pieceEnd === end
      if (unclosed.has(index) && !isStray) {
        // A quoted cell goes on past the piece.
        size = 2 * (pieceEnd - at)
        break
      }
      // A stray quotation mark would swallow the rows below it, so its line is read as if it had no quoting.
      const line = isStray && piece.slice(at - pieceStart, pastLine(text, at) - pieceStart)
      const row = placeRow(text, at, delimiter, line ? (parse(line, true).data[0] as string[]) : values, !isStray)
      at = row.end
      if (row.cells.some((cell) => cell.text !== '')) yield row
      if (isStray) {
        size = 0
        break
      }
    }
  }
}

/** The parser gives no offsets, so they are counted along its values. */
function placeRow(text: string, start: number, delimiter: string, values: string[], hasQuoting: boolean): PlacedRow {
  const cells: PlacedCell[] = []
  let at = start
  for (const value of values) {
    if (cells.length > 0) at = text.indexOf(delimiter, at) + 1
    const isQuoted = hasQuoting && text[at] === '"'
    if (isQuoted) at++
    // The value has one quotation mark where the file has two.
    let doubled = 0
    for (let quote = isQuoted ? value.indexOf('"') : -1; quote >= 0; quote = value.indexOf('"', quote + 1))
      if (text[at + quote + doubled + 1] === '"') doubled++
    const trimmed = value.trim()
    const cellStart = trimmed.length === value.length ? at : at + value.indexOf(trimmed)
    cells.push({ start: cellStart, end: cellStart + trimmed.length + doubled, text: trimmed })
    at += value.length + doubled
  }
  return { start, end: pastLine(text, at), cells }
}
