/** Chooses the way in which a call's material is read, and checks the answer. */
import type { CheckedClaim } from '../checking/check-answer.ts'
import { Failure } from '../common/failure.ts'
import type { OnProgress } from '../common/progress.ts'
import { sum } from '../common/text.ts'
import { unpackText } from '../documents/document.ts'
import type { Source } from '../documents/source.ts'
import type { Material } from '../loading/material.ts'
import { ReadingFailure } from '../models/models.ts'
import type { Query, Reading, ReadingCall } from '../reading/call.ts'
import { readMaterial } from '../reading/read.ts'
import type { Settings } from '../settings/fields.ts'
import type { SqueezeRequest } from './squeeze-request.ts'
import type { Toolkit } from './toolkit.ts'
import { cutAnswer } from './wording/answer.ts'
import { readingError } from './wording/model-errors.ts'
import { noticesForHelper, resultNotice } from './wording/notices.ts'
import { queryError } from './wording/query.ts'

export interface Call {
  kit: Toolkit
  request: SqueezeRequest
  settings: Settings
  signal: AbortSignal
  onProgress: OnProgress
}

export interface Answered {
  /** As much of the answer as may be shown, and the length of all of it. */
  answer: string
  fullChars: number
  /** Absent where no model was asked. */
  reading?: Reading
  /** Those that the claims and the unread parts lie in. */
  sources: Source[]
  claims: CheckedClaim[] | 'failed'
  queries?: Query[]
}

/** Room for titles, sheets' names and footnotes. Any more text would be missed by a helper that only queries. */
const BESIDE_TABLES = { chars: 200, share: 0.1, mostChars: 2000 }
/** Too short to hold the rows that are worth a query. */
const MIN_TABLE_CHARS = 80

export async function answerFrom(call: Call, material: Material): Promise<Answered> {
  const { sql } = call.request
  if (sql !== undefined) return answerBySql(call, material, sql)
  const read = mayQuery(call.request, material)
    ? (await import('../reading/read-by-query.ts')).readByQuery
    : readMaterial
  return askHelper(call, material, noticesForHelper(material, call.request), read)
}

function mayQuery({ filter, search, split }: SqueezeRequest, { sources }: Material): boolean {
  const chars = sum(sources.map(({ document }) => document.chars))
  const tableChars = sum(sources.map(({ document }) => document.tableChars))
  const mayBeBeside = BESIDE_TABLES.chars + Math.min(BESIDE_TABLES.mostChars, chars * BESIDE_TABLES.share)
  return (
    filter.find === undefined && !search && !split && tableChars >= MIN_TABLE_CHARS && chars - tableChars <= mayBeBeside
  )
}

async function answerBySql(call: Call, material: Material, sql: string): Promise<Answered> {
  call.onProgress({ stage: 'querying' })
  const outcome = await call.kit.workers.run('query', { sources: material.sources, sql }, call.signal)
  if ('fault' in outcome) throw queryError(outcome.fault)
  const { document } = outcome.result
  const queries = [{ sql, result: outcome.result }]
  // The line feed that ends the last row is not shown.
  if (document.chars - 1 <= call.settings.maxAnswerChars) {
    const answer = unpackText(document.utf8).trimEnd()
    return { answer, fullChars: answer.length, sources: [], claims: [], queries }
  }
  const { derivedSource } = await import('../reading/derived-source.ts')
  const result = withSources(material, [derivedSource('query result', document)])
  const notices = [...noticesForHelper(material, call.request), resultNotice(sql, outcome.result.rowCount)]
  return { ...(await askHelper(call, result, notices, readMaterial, [outcome.result.rowCount])), queries }
}

/** The call's material, with whole sources of our making in place of its own. */
function withSources(material: Material, sources: Source[]): Material {
  const chars = sum(sources.map(({ document }) => document.chars))
  return { ...material, sources, chars, size: { chars, tokens: sum(sources.map(({ document }) => document.tokens)) } }
}

async function askHelper(
  call: Call,
  material: Material,
  notices: string[],
  read: (call: ReadingCall) => Promise<Reading>,
  counts = material.foundLines === undefined ? [] : [material.foundLines],
): Promise<Answered> {
  const { kit, request, settings, signal, onProgress } = call
  const { queues, workers, modelList } = kit
  const { size, chars } = material
  const question = { text: request.question, notices, maxAnswerChars: settings.maxAnswerChars }
  const shown = { sources: material.sources, size, chars, question }
  const reading = await read({ ...request, ...shown, settings, signal, onProgress, queues, workers }).catch((error) => {
    throw error instanceof ReadingFailure
      ? readingError(error.problem, { material, request, settings, modelList })
      : error
  })
  const { sources = material.sources, seen, queries } = reading
  const answer = cutAnswer(reading.answer.text, settings.maxAnswerChars)
  onProgress({ stage: 'checking' })
  const allCounts = [...counts, ...(reading.counts ?? [])]
  const claims = settings.checkAnswers
    ? await workers
        .run('check', { sources, seen, counts: allCounts, question: request.question, answer }, signal)
        .catch((error) => {
          // An answer that has been paid for is not thrown away because its check failed.
          if (signal.aborted || !(error instanceof Failure)) throw error
          return 'failed' as const
        })
    : []
  return { answer, fullChars: reading.answer.text.length, reading, sources, claims, queries }
}
