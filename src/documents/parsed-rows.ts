import type { PlacedRow } from './cells.ts'
import type { Document, Span, Table } from './document.ts'

/** The rows of a table in a text that arrived unchanged. */
export function* parsedRows(_document: Document, _table: Table, _within: Span): Generator<PlacedRow> {}
