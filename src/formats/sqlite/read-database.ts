import type { Database } from '@sqlite.org/sqlite-wasm'
import { type Block, note, type Row } from '../../documents/blocks.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import type { Contents } from '../../documents/render.ts'
import {
  cellOf,
  columnNamesOf,
  exportsOf,
  openDatabase,
  prepare,
  quoted,
  rowsFrom,
  type Sqlite,
  SqliteError,
  type StoredValue,
  startSqlite,
} from '../../tables/sqlite.ts'
import type { Options } from '../format.ts'
import { pageNumbers } from '../page-numbers.ts'

/** Where the header says whether the file has a write-ahead log, which a database in memory cannot have. */
const JOURNAL = { start: 18, end: 20, withoutLog: 1 }
/** A view is a query of the file's author, and may never end. The time for all is well within a job's. */
const VIEW_LIMITS = { eachMs: 5000, allMs: 20_000, chars: 20_000_000 }
/** About the memory that a cell takes beside its text. */
const CELL_CHARS = 10

/** Without SQLite's own tables, and those in which a full-text index keeps its data. */
const LIST = `SELECT name, type FROM sqlite_schema
  WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\'
    AND name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow')
  ORDER BY rowid`

/** Each table and view is a sheet. */
export async function readDatabase(bytes: Uint8Array, { pages, assets }: Options): Promise<Contents> {
  const file = new DatabaseFile(await startSqlite(assets.sqliteWasmPath), bytes)
  try {
    const entries = file.list()
    if (entries.length === 0) throw new DocumentFailure({ code: 'empty' })
    const numbers = [...pageNumbers(pages, entries.length, 'sheet')]
    function* blocks(): Generator<Block> {
      try {
        for (const number of numbers) {
          const [name, type] = entries[number - 1] as string[]
          yield { kind: 'page', unit: 'sheet', number, title: name }
          yield file.blockFor(name as string, type === 'view')
        }
      } finally {
        file.close()
      }
    }
    return { format: 'SQLite', paging: { unit: 'sheet', count: entries.length }, blocks: blocks() }
  } catch (error) {
    file.close()
    throw asDamage(error)
  }
}

const asDamage = (error: unknown): unknown =>
  error instanceof SqliteError
    ? new DocumentFailure({ code: 'damaged', format: 'SQLite', detail: error.message })
    : error

class DatabaseFile {
  readonly #sqlite: Sqlite
  readonly #database: Database
  #deadline = Infinity
  #viewsMs = 0

  constructor(sqlite: Sqlite, bytes: Uint8Array) {
    const { capi, wasm } = sqlite
    this.#sqlite = sqlite
    this.#database = openDatabase(sqlite, () => performance.now() > this.#deadline)
    const copy = wasm.alloc(bytes.length)
    wasm.heap8u().set(bytes, copy)
    if (bytes.length >= JOURNAL.end) wasm.heap8u().fill(JOURNAL.withoutLog, copy + JOURNAL.start, copy + JOURNAL.end)
    const flags = capi.SQLITE_DESERIALIZE_FREEONCLOSE | capi.SQLITE_DESERIALIZE_READONLY
    this.#database.checkRc(capi.sqlite3_deserialize(this.#database, 'main', copy, bytes.length, bytes.length, flags))
  }

  list(): string[][] {
    return [...this.#select(LIST)].slice(1) as string[][]
  }

  /** What needs a function or a module of the program that made the file is named as unread. */
  blockFor(name: string, isView: boolean): Block {
    const { capi } = this.#sqlite
    const sql = `SELECT * FROM ${quoted(name)}`
    try {
      // A table's rows are read as they are written out, so a trial finds out first whether it can be read.
      const values = isView ? this.#wholeView(sql) : [...this.#select(`${sql} LIMIT 0`)]
      return { kind: 'table', rows: rowsOf(isView ? values : this.#select(sql)), headerRows: 1, isRegular: true }
    } catch (error) {
      if (!(error instanceof SqliteError) || error.resultCode === capi.SQLITE_CORRUPT) throw asDamage(error)
      const why = error.resultCode === capi.SQLITE_INTERRUPT ? 'it takes too long' : error.message
      return { kind: 'text', content: note(`${isView ? 'view' : 'table'} not read`, why) }
    }
  }

  close(): void {
    this.#database.close()
  }

  #wholeView(sql: string): StoredValue[][] {
    const started = performance.now()
    this.#deadline = started + Math.min(VIEW_LIMITS.eachMs, VIEW_LIMITS.allMs - this.#viewsMs)
    const rows: StoredValue[][] = []
    let chars = 0
    try {
      for (const row of this.#select(sql)) {
        for (const value of row) chars += CELL_CHARS + (typeof value === 'string' ? value.length : 0)
        if (chars > VIEW_LIMITS.chars) throw new SqliteError(this.#sqlite.capi.SQLITE_TOOBIG, 'it is too large')
        rows.push(row)
      }
      return rows
    } finally {
      this.#viewsMs += performance.now() - started
      this.#deadline = Infinity
    }
  }

  /** The column names, and then the rows. */
  *#select(sql: string): Generator<StoredValue[]> {
    const { statement } = prepare(this.#sqlite, this.#database, sql)
    try {
      yield columnNamesOf(this.#sqlite, statement)
      yield* rowsFrom(this.#sqlite, this.#database, statement)
    } finally {
      exportsOf(this.#sqlite).sqlite3_finalize(statement)
    }
  }
}

function* rowsOf(values: Iterable<StoredValue[]>): Generator<Row> {
  try {
    for (const row of values) yield { cells: row.map(cellOf) }
  } catch (error) {
    throw asDamage(error)
  }
}
