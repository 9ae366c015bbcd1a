import { csvRows, pastLine } from './csv.ts'
import type { Document, PlacedCell, PlacedRow, Span, Table } from './document.ts'
import { type JsonEntry, jsonEntries, jsonEntriesAround, jsonText, nextToken } from './json.ts'
import { countUpTo } from './lines.ts'

/** A quoted cell may hold line ends, so CSV can be entered only at a known row. One is remembered this often. */
const CHARS_BETWEEN_KNOWN_ROWS = 4096
const knownRows = new WeakMap<Table, number[]>()

/** The marks of the quotations and list items that a Markdown table stands in. */
const MARKDOWN_INDENT = /^(?:[ \t>]|[-*+] |\d{1,9}[.)] ){0,40}/
const MARKDOWN_BAR = /(?<!\\)\|/

/** The rows of a table in a text that arrived unchanged. Empty rows are left out. */
export function parsedRows(document: Document, table: Table, within: Span): Iterable<PlacedRow> {
  const { text } = document
  if (within.start >= within.end) return []
  if (table.syntax.kind === 'csv') return csvRowsIn(text, table, table.syntax.delimiter, within)
  if (table.syntax.kind === 'markdown') return markdownRows(text, table, within)
  return text[table.start] === '[' ? listRows(document, table, within) : jsonLines(text, table, within)
}

function lineStart(text: string, table: Table, offset: number): number {
  let start = text[offset] === '\n' && text[offset - 1] === '\r' ? offset - 1 : offset
  while (start > table.start && text[start - 1] !== '\n' && text[start - 1] !== '\r') start--
  return start
}

function* linesTouched(text: string, table: Table, within: Span): Generator<Span> {
  for (let start = lineStart(text, table, within.start); start < within.end; ) {
    const end = Math.min(table.end, pastLine(text, start))
    yield { start, end }
    start = end
  }
}

function* csvRowsIn(text: string, table: Table, delimiter: string, within: Span): Generator<PlacedRow> {
  const known = knownRows.get(table) ?? [table.start]
  knownRows.set(table, known)
  const nearest = known[countUpTo(known, within.start) - 1] as number
  const start = text.slice(nearest, within.start).includes('"') ? nearest : lineStart(text, table, within.start)
  for (const row of csvRows(text, delimiter, { start, end: table.end })) {
    if (row.start >= (known.at(-1) as number) + CHARS_BETWEEN_KNOWN_ROWS) known.push(row.start)
    if (row.start >= within.end) return
    // A delimiter at the end of every line makes no further column.
    while (row.cells.at(-1)?.text === '') row.cells.pop()
    if (row.end > within.start) yield row
  }
}

function* markdownRows(text: string, table: Table, within: Span): Generator<PlacedRow> {
  const indent = MARKDOWN_INDENT.exec(text.slice(table.start, table.header.end))?.[0].length ?? 0
  for (const { start, end } of linesTouched(text, table, within)) {
    // The header's last line is the rule under it.
    if (end === table.header.end) continue
    const line = text.slice(start, end).trimEnd()
    const margin = start === table.start ? indent : Math.min(indent, line.search(/[^ \t>]|$/))
    let at = start + margin
    const cells = line
      .slice(margin)
      .split(MARKDOWN_BAR)
      .map((written): PlacedCell => {
        const shown = written.trim()
        const cellStart = at + written.indexOf(shown)
        at += written.length + 1
        return { start: cellStart, end: cellStart + shown.length, text: shown.replaceAll('\\|', '|') }
      })
    // The bars at either end are optional.
    if (cells[0]?.text === '') cells.shift()
    if (cells.at(-1)?.text === '') cells.pop()
    // Even an empty header row is given, so that no row of data passes for it.
    if (start === table.start || cells.some((cell) => cell.text !== '')) yield { start, end, cells }
  }
}

function* listRows(document: Document, table: Table, within: Span): Generator<PlacedRow> {
  const { text } = document
  const rowOf = ({ start, end }: Span): PlacedRow => ({ start, end, cells: jsonCells(text, start, end, 0) })
  if (within.start === table.start) {
    for (const item of jsonEntries(text, table.start)) {
      if (item.start >= within.end) return
      yield rowOf(item)
    }
    return
  }
  const [items, first] = jsonEntriesAround(document, table.start, within.start)
  for (let index = Math.max(0, first); (items[index]?.start ?? Infinity) < within.end; index++) {
    const item = items[index] as JsonEntry
    if (item.end > within.start) yield rowOf(item)
  }
}

function* jsonLines(text: string, table: Table, within: Span): Generator<PlacedRow> {
  for (const { start, end } of linesTouched(text, table, within)) {
    // Each line is read alone, so that a broken one costs no other.
    const line = text.slice(start, end).trimEnd()
    if (line !== '') yield { start, end, cells: jsonCells(line, nextToken(line, 0), line.length, start) }
  }
}

/** What is no object is one cell without a name. `shift` is where `text` lies in the document. */
function jsonCells(text: string, start: number, end: number, shift: number): PlacedCell[] {
  if (text[start] !== '{') return [jsonCell(text, { start, end, keyStart: start }, shift)]
  const cells: PlacedCell[] = []
  for (const entry of jsonEntries(text, start)) cells.push(jsonCell(text, entry, shift))
  return cells
}

function jsonCell(text: string, { key, start, end }: JsonEntry, shift: number): PlacedCell {
  const quotes = text[start] === '"' && end - start > 1 && text[end - 1] === '"' ? 1 : 0
  const written = jsonText(text, start, end)
  return {
    start: shift + start + quotes,
    end: shift + end - quotes,
    name: key,
    text: !quotes && written === 'null' ? '' : written,
    value: quotes ? undefined : jsonValue(written),
  }
}

function jsonValue(written: string): number | boolean | undefined {
  if (written === 'true' || written === 'false') return written === 'true'
  const number = Number(written || Number.NaN)
  // A long integer, such as an id, would lose its last digits.
  const isRounded = Math.abs(number) > Number.MAX_SAFE_INTEGER && !/[.eE]/.test(written)
  return Number.isFinite(number) && !isRounded ? number : undefined
}
