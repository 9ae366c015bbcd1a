import { Failure } from '../common/failure.ts'
import type { OnProgress } from '../common/progress.ts'
import { loadSources } from '../loading/load.ts'
import { gatherMaterial, type Material, shortPageOf } from '../loading/material.ts'
import { ReadingFailure } from '../models/models.ts'
import { readMaterial } from '../reading/read.ts'
import type { Settings } from '../settings/fields.ts'
import { answeredReport, type Outcome, shortPageReport } from './make-report.ts'
import type { CardData, Report, SavedReport } from './report.ts'
import { forSaving } from './saved-data.ts'
import { parseSqueezeRequest, type SqueezeRequest } from './squeeze-request.ts'
import type { Execution, ToolDefinition } from './tool.ts'
import type { Toolkit } from './toolkit.ts'
import { cutAnswer } from './wording/answer.ts'
import { squeezeDescription, squeezeParameters } from './wording/descriptions.ts'
import { readingError } from './wording/model-errors.ts'
import { noticesForHelper } from './wording/notices.ts'
import { renderResult, type Worded, wordReport } from './wording/result.ts'

type SqueezeResult = Worded & { report: SavedReport }

interface Call {
  request: SqueezeRequest
  settings: Settings
  signal: AbortSignal
  onProgress: OnProgress
}

const OUTPUT_SCHEMA = {
  type: 'object',
  properties: {
    answer: { type: 'string' },
    status: { type: 'string' },
    report: { type: 'object', additionalProperties: true },
  },
  required: ['answer', 'status', 'report'],
  additionalProperties: false,
}

export function squeezeTool(kit: Toolkit): ToolDefinition<SqueezeResult> {
  return {
    name: 'squeeze',
    // Getters, because registering the tool again would fail the calls of a step that have not yet started.
    get description() {
      return squeezeDescription(kit.settings.current(), kit.modelList)
    },
    get parameters() {
      return squeezeParameters(kit.settings.current())
    },
    output: {
      schema: OUTPUT_SCHEMA,
      render: (_args, result) => [{ type: 'text', text: renderResult(result) }],
      presentationMeta: (_args, { report }): CardData => ({ report }),
    },
    isConcurrencySafe: () => true,
    execute: (args, execution) =>
      kit.running.run(execution, (signal, onProgress) => squeeze(kit, args, execution, signal, onProgress)),
  }
}

async function squeeze(
  kit: Toolkit,
  args: unknown,
  execution: Execution,
  signal: AbortSignal,
  onProgress: OnProgress,
): Promise<SqueezeResult> {
  const startedMs = performance.now()
  const seconds = (): number => (performance.now() - startedMs) / 1000
  const settings = kit.settings.current()
  const request = parseSqueezeRequest(args, settings, kit.modelList.list(settings))
  const call = { request, settings, signal, onProgress }
  const needsOneSource = request.pages !== undefined || request.filter.lines !== undefined
  const loaded = await loadSources(kit, { ...request, ...call, needsOneSource, resolveFile: kit.filesFor(execution) })

  const [only, other] = loaded
  const shortPage = only && !other && 'documents' in only && shortPageOf(only, settings)
  if (shortPage && settings.shortPages === 'return') {
    kit.ledger.add({ calls: 1, charsRead: shortPage.chars, charsReturned: shortPage.chars })
    return resultOf(shortPageReport(shortPage, request, settings, seconds()))
  }

  const material = await gatherMaterial(kit.workers, loaded, request, settings, signal)
  const result = resultOf(answeredReport({ ...(await answerFrom(kit, material, call)), seconds: seconds() }))
  kit.ledger.addAnswer(material.sources, result.report.readChars, renderResult(result).length)
  return result
}

const resultOf = (report: Report): SqueezeResult => ({ ...wordReport(report), report: forSaving(report) })

async function answerFrom(
  { queues, workers, modelList }: Toolkit,
  material: Material,
  call: Call,
): Promise<Omit<Outcome, 'seconds'>> {
  const { request, settings, signal } = call
  const { sources, size, chars } = material
  const question = {
    text: request.question,
    notices: noticesForHelper(material, request),
    maxAnswerChars: settings.maxAnswerChars,
  }
  const reading = await readMaterial({ ...request, ...call, sources, size, chars, question, queues, workers }).catch(
    (error) => {
      throw error instanceof ReadingFailure
        ? readingError(error.problem, { material, request, settings, modelList })
        : error
    },
  )
  const answer = cutAnswer(reading.answer.text, settings.maxAnswerChars)
  call.onProgress({ stage: 'checking' })
  const counts = material.foundLines === undefined ? [] : [material.foundLines]
  const claims = settings.checkAnswers
    ? await workers
        .run('check', { sources, seen: reading.seen, counts, question: request.question, answer }, signal)
        .catch((error) => {
          // An answer that has been paid for is not thrown away because its check failed.
          if (signal.aborted || !(error instanceof Failure)) throw error
          return 'failed' as const
        })
    : []
  return { material, request, settings, reading, answer, claims }
}
