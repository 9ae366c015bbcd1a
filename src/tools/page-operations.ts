import * as z from 'zod/mini'
import { inScope } from '../common/scope.ts'
import { oneLine } from '../common/text.ts'
import { isWindowGuessed, windowOf } from '../models/budget.ts'
import { causeOf } from '../models/failure-cause.ts'
import { measureWindow } from '../models/measure-window.ts'
import { type ModelProblem, modelProblemOf } from '../models/models.ts'
import { sizeOf } from '../models/size.ts'
import { limitCharsOf } from '../reading/stated-limit.ts'
import { FIELDS, MIN_CONTEXT_WINDOW, type ModelSetting, PARALLEL } from '../settings/fields.ts'
import type { PageApi, TestFailure } from './page-api.ts'
import type { Toolkit } from './toolkit.ts'

type PageOperations = {
  [Name in keyof PageApi]: (payload: unknown, signal: AbortSignal) => Promise<PageApi[Name]['result']>
}

const TEST_TEXT = 'Reply with the word OK.'
const TEST_PROMPT = { system: 'This is a connection test.', text: TEST_TEXT, size: sizeOf(TEST_TEXT) }
/** Only the wait is shorter than a real call's. The output budget is the same, since a server may refuse that. */
const TEST_LIMITS = { callTimeoutSeconds: 60 }

/** What the settings page and the cards can ask for. A model comes in the payload, so that it can be sized and tested before it is saved. */
export function pageOperations({ settings, queues, ledger, running, lifetime }: Toolkit): PageOperations {
  const savings = async (): Promise<PageApi['savings']['result']> => ({ savings: ledger.savings, kept: ledger.isKept })
  /** Runs a request to the payload's model, which `progress` can follow. A failure of the model is a result. */
  const check = <Result>(
    payload: unknown,
    signal: AbortSignal,
    work: (
      model: ModelSetting,
      signal: AbortSignal,
      onStage: (stage: 'waiting' | 'answering') => void,
    ) => Promise<Result>,
  ): Promise<Result | TestFailure> =>
    inScope([signal, lifetime], (scoped) => {
      const model = modelOf(payload)
      const { callId } = z.object({ callId: z.optional(z.string()) }).parse(payload)
      const onProgress = callId === undefined ? undefined : running.follow({ callId }, scoped)
      return work(model, scoped, (stage) => onProgress?.({ stage, model: model.nickname }))
    }).catch((error) => failureOf(modelProblemOf(error)))

  return {
    limit: (payload, signal) =>
      inScope([signal, lifetime], async (scoped) => {
        const { min, max } = FIELDS.contextFillPercent
        const fill = z.object({ contextFillPercent: z.number().check(z.minimum(min), z.maximum(max)) }).parse(payload)
        const draft = { ...settings.current(), ...fill }
        const helper = await queues.helperFor(modelOf(payload), draft, scoped).catch(modelProblemOf)
        if ('code' in helper) return null
        const { contextWindow: hostWindow } = helper.facts
        return {
          window: windowOf(helper),
          hostWindow: hostWindow ?? null,
          guessed: isWindowGuessed(helper) && !helper.learnt?.window,
          limitChars: limitCharsOf(helper, draft),
        }
      }),
    test: (payload, signal) =>
      check(payload, signal, async (model, scoped, onStage) => {
        const limits = { ...settings.current(), ...TEST_LIMITS }
        const helper = await queues.helperFor(model, limits, scoped)
        let startedMs = 0
        onStage('waiting')
        await queues.ask(helper, TEST_PROMPT, limits, scoped, () => {
          startedMs = performance.now()
          onStage('answering')
        })
        return { seconds: (performance.now() - startedMs) / 1000 }
      }),
    measure: (payload, signal) =>
      check(payload, signal, async (model, scoped, onStage) => {
        const current = settings.current()
        const helper = await queues.helperFor(model, current, scoped)
        const { stoppedBy, ...measured } = await measureWindow(queues, helper, current, scoped, onStage)
        return { ...measured, stoppedBy: stoppedBy && failureOf(stoppedBy) }
      }),
    progress: async (payload) =>
      running.progressOf(z.object({ callId: z.string(), sessionId: z.optional(z.string()) }).parse(payload)),
    faults: async () => settings.current().faults,
    savings,
    'reset-savings': () => ledger.reset().then(savings),
  }
}

function failureOf(problem: ModelProblem): TestFailure {
  return { reason: causeOf(problem), detail: 'detail' in problem ? oneLine(problem.detail) : '' }
}

function modelOf(payload: unknown): ModelSetting {
  const route = z.object({
    provider: z.string(),
    model: z.string(),
    reasoningEffort: z.optional(z.string()),
    contextWindow: z.optional(z.number().check(z.minimum(MIN_CONTEXT_WINDOW))),
    parallel: z.optional(z.number().check(z.minimum(PARALLEL.min), z.maximum(PARALLEL.max))),
  })
  return { nickname: 'draft', ...route.parse(payload) }
}
