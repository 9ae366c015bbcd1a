import type { Database } from '@sqlite.org/sqlite-wasm'
import type { Column, Dataset, SqlValue, TableFacts } from './dataset.ts'
import { exportsOf, lastError, prepare, quoted, type Sqlite } from './sqlite.ts'

export interface Stored {
  facts: TableFacts
  /** The columns as CREATE TABLE lists them. */
  definition: string
}

const MAX_UTF8_BYTES_PER_CHAR = 3
/** Up to here a loop copies ASCII faster than a call to the encoder does. */
const SHORT_TEXT_CHARS = 48
/** One INSERT takes several rows, since starting it costs more than a row does. */
const CELLS_PER_INSERT = 256
const HAS = { fraction: 1, bigint: 2 }

const encoder = new TextEncoder()

/**
 * Makes a table of a dataset's rows. Its columns have no type, so SQLite stores each value as it is given. Their types
 * are known only after the last row, and are in the `definition`.
 */
export function store(sqlite: Sqlite, database: Database, dataset: Dataset, table: string): Stored {
  const { capi, wasm } = sqlite
  const c = exportsOf(sqlite)
  const width = dataset.columnNames().length
  const run = (sql: string): void => {
    if (capi.sqlite3_exec(database, sql, 0, 0, 0)) throw lastError(sqlite, database)
  }
  run(`CREATE TABLE ${quoted(table)} (${Array.from({ length: width }, (_, column) => `c${column}`)})`)
  const batch = Math.ceil(CELLS_PER_INSERT / width)
  const places = Array(batch).fill(`(${Array(width).fill('?')})`)
  const { statement } = prepare(sqlite, database, `INSERT INTO ${quoted(table)} VALUES ${places}`)
  const seen = new Uint8Array(width)
  // The texts of each row in the batch, which SQLite reads in place.
  const buffers = places.map(() => ({ start: 0, room: 0 }))
  let count = 0
  let heap = wasm.heap8u()

  const take = (values: SqlValue[]): void => {
    let needed = 1
    for (const value of values) if (typeof value === 'string') needed += value.length * MAX_UTF8_BYTES_PER_CHAR
    const slot = count % batch
    const buffer = buffers[slot] as (typeof buffers)[number]
    if (needed > buffer.room) {
      buffer.start = wasm.realloc(buffer.start, needed)
      buffer.room = needed
    }
    // A view of WebAssembly's memory is emptied when that memory grows.
    if (heap.length === 0) heap = wasm.heap8u()
    let at = buffer.start
    for (let column = 0; column < width; column++) {
      const value = values[column]
      const place = slot * width + column + 1
      if (typeof value === 'string') {
        const length = writeText(heap, at, value)
        c.sqlite3_bind_text(statement, place, at, length, 0)
        at += length
      } else if (typeof value === 'bigint') {
        seen[column] = (seen[column] as number) | HAS.bigint
        c.sqlite3_bind_int64(statement, place, value)
      } else if (typeof value !== 'number') c.sqlite3_bind_null(statement, place)
      else if ((value | 0) === value) c.sqlite3_bind_int(statement, place, value)
      else if (Number.isSafeInteger(value)) c.sqlite3_bind_int64(statement, place, BigInt(value))
      else {
        seen[column] = (seen[column] as number) | HAS.fraction
        c.sqlite3_bind_double(statement, place, value)
      }
    }
    if (++count % batch > 0) return
    c.sqlite3_step(statement)
    if (c.sqlite3_reset(statement)) throw lastError(sqlite, database)
  }

  try {
    run('BEGIN')
    const facts = dataset.read(take, () => {
      run(`DELETE FROM ${quoted(table)}`)
      seen.fill(0)
      count = 0
    })
    // The last batch is filled with empty rows, which are then taken out.
    const rowCount = count
    while (count % batch > 0) take([])
    run(`DELETE FROM ${quoted(table)} WHERE rowid > ${rowCount}; COMMIT`)
    const columns = facts.columns.map(({ name, kind }, column) => `${quoted(name)} ${typeOf(kind, seen[column])}`)
    return { facts, definition: columns.join(', ') }
  } finally {
    c.sqlite3_finalize(statement)
    for (const { start } of buffers) wasm.dealloc(start)
  }
}

/** The type decides how `= '5'` and `= 5` compare. REAL keeps a price of 3.00 from being divided as an integer. */
function typeOf(kind: Column['kind'], seen: number | undefined): string {
  if (kind !== 'number' && kind !== 'mixed') return 'TEXT'
  return seen === HAS.fraction ? 'REAL' : 'NUMERIC'
}

/** Gives the number of bytes written. */
function writeText(heap: Uint8Array, start: number, text: string): number {
  const { length } = text
  if (length <= SHORT_TEXT_CHARS) {
    let bits = 0
    for (let at = 0; at < length; at++) {
      const code = text.charCodeAt(at)
      heap[start + at] = code
      bits |= code
    }
    if (bits < 0x80) return length
  }
  return encoder.encodeInto(text, heap.subarray(start, start + length * MAX_UTF8_BYTES_PER_CHAR)).written
}
