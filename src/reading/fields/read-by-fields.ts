/** Reads each document by itself, for one row of a table. */
import PQueue from 'p-queue'
import { Failure } from '../../common/failure.ts'
import { inScope } from '../../common/scope.ts'
import { sum } from '../../common/text.ts'
import type { Source } from '../../documents/source.ts'
import { ModelChain } from '../../models/model-chain.ts'
import { type Attempt, ReadingFailure } from '../../models/models.ts'
import type { ReadingCall } from '../call.ts'
import type { RowToCheck } from './check-rows.ts'
import { type FieldsCall, type ReadRow, type RowOutcome, readRow } from './read-row.ts'
import type { FieldRow, FieldsReading } from './rows.ts'

export type { FieldsCall } from './read-row.ts'
export type { FieldRow, FieldsReading } from './rows.ts'

/** Enough for a document to wait out a rate limit, prove too long, fall back, and be asked once more. */
const REQUESTS_PER_DOCUMENT = 12
/** Documents are checked together up to this much text, so that a job stays small and its failure costs few rows. */
const CHECK_BATCH_CHARS = 2_000_000

/** One source for each row. A mailbox gives one for each of its messages. */
export async function documentsOf(
  sources: Source[],
  workers: ReadingCall['workers'],
  signal: AbortSignal,
): Promise<Source[]> {
  const mails = sources.filter(({ document }) => document.format === 'mail')
  if (mails.length === 0) return sources
  const messages = await workers.run('messages', mails, signal)
  const cut = new Map(mails.map((mail, index) => [mail, messages[index]]))
  return sources.flatMap((source) => cut.get(source) ?? source)
}

export async function readByFields(call: FieldsCall): Promise<FieldsReading> {
  const { sources, fields, forSql, workers, signal, onProgress } = call
  const { outcomes, chain } = await inScope([signal], (scoped) => readRows({ ...call, signal: scoped }))
  const read = outcomes.filter((outcome) => 'values' in outcome)
  const rowsBy = (nickname: string): ReadRow[] => read.filter(({ helper }) => helper.setting.nickname === nickname)
  const byModel = call.candidates.map(({ nickname }) => rowsBy(nickname))
  const helper = byModel.toSorted((a, b) => b.length - a.length)[0]?.[0]?.helper
  if (!helper) throw noRowRead(outcomes, chain)

  const rows = outcomes.map(
    (outcome, source): FieldRow =>
      'values' in outcome
        ? { source, ...(outcome.seen && { wasSearched: true }), claims: [] }
        : { source, failure: outcome.fitsNoForm ? 'no-form' : outcome.attempt, claims: [] },
  )
  const cells = outcomes.map((outcome, index) => ({
    label: (sources[index] as Source).label,
    values: 'values' in outcome ? outcome.values : undefined,
  }))
  const table = await workers.run('fieldsTable', { fields, rows: cells, forSql }, signal)
  if (call.settings.checkAnswers) {
    onProgress({ stage: 'checking' })
    await checkRows(call, outcomes, rows)
  }
  // A model further down the list than any that read a row was never needed, so it was not passed over.
  const needed = call.candidates.slice(0, byModel.findLastIndex((own) => own.length > 0) + 1)
  const skipped = chain.skipped.filter((attempt) => needed.some(({ nickname }) => nickname === attempt.nickname))
  return { rows, table, helper, skipped, readChars: sum(read.map(({ chars }) => chars)) }
}

/** Only as many at once as the model takes, so that other calls get their turn between two documents. */
async function readRows(call: FieldsCall): Promise<{ outcomes: RowOutcome[]; chain: ModelChain }> {
  const { sources, signal, onProgress } = call
  const total = sources.length
  // The count of documents is the only progress, since each request's own would hide it.
  const chain = new ModelChain({ ...call, onProgress: () => {}, maxRequests: REQUESTS_PER_DOCUMENT * total })
  let done = 0
  onProgress({ stage: 'documents', done, total })
  await meetModels(chain)
  const queue = new PQueue({ concurrency: chain.concurrency })
  const readOne = async (source: Source): Promise<RowOutcome> => {
    signal.throwIfAborted()
    const outcome = await readRow(call, chain, source)
    queue.concurrency = chain.concurrency
    onProgress({ stage: 'documents', done: ++done, total })
    return outcome
  }
  return { outcomes: await queue.addAll(sources.map((source) => () => readOne(source))), chain }
}

/** The chain gives pieces only to models whose room it knows. Material that fits none teaches it that, with no request. */
async function meetModels(chain: ModelChain): Promise<void> {
  const size = { chars: Number.MAX_SAFE_INTEGER, tokens: Number.MAX_SAFE_INTEGER }
  const prompt = (): Promise<never> => Promise.reject(new Error('no model takes material of this size'))
  await chain.ask({ size, overhead: { chars: 0, tokens: 0 }, prompt, isPiece: false })
}

function noRowRead(outcomes: RowOutcome[], chain: ModelChain): ReadingFailure {
  const last: Attempt = outcomes.find((outcome) => 'attempt' in outcome)?.attempt ?? chain.noRoom()
  const attempts = [...chain.skipped.filter(({ nickname }) => nickname !== last.nickname), last]
  return new ReadingFailure({ code: 'no-model-answered', attempts })
}

/** Fills in the rows' claims. */
async function checkRows(call: FieldsCall, outcomes: RowOutcome[], rows: FieldRow[]): Promise<void> {
  const { sources, fields, question, workers, signal } = call
  const batches: RowToCheck[][] = []
  let chars = Infinity
  for (const [index, outcome] of outcomes.entries()) {
    if (!('values' in outcome) || outcome.values.flat().length === 0) continue
    const source = sources[index] as Source
    chars += source.document.chars
    if (chars > CHECK_BATCH_CHARS) {
      batches.push([])
      chars = source.document.chars
    }
    batches.at(-1)?.push({ index, source, values: outcome.values, seen: outcome.seen })
  }
  for (const batch of batches) {
    const claims = await workers
      .run('checkRows', { rows: batch, fields, question: question.text }, signal)
      .catch((error) => {
        // Rows that have been paid for are not thrown away because their check failed.
        if (signal.aborted || !(error instanceof Failure)) throw error
      })
    for (const [at, { index }] of batch.entries()) (rows[index] as FieldRow).claims = claims?.[at] ?? 'failed'
  }
}
