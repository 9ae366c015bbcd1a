import type { Database, Sqlite3Static } from '@sqlite.org/sqlite-wasm'
import { countOf } from '../common/text.ts'
import { type Cell, ours } from '../documents/blocks.ts'

export type Sqlite = Sqlite3Static

export type StoredValue = null | number | bigint | string | { blobBytes: number }

/** SQLite's C functions. The library's wrappers check and convert each argument, which costs too much for each cell. */
type Exports = Record<
  `sqlite3_${
    | `bind_${'null' | 'int' | 'double' | 'text' | 'parameter_count'}`
    | `column_${'count' | 'type' | 'double' | 'text' | 'bytes'}`
    | 'prepare_v2'
    | 'step'
    | 'reset'
    | 'finalize'
    | 'drop_modules'}`,
  (...args: number[]) => number
> & {
  sqlite3_bind_int64(statement: number, place: number, value: bigint): number
  sqlite3_column_int64(statement: number, column: number): bigint
}

/** Half of a worker's memory, so that SQLite refuses a query before the worker is stopped for it. */
const MAX_HEAP_BYTES = 2 ** 30
/** More than any file that is read. */
const MAX_VALUE_BYTES = 64 * 2 ** 20
const STEPS_BETWEEN_CLOCK_CHECKS = 1000

let started: Promise<Sqlite> | undefined

/** One for each process. Its file system is in its own memory, so no statement can reach a real file. */
export function startSqlite(wasmPath: string): Promise<Sqlite> {
  started ??= import('@sqlite.org/sqlite-wasm').then(({ default: start }) =>
    (start as (options: object) => Promise<Sqlite>)({ locateFile: () => wasmPath }),
  )
  return started
}

export const exportsOf = ({ wasm }: Sqlite): Exports => wasm.exports

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`

/** An empty database in memory. Its statements are interrupted while `isLate` holds. */
export function openDatabase(sqlite: Sqlite, isLate: () => boolean): Database {
  const { capi, oo1 } = sqlite
  const database = new oo1.DB(':memory:')
  database.exec(`PRAGMA hard_heap_limit = ${MAX_HEAP_BYTES}; PRAGMA journal_mode = OFF`)
  capi.sqlite3_limit(database, capi.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
  capi.sqlite3_limit(database, capi.SQLITE_LIMIT_ATTACHED, 0)
  capi.sqlite3_progress_handler(database, STEPS_BETWEEN_CLOCK_CHECKS, () => Number(isLate()), 0)
  return database
}

/** SQLite's own words, with its result code. */
export class SqliteError extends Error {
  readonly resultCode: number

  constructor(resultCode: number, message: string) {
    super(message)
    this.resultCode = resultCode
  }
}

export const lastError = ({ capi }: Sqlite, database: Database): SqliteError =>
  new SqliteError(capi.sqlite3_errcode(database) & 0xff, capi.sqlite3_errmsg(database))

/** Compiles the first statement of `sql`. `statement` is 0 where there is none, and else has to be finalized. */
export function prepare(sqlite: Sqlite, database: Database, sql: string): { statement: number; rest: string } {
  const { wasm } = sqlite
  const scope = wasm.scopedAllocPush()
  try {
    const [statement, rest] = [wasm.scopedAlloc(8), wasm.scopedAlloc(8)]
    const text = wasm.scopedAllocCString(sql, false) as number
    if (exportsOf(sqlite).sqlite3_prepare_v2(database.pointer as number, text, -1, statement, rest))
      throw lastError(sqlite, database)
    return { statement: wasm.peekPtr(statement), rest: wasm.cstrToJs(wasm.peekPtr(rest)) ?? '' }
  } finally {
    wasm.scopedAllocPop(scope)
  }
}

export const columnNamesOf = ({ capi }: Sqlite, statement: number): string[] =>
  Array.from({ length: capi.sqlite3_column_count(statement) }, (_, at) => capi.sqlite3_column_name(statement, at))

/** Runs a statement. An integer is a bigint only where a number could not hold it. */
export function* rowsFrom(sqlite: Sqlite, database: Database, statement: number): Generator<StoredValue[]> {
  const { capi, wasm } = sqlite
  const c = exportsOf(sqlite)
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true })
  const valueAt = (column: number): StoredValue => {
    const type = c.sqlite3_column_type(statement, column)
    if (type === capi.SQLITE_NULL) return null
    if (type === capi.SQLITE_BLOB) return { blobBytes: c.sqlite3_column_bytes(statement, column) }
    if (type === capi.SQLITE_TEXT) {
      const start = c.sqlite3_column_text(statement, column)
      if (start === 0) throw lastError(sqlite, database)
      const end = start + c.sqlite3_column_bytes(statement, column)
      return decoder.decode(wasm.heap8u().subarray(start, end))
    }
    const number = c.sqlite3_column_double(statement, column)
    return type === capi.SQLITE_FLOAT || Number.isSafeInteger(number)
      ? number
      : c.sqlite3_column_int64(statement, column)
  }
  const count = c.sqlite3_column_count(statement)
  for (let code = c.sqlite3_step(statement); code !== capi.SQLITE_DONE; code = c.sqlite3_step(statement)) {
    if (code !== capi.SQLITE_ROW) throw lastError(sqlite, database)
    const row: StoredValue[] = []
    for (let column = 0; column < count; column++) row.push(valueAt(column))
    yield row
  }
}

/** The renderer keeps only "\n" from ending a row, so every other line break is made one. */
const LINE_BREAKS = /\r\n?|[\v\f\u0085\u2028\u2029]/g

export function cellOf(value: StoredValue): Cell | string {
  if (value === null) return ''
  if (typeof value === 'string') return value.replace(LINE_BREAKS, '\n')
  if (typeof value === 'object') return { content: [ours(`[BLOB, ${countOf(value.blobBytes, 'byte')}]`)] }
  return { content: String(value), value: Number(value) }
}
