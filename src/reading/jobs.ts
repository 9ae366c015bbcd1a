import type { CheckedClaim, CheckRequest } from '../checking/check-answer.ts'
import { type PackedDocument, packText } from '../documents/document.ts'
import { type Measure, openSource, type Source } from '../documents/source.ts'
import { spanChars } from '../documents/view.ts'
import { sizeOf } from '../models/size.ts'
import type { RowsToCheck } from './fields/check-rows.ts'
import { messagesOf } from './fields/messages.ts'
import type { FieldClaim } from './fields/rows.ts'
import type { TableRequest } from './fields/table.ts'
import { rankLinks } from './links.ts'
import { describeCoverage, unreadExtent } from './parts/coverage.ts'
import { sampleOf } from './parts/sample.ts'
import { countParts, splitMaterial } from './parts/split.ts'
import { reachCutText } from './reach.ts'

/** Whatever takes time in proportion to the material, and so runs outside the host's process. */
export const readingJobs = {
  show: (sources: Source[]): Uint8Array[] =>
    sources.map(openSource).map(({ view, spans }) => packText(view.show(spans))),
  showMeasured(source: Source): Measure & { utf8: Uint8Array } {
    const { view, spans } = openSource(source)
    const text = view.show(spans)
    return { utf8: packText(text), chars: spanChars(spans), size: sizeOf(text) }
  },
  messages: (mails: Source[]): (Source[] | undefined)[] => mails.map(messagesOf),
  rankLinks,
  reachCutText,
  countParts,
  split: splitMaterial,
  coverage: describeCoverage,
  unread: unreadExtent,
  sample: sampleOf,
  // On demand, since its libraries would slow the start of every worker.
  check: async (request: CheckRequest): Promise<CheckedClaim[]> =>
    (await import('../checking/check-answer.ts')).checkAnswer(request),
  checkRows: async (request: RowsToCheck): Promise<FieldClaim[][]> =>
    (await import('./fields/check-rows.ts')).checkRows(request),
  fieldsTable: async (request: TableRequest): Promise<PackedDocument> =>
    (await import('./fields/table.ts')).fieldsTable(request),
}

export type ReadingJobs = typeof readingJobs
