import type { CheckedClaim, CheckRequest } from '../checking/check-answer.ts'
import { packText } from '../documents/document.ts'
import { openSource, type Source } from '../documents/source.ts'
import { describeCoverage } from './parts/coverage.ts'
import { countParts, splitMaterial } from './parts/split.ts'

/** Whatever takes time in proportion to the material, and so runs outside the host's process. */
export const readingJobs = {
  show: (sources: Source[]): Uint8Array[] =>
    sources.map(openSource).map(({ view, spans }) => packText(view.show(spans))),
  countParts,
  split: splitMaterial,
  coverage: describeCoverage,
  // On demand, since its libraries would slow the start of every worker.
  check: async (request: CheckRequest): Promise<CheckedClaim[]> =>
    (await import('../checking/check-answer.ts')).checkAnswer(request),
}

export type ReadingJobs = typeof readingJobs
