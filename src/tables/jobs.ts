import type { Engine } from './engine.ts'
import type { OverviewRequest, QueryOutcome, QueryRequest, TablesOverview } from './query.ts'

export type TableJobs = {
  query(request: QueryRequest): Promise<QueryOutcome>
  overview(request: OverviewRequest): Promise<TablesOverview>
}

export function tableJobs({ sqliteWasmPath }: { sqliteWasmPath: string }): TableJobs {
  let engine: Promise<Engine> | undefined
  // On demand, since its libraries would slow the start of every worker.
  const started = (): Promise<Engine> => {
    engine ??= import('./engine.ts').then(({ Engine }) => new Engine(sqliteWasmPath))
    return engine
  }
  return {
    query: async (request) => (await started()).query(request),
    overview: async (request) => (await started()).overview(request),
  }
}
