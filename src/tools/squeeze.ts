import { Failure } from '../common/failure.ts'
import { inScope } from '../common/scope.ts'
import type { Execution, ToolDefinition } from '../host/context.ts'
import { loadSources } from '../loading/load.ts'
import { gatherMaterial, isShortPage, type Material } from '../loading/material.ts'
import { ReadingFailure } from '../models/models.ts'
import { readMaterial } from '../reading/read.ts'
import type { Settings } from '../settings/fields.ts'
import { parseSqueezeRequest, type SqueezeRequest } from './squeeze-request.ts'
import type { Toolkit } from './toolkit.ts'
import { cutAnswer } from './wording/answer.ts'
import { squeezeDescription, squeezeParameters } from './wording/descriptions.ts'
import { toolError } from './wording/errors.ts'
import { readingError } from './wording/model-errors.ts'
import { noticesForHelper } from './wording/notices.ts'
import { answeredResult, type Outcome, renderResult, type SqueezeResult, shortPageResult } from './wording/result.ts'

const OUTPUT_SCHEMA = {
  type: 'object',
  properties: { answer: { type: 'string' }, status: { type: 'string' } },
  required: ['answer', 'status'],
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
    },
    isConcurrencySafe: () => true,
    execute: (args, execution) =>
      inScope([execution.signal, kit.lifetime], (signal) => squeeze(kit, args, execution, signal)).catch((error) => {
        throw toolError(error)
      }),
  }
}

async function squeeze(kit: Toolkit, args: unknown, execution: Execution, signal: AbortSignal): Promise<SqueezeResult> {
  const startedMs = performance.now()
  const settings = kit.settings.current()
  const request = parseSqueezeRequest(args, settings, kit.modelList.list(settings))
  const needsOneSource = request.pages !== undefined || request.filter.lines !== undefined
  const loaded = await loadSources(kit, {
    ...request,
    needsOneSource,
    settings,
    resolveFile: kit.filesFor(execution),
    signal,
  })

  const [only, other] = loaded
  if (only && !other && 'document' in only && isShortPage(only, settings) && settings.shortPages === 'return') {
    kit.ledger.add({ calls: 1, charsRead: only.document.chars, charsReturned: only.document.chars })
    return shortPageResult(only.document, request, settings)
  }

  const material = await gatherMaterial(kit, loaded, request, settings, signal)
  const outcome = await answerFrom(kit, material, request, settings, signal)
  const result = answeredResult({ ...outcome, seconds: (performance.now() - startedMs) / 1000 })
  const charsRead = Math.round(material.chars * (outcome.reading.parts?.share ?? 1))
  kit.ledger.addAnswer(material.sources, charsRead, renderResult(result).length)
  return result
}

async function answerFrom(
  { queues, workers, modelList }: Toolkit,
  material: Material,
  request: SqueezeRequest,
  settings: Settings,
  signal: AbortSignal,
): Promise<Omit<Outcome, 'seconds'>> {
  const { sources, size } = material
  const question = {
    text: request.question,
    notices: noticesForHelper(material, request),
    maxAnswerChars: settings.maxAnswerChars,
  }
  const reading = await readMaterial({ ...request, sources, size, question, settings, queues, workers, signal }).catch(
    (error) => {
      throw error instanceof ReadingFailure
        ? readingError(error.problem, { material, request, settings, modelList })
        : error
    },
  )
  const answer = cutAnswer(reading.answer.text, settings.maxAnswerChars)
  const claims = settings.checkAnswers
    ? await workers.run('check', { sources, question: request.question, answer }, signal).catch((error) => {
        // An answer that has been paid for is not thrown away because its check failed.
        if (signal.aborted || !(error instanceof Failure)) throw error
        return 'failed' as const
      })
    : []
  return { material, request, settings, reading, answer, claims }
}
