import type { CheckedClaim, CheckRequest } from '../../checking/check-answer.ts'
import { Failure } from '../../common/failure.ts'
import type { OnProgress } from '../../common/progress.ts'
import { sum } from '../../common/text.ts'
import type { Source } from '../../documents/source.ts'
import type { Material } from '../../loading/material.ts'
import { ReadingFailure } from '../../models/models.ts'
import type { Query, Reading, ReadingCall } from '../../reading/call.ts'
import { isEcho } from '../../reading/prompt.ts'
import { readMaterial } from '../../reading/read.ts'
import type { Settings } from '../../settings/fields.ts'
import type { ChangesReport, InRow, RowsReport } from '../report.ts'
import type { SqueezeRequest } from '../squeeze-request.ts'
import type { Toolkit } from '../toolkit.ts'
import { cutAnswer } from '../wording/answer.ts'
import { readingError } from '../wording/model-errors.ts'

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
  /** Absent where no model was asked. Its unread parts lie in its own `sources`, if it has any. */
  reading?: Reading
  /** Those that the claims lie in. */
  sources: Source[]
  claims: (CheckedClaim & InRow)[] | 'failed'
  /** Set where it is not all of the material, nor the share that the parts give. */
  readChars?: number
  queries?: Query[]
  rows?: RowsReport
  changes?: ChangesReport
}

interface Asking {
  notices: string[]
  read?(call: ReadingCall): Promise<Reading>
  /** Figures that the helper is told. */
  counts?: number[]
  /** Where the answer is to be checked, if not in what the helper read. */
  checkIn?: Pick<CheckRequest, 'sources' | 'seen'>
}

export const withoutModel = (answer: string): Answered => ({
  answer,
  fullChars: answer.length,
  sources: [],
  claims: [],
})

/** The call's material, with whole sources of our making in place of its own. */
export function withSources(material: Material, sources: Source[]): Material {
  const chars = sum(sources.map(({ document }) => document.chars))
  return { ...material, sources, chars, size: { chars, tokens: sum(sources.map(({ document }) => document.tokens)) } }
}

/** Runs one way of reading. Where no model answers, it throws the error that the agent sees. */
export function readWith<Result>(
  { kit: { queues, workers, modelList }, request, settings, signal, onProgress }: Call,
  material: Material,
  notices: string[],
  read: (call: ReadingCall) => Promise<Result>,
): Promise<Result> {
  const { sources, size, chars } = material
  const question = { text: request.question, notices, maxAnswerChars: settings.maxAnswerChars }
  return read({ ...request, sources, size, chars, question, settings, signal, onProgress, queues, workers }).catch(
    (error) => {
      throw error instanceof ReadingFailure
        ? readingError(error.problem, { material, request, settings, modelList })
        : error
    },
  )
}

/** A copy of the prompt is no answer, though every figure in it would be found in the source. */
function refusingEchoes(reading: Reading, { question }: ReadingCall): Reading {
  if (reading.answer.dropped || !isEcho(reading.answer.text, question)) return reading
  const attempt = { nickname: reading.helper.setting.nickname, problem: { code: 'empty-answer' } } as const
  throw new ReadingFailure({ code: 'no-model-answered', attempts: [...reading.skipped, attempt] })
}

export async function askHelper(call: Call, material: Material, asking: Asking): Promise<Answered> {
  const { kit, request, settings, signal } = call
  const read = await readWith(call, material, asking.notices, async (readingCall) =>
    refusingEchoes(await (asking.read ?? readMaterial)(readingCall), readingCall),
  )
  const reading = { ...read, sources: read.sources ?? material.sources }
  const { sources, seen } = asking.checkIn ?? reading
  const answer = cutAnswer(reading.answer.text, settings.maxAnswerChars)
  call.onProgress({ stage: 'checking' })
  const counts = [material.foundLines ?? [], asking.counts ?? [], reading.counts ?? []].flat()
  const claims = settings.checkAnswers
    ? await kit.workers
        .run('check', { sources, seen, counts, remarks: reading.remarks, question: request.question, answer }, signal)
        .catch((error) => {
          // An answer that has been paid for is not thrown away because its check failed.
          if (signal.aborted || !(error instanceof Failure)) throw error
          return 'failed' as const
        })
    : []
  return { answer, fullChars: reading.answer.text.length, reading, sources, claims, queries: reading.queries }
}
