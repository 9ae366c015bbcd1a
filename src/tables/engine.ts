import { hashOf } from '../common/hash.ts'
import { select } from '../documents/selection.ts'
import type { Source } from '../documents/source.ts'
import { DocumentView } from '../documents/view.ts'
import type { TableSource } from './dataset.ts'
import { datasetsOf } from './datasets.ts'
import { linesDataset } from './lines-dataset.ts'
import { overviewOf } from './overview.ts'
import type { OverviewRequest, QueryOutcome, QueryRequest, TablesOverview } from './query.ts'
import { startSqlite } from './sqlite.ts'
import { TableDatabase, type TimeLimit } from './table-database.ts'

/** A job is killed at 60 seconds, and a stopped query needs some of them to describe the tables. */
const TIME_LIMIT: TimeLimit = { queryMs: 20_000, totalMs: 45_000 }

/** Runs queries, and keeps the tables of the latest sources loaded for the next one. */
export class Engine {
  readonly #wasmPath: string
  readonly #timeLimit: TimeLimit
  #kept: { key: string; database: TableDatabase } | undefined

  constructor(wasmPath: string, timeLimit = TIME_LIMIT) {
    this.#wasmPath = wasmPath
    this.#timeLimit = timeLimit
  }

  async query({ sources, sql }: QueryRequest): Promise<QueryOutcome> {
    const [sqlite, key] = await Promise.all([startSqlite(this.#wasmPath), keyFor(sources)])
    if (this.#kept?.key !== key || this.#kept.database.isSpoilt) {
      this.#kept?.database.close()
      this.#kept = undefined
      const opened = sources.map(open)
      this.#kept = { key, database: new TableDatabase(sqlite, [...datasetsOf(opened), linesDataset(opened)]) }
    }
    return this.#kept.database.query(sql, this.#timeLimit)
  }

  overview({ sources, sampleChars }: OverviewRequest): TablesOverview {
    return overviewOf(datasetsOf(sources.map(open)), sampleChars)
  }
}

function open({ label, collection, document, filter }: Source): TableSource {
  const view = DocumentView.unpack(document)
  return { label, collection, document: view.document, spans: select(view, { lines: filter.lines }, 0).spans }
}

const keyFor = (sources: Source[]): Promise<string> =>
  hashOf(
    sources.flatMap(({ label, collection, filter, document: { utf8, structure, ...facts } }) => [
      JSON.stringify([label, collection, filter.lines, facts, utf8.length, structure.length]),
      utf8,
      structure,
    ]),
  )
