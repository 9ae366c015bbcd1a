import type { Database } from '@sqlite.org/sqlite-wasm'
import { packDocument } from '../documents/document.ts'
import type { Dataset, TableFacts } from './dataset.ts'
import { addFunctions } from './functions.ts'
import type { QueryFault, QueryOutcome, QueryResult } from './query.ts'
import { ResultTooLarge, resultTable } from './result-table.ts'
import {
  columnNamesOf,
  exportsOf,
  openDatabase,
  prepare,
  quoted,
  rowsFrom,
  type Sqlite,
  SqliteError,
} from './sqlite.ts'
import { store } from './store.ts'

export interface TimeLimit {
  /** For running the query, once its tables are loaded. */
  queryMs: number
  /** For loading and running together. */
  totalMs: number
}

/** A table that the running query names. */
interface Use {
  /** Its own name in the database first, and then those of its views. */
  names: string[]
  columns: Set<string>
}

const NO_SUCH_TABLE = 'no such table: '
const ONLY_SELECT = 'only a SELECT can be run'

/**
 * A call's tables in SQLite. Between queries a loaded table has a private name, so SQLite reports each name that a
 * query needs as missing. That table is then loaded, if it has not been, and given the name.
 */
export class TableDatabase {
  readonly #sqlite: Sqlite
  readonly #database: Database
  readonly #datasets: Dataset[]
  readonly #facts = new Map<Dataset, TableFacts>()
  readonly #definitions = new Map<Dataset, string>()
  readonly #uses = new Map<Dataset, Use>()
  #deadline = Infinity
  #isGuarded = false
  #isSpoilt = false

