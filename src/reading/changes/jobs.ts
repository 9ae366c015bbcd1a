import type { ChangeRequest, Comparison } from './changes.ts'

export const changeJobs = {
  // On demand, since its library would slow the start of every worker.
  changes: async (request: ChangeRequest): Promise<Comparison> => (await import('./compare.ts')).compare(request),
}

export type ChangeJobs = typeof changeJobs
