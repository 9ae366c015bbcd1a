import { packText } from '../documents/document.ts'
import { measureSource, openSource, type Source } from '../documents/source.ts'
import { checkAnswer } from './checking/check-answer.ts'
import { describeCoverage } from './parts/coverage.ts'
import { countParts, splitMaterial } from './parts/split.ts'

/** Whatever takes time in proportion to the material, and so runs outside the host's process. */
export const readingJobs = {
  measure: measureSource,
  show(source: Source): Uint8Array {
    const { view, spans } = openSource(source)
    return packText(view.show(spans))
  },
  countParts,
  split: splitMaterial,
  coverage: describeCoverage,
  check: checkAnswer,
}

export type ReadingJobs = typeof readingJobs
