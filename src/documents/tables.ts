import type { Document, Span } from './document.ts'

/** A table, whose rows make no sense to a reader who has not seen its header. */
export interface Table {
  header: Span
  end: number
}

export const MAX_HEADER_CHARS = 2000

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
