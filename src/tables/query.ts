import type { PackedDocument } from '../documents/document.ts'
import type { Source } from '../documents/source.ts'
import type { TableFacts } from './dataset.ts'

export interface QueryRequest {
  sources: Source[]
  sql: string
}

export interface QueryResult {
  /** The rows as a Markdown table, whole. */
  document: PackedDocument
  rowCount: number
  /** The tables that the query read, each with only the columns that it read. `lines` is one of them. */
  used: TableFacts[]
}

export interface QueryFault {
  why: 'invalid' | 'not-read-only' | 'too-slow' | 'too-large'
  /** SQLite's own words. */
  detail: string
  /** Every table of the call, with `lines` last, so that the next try can work. */
  tables: TableFacts[]
}

export type QueryOutcome = { result: QueryResult } | { fault: QueryFault }

export interface OverviewRequest {
  sources: Source[]
  sampleChars: number
}

export interface TablesOverview {
  /** Without `lines`. */
  tables: TableFacts[]
  /** Each table's first and last rows as SQL sees them, under its name, in at most the characters asked for. */
  sample: string
}