  constructor(sqlite: Sqlite, datasets: Dataset[]) {
    this.#sqlite = sqlite
    this.#datasets = datasets
    this.#database = openDatabase(sqlite, this.#isLate)
    // These show SQLite's own pages and programs.
    exportsOf(sqlite).sqlite3_drop_modules(this.#database.pointer as number, 0)
    addFunctions(sqlite, this.#database, this.#isLate)
    sqlite.capi.sqlite3_set_authorizer(this.#database, this.#authorize, 0)
  }

  /** A table was left half loaded, so no further query may run here. */
  get isSpoilt(): boolean {
    return this.#isSpoilt
  }

  query(sql: string, { queryMs, totalMs }: TimeLimit): QueryOutcome {
    const latest = performance.now() + totalMs
    let statement = 0
    try {
      const prepared = this.#prepare(sql)
      statement = prepared.statement
      this.#requireOneSelect(sql, prepared)
      this.#deadline = Math.min(latest, performance.now() + queryMs)
      return { result: this.#resultOf(statement) }
    } catch (error) {
      const why = this.#whyOf(error)
      const detail = why === 'not-read-only' ? ONLY_SELECT : (error as Error).message
      return { fault: { why, detail, tables: this.#datasets.map((dataset) => this.#factsOf(dataset)) } }
    } finally {
      exportsOf(this.#sqlite).sqlite3_finalize(statement)
      this.#deadline = Infinity
      this.#isGuarded = false
      if (!this.#isSpoilt) this.#hideTables()
    }
  }

  close(): void {
    this.#database.close()
  }

  readonly #isLate = (): boolean => performance.now() > this.#deadline

  /** SQLite asks this about everything that a statement would do. */
  readonly #authorize = (
    _: number,
    action: number,
    table: string | 0,
    column: string | 0,
    _schema: string | 0,
    via: string | 0,
  ) => {
    const { capi } = this.#sqlite
    const isHarmless = [capi.SQLITE_SELECT, capi.SQLITE_FUNCTION, capi.SQLITE_RECURSIVE].some((each) => each === action)
    if (!this.#isGuarded || isHarmless) return capi.SQLITE_OK
    if (action !== capi.SQLITE_READ) return capi.SQLITE_DENY
    const name = String(table).toLowerCase()
    const use = [...this.#uses.values()].find(({ names }) => names.some((each) => each.toLowerCase() === name))
    // The schema holds only the tables loaded so far, so a query on it would mislead.
    if (!use) return /^(?:sqlite|pragma)_/.test(name) ? capi.SQLITE_DENY : capi.SQLITE_OK
    // A view reads every column of its table, whichever of them the query wants.
    if (column && !(via && use.names.includes(via, 1))) use.columns.add(column)
    return capi.SQLITE_OK
  }

  #prepare(sql: string): ReturnType<typeof prepare> {
    for (;;) {
      this.#isGuarded = true
      try {
        return prepare(this.#sqlite, this.#database, sql)
      } catch (error) {
        const isMissing = error instanceof SqliteError && error.message.startsWith(NO_SUCH_TABLE)
        this.#isGuarded = false
        if (!isMissing || !this.#provide(error.message.slice(NO_SUCH_TABLE.length))) throw error
      }
    }
  }

  /** False where no table has that name, or it has been given already. */
  #provide(name: string): boolean {
    const dataset =
      this.#datasets.findLast(({ names }) => names.includes(name)) ??
      this.#datasets.findLast(({ names }) => names.some((each) => each.toLowerCase() === name.toLowerCase()))
    if (!dataset) return name.startsWith('main.') && this.#provide(name.slice('main.'.length))
    const use = this.#uses.get(dataset)
    if (use?.names.includes(name)) return false
    if (use) {
      this.#editSchema(`CREATE VIEW ${quoted(name)} AS SELECT * FROM ${quoted(use.names[0] as string)}`)
      use.names.push(name)
      return true
    }
    if (!this.#definitions.has(dataset)) this.#load(dataset)
    this.#rename(dataset, this.#privateName(dataset), name)
    this.#uses.set(dataset, { names: [name], columns: new Set() })
    return true
  }

  #load(dataset: Dataset): void {
    this.#isSpoilt = true
    const { facts, definition } = store(this.#sqlite, this.#database, dataset, this.#privateName(dataset))
    this.#isSpoilt = false
    this.#facts.set(dataset, facts)
    this.#definitions.set(dataset, definition)
  }

  #hideTables(): void {
    for (const [dataset, { names }] of this.#uses) {
      for (const view of names.slice(1)) this.#editSchema(`DROP VIEW ${quoted(view)}`)
      this.#rename(dataset, names[0] as string, this.#privateName(dataset))
    }
    this.#uses.clear()
  }

  #privateName(dataset: Dataset): string {
    return `\u0001${this.#datasets.indexOf(dataset)}`
  }

  /** Also gives the columns their names and types, which ALTER TABLE could not do without copying every row. */
  #rename(dataset: Dataset, from: string, to: string): void {
    const sql = `CREATE TABLE ${quoted(to)} (${this.#definitions.get(dataset)})`
    this.#editSchema('UPDATE sqlite_schema SET name = ?1, tbl_name = ?1, sql = ?2 WHERE name = ?3', [to, sql, from])
  }

  #editSchema(sql: string, bind?: string[]): void {
    this.#database.exec('PRAGMA writable_schema = ON').exec({ sql, bind }).exec('PRAGMA writable_schema = RESET')
  }

  #requireOneSelect(sql: string, { statement, rest }: ReturnType<typeof prepare>): void {
    const { capi } = this.#sqlite
    const c = exportsOf(this.#sqlite)
    const invalid = (message: string): SqliteError => new SqliteError(capi.SQLITE_ERROR, message)
    if (sql.includes('\0')) throw invalid('the query holds a NUL character')
    if (statement === 0) throw invalid('the query is empty')
    const returnsRows = c.sqlite3_column_count(statement) > 0 && !capi.sqlite3_stmt_isexplain(statement)
    if (!returnsRows || !capi.sqlite3_stmt_readonly(statement)) throw new SqliteError(capi.SQLITE_AUTH, ONLY_SELECT)
    // Nothing is bound, so each would silently be NULL.
    if (c.sqlite3_bind_parameter_count(statement) > 0)
      throw invalid(`${capi.sqlite3_bind_parameter_name(statement, 1) ?? '?'} is a parameter, and has no value`)
    const next = this.#prepare(rest).statement
    c.sqlite3_finalize(next)
    if (next !== 0) throw invalid('only one statement can be run at a time')
  }

  #resultOf(statement: number): QueryResult {
    const rows = rowsFrom(this.#sqlite, this.#database, statement)
    const { document, rowCount } = resultTable(columnNamesOf(this.#sqlite, statement), rows)
    const used = this.#datasets.flatMap((dataset) => {
      const read = this.#uses.get(dataset)?.columns
      if (!read) return []
      const facts = this.#factsOf(dataset)
      return { ...facts, columns: facts.columns.filter(({ name }) => read.has(name)) }
    })
    return { document: packDocument(document), rowCount, used }
  }

  #factsOf(dataset: Dataset): TableFacts {
    const facts = this.#facts.get(dataset) ?? dataset.read(ignore, ignore)
    this.#facts.set(dataset, facts)
    return facts
  }

  /** Throws again what is no fault of the query. */
  #whyOf(error: unknown): QueryFault['why'] {
    const { capi } = this.#sqlite
    if (error instanceof ResultTooLarge) return 'too-large'
    if (!(error instanceof SqliteError)) throw error
    if (this.#isLate()) return 'too-slow'
    if (error.resultCode === capi.SQLITE_NOMEM || error.resultCode === capi.SQLITE_TOOBIG) return 'too-large'
    return error.resultCode === capi.SQLITE_AUTH ? 'not-read-only' : 'invalid'
  }
}

const ignore = (): void => {}
