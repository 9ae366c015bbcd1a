import Papa from 'papaparse'
import type { PlacedCell, PlacedRow, Span } from './document.ts'

/** The text is parsed a piece at a time. Pieces start as one line and double up to this, so a few rows cost little. */
const MAX_PIECE_CHARS = 16 * 1024
const REST_OF_LINE = /[^\r\n]*(?:\r\n?|\n)?/y
const LONE_RETURN = /\r(?!\n)/g
const QUOTED_CELL = /(?<=^|[,;|\t\n])( {0,40})"([^"]*(?:""[^"]*)*)("?)/g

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
    const piece = forParser(text.slice(at, pieceEnd), delimiter)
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
      const cells = line ? (parse(line, true).data[0] as string[]) : values
      const row = placeRow(piece, pieceStart, at, delimiter, cells, !isStray)
      at = row.end
      if (row.cells.some((cell) => cell.text !== '')) yield row
      if (isStray) {
        size = 0
        break
      }
    }
  }
}

/** The parser knows one kind of line end, and no space before a quoted cell. The length stays, and so do the offsets. */
function forParser(written: string, delimiter: string): string {
  const piece = written.replace(LONE_RETURN, '\n')
  if (!piece.includes(`${delimiter} `) || !piece.includes(' "')) return piece
  return piece.replace(QUOTED_CELL, (whole, spaces: string, inner: string, closing: string, at: number) => {
    const isCell = piece[at - 1] === delimiter && `${delimiter}\r\n`.includes(piece.charAt(at + whole.length))
    return isCell ? `"${spaces}${inner}${closing}` : whole
  })
}

/** The parser gives no offsets, so they are counted along its values. `shift` is where `text` lies in the document. */
function placeRow(
  text: string,
  shift: number,
  start: number,
  delimiter: string,
  values: string[],
  hasQuoting: boolean,
): PlacedRow {
  const cells: PlacedCell[] = []
  let at = start - shift
  for (const value of values) {
    if (cells.length > 0) at = text.indexOf(delimiter, at) + 1
    const isQuoted = hasQuoting && text[at] === '"'
    if (isQuoted) at++
    // The value has one quotation mark where the file has two.
    let doubled = 0
    for (let quote = isQuoted ? value.indexOf('"') : -1; quote >= 0; quote = value.indexOf('"', quote + 1))
      if (text[at + quote + doubled + 1] === '"') doubled++
    const trimmed = value.trim()
    const cellStart = shift + at + (trimmed.length === value.length ? 0 : value.indexOf(trimmed))
    cells.push({ start: cellStart, end: cellStart + trimmed.length + doubled, text: trimmed })
    at += value.length + doubled
  }
  return { start, end: shift + pastLine(text, at), cells }
}
