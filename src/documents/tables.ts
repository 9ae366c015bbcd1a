import type { Document, Span } from './document.ts'

/** A table, whose rows make no sense to a reader who has not seen its header. */
export interface Table {
  header: Span
  end: number
}

const MAX_HEADER_CHARS = 2000
const SAMPLE_CHARS = 32 * 1024
const SAMPLE_ROWS = 40
const MAX_TITLE_ROWS = 6

export function findTables({ text, header }: Document): Table[] {
  if (header) return [{ header, end: text.length }]
  const tables: Table[] = []
  const rule = /\n\|[ :|]*-[-: |]*\r?\n/g
  const tableEnd = /\n(?!\|)/g
  for (let match = rule.exec(text); match; match = rule.exec(text)) {
    const start = text.lastIndexOf('\n', match.index - 1) + 1
    const headerEnd = rule.lastIndex
    tableEnd.lastIndex = headerEnd - 1
    const end = (tableEnd.exec(text)?.index ?? text.length - 1) + 1
    rule.lastIndex = end
    if (text[start] === '|' && headerEnd - start <= MAX_HEADER_CHARS)
      tables.push({ header: { start, end: headerEnd }, end })
  }
  return tables
}

/** The header is the first row that fills most of the columns which the rows below it have. */
export function findDelimitedHeader(text: string, namedAsTable: boolean): Document['header'] {
  const rows = [...text.slice(0, SAMPLE_CHARS).matchAll(/(?:"[^"]{0,2000}"|[^\r\n])+(?:\r\n|\r|\n)/g)].slice(
    0,
    SAMPLE_ROWS,
  )
  const candidates = [',', ';', '\t', '|'].flatMap((delimiter) => {
    const cells = rows.map(([row]) =>
      row
        .replace(/"[^"]*"/g, 'x')
        .trimStart()
        .split(delimiter),
    )
    const widths = cells.map((row) => row.length)
    const width = widths.toSorted((a, b) => a - b)[widths.length >> 1] ?? 0
    const index = cells.findIndex((row) => row.length >= width && filledCells(row) > Math.max(1, width / 2))
    const row = rows[index]
    if (!row || index > MAX_TITLE_ROWS || row.index + row[0].length > MAX_HEADER_CHARS) return []
    const regular = widths.length > 4 && widths.slice(index).every((other) => other === width)
    if (!namedAsTable && !(regular && cells[index]?.every(isColumnName))) return []
    return [{ width, header: { start: 0, end: row.index + row[0].length, delimiter } }]
  })
  return candidates.sort((a, b) => b.width - a.width)[0]?.header
}

const filledCells = (cells: string[]): number => cells.filter((cell) => cell.trim() !== '').length

const isColumnName = (cell: string): boolean => /^\p{L}[^:={}]{0,40}$/u.test(cell.trim())
