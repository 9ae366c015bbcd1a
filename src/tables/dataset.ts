import type { Document, Span } from '../documents/document.ts'

export type SqlValue = null | number | bigint | string

/** What the agent should know before it trusts a sum over a column. */
export type ColumnDoubt =
  /** `example` is one of the texts. They stay text, which SQLite's sums count as 0 or as their leading digits. */
  | { kind: 'mixed'; numbers: number; texts: number; example: string }
  /** Every value can be read in two ways, as 1.204 can. */
  | { kind: 'ambiguous'; example: string; readAs: string }

export interface Column {
  name: string
  kind: 'number' | 'date' | 'text' | 'mixed' | 'empty'
  sample?: string
  doubt?: ColumnDoubt
}

/** Rows under the header that are not data. */
export interface LeftOutRows {
  why: 'total' | 'footnote' | 'header'
  count: number
  /** How the first of them opens. */
  example: string
}

/** One of a call's tables, as the agent and the helper are told of it. */
export interface TableFacts {
  /** `t1` first, then its other names. */
  names: string[]
  columns: Column[]
  rowCount: number
  leftOut: LeftOutRows[]
  /** Rows labelled like a total that add nothing up, and so stay data. If they are totals, a sum counts twice. */
  keptTotals?: { count: number; example: string }
}

/** A table on its way into SQLite. */
export interface Dataset {
  names: string[]
  /**
   * Calls `take` with each row's values, which it must not keep or change. May be called more than once.
   * Where a late value changes how a column is read, `restart` is told to drop what was taken, and the rows come again.
   * Without `restart`, every row is read once more beforehand.
   */
  read(take: (values: SqlValue[]) => void, restart?: () => void): TableFacts
  /** Known without reading every row. */
  columnNames(): string[]
}

export interface TableSource {
  label: string
  /** The folder, glob or archive that it came from. Its files with the same header make one table. */
  collection?: string
  document: Document
  /** What `lines` leaves of it. */
  spans: Span[]
}
