import * as z from 'zod/mini'
import { inScope } from '../common/scope.ts'
import { oneLine } from '../common/text.ts'
import { isWindowGuessed, windowOf } from '../models/budget.ts'
import { measureWindow } from '../models/measure-window.ts'
import { modelProblemOf } from '../models/models.ts'
import { NO_SIZE } from '../models/size.ts'
import { limitCharsOf } from '../reading/stated-limit.ts'
import { FIELDS, MIN_CONTEXT_WINDOW, type ModelSetting } from '../settings/fields.ts'
import type { PageApi, TestFailure } from '../settings/page-api.ts'
import type { Toolkit } from './toolkit.ts'

type PageOperations = {
  [Name in keyof PageApi]: (payload: unknown, signal: AbortSignal) => Promise<PageApi[Name]['result']>
}

const TEST_PROMPT = { system: 'This is a connection test.', text: 'Reply with the word OK.', size: NO_SIZE }
const TEST_LIMITS = { outputTokens: FIELDS.outputTokens.min, callTimeoutSeconds: 60 }

/** They take models from the page's draft, so that one can be sized and tested before it is saved. */
export function pageOperations({ settings, queues, ledger, running, lifetime }: Toolkit): PageOperations {
  const savings = async (): Promise<PageApi['savings']['result']> => ({ savings: ledger.savings, kept: ledger.isKept })
  return {
    limit: (payload, signal) =>
      inScope([signal, lifetime], async (scoped) => {
        const { min, max } = FIELDS.contextFillPercent
        const fill = z.object({ contextFillPercent: z.number().check(z.minimum(min), z.maximum(max)) }).parse(payload)
        const draft = { ...settings.current(), ...fill }
        const helper = await queues.helperFor(modelOf(payload), draft, scoped)
        const { contextWindow: hostWindow } = helper.facts
        return {
          window: windowOf(helper),
          hostWindow: hostWindow ?? null,
          guessed: isWindowGuessed(helper),
          limitChars: limitCharsOf(helper, draft),
        }
      }),
    test: (payload, signal) =>
      inScope([signal, lifetime], async (scoped) => {
        const limits = { ...settings.current(), ...TEST_LIMITS }
        const startedMs = performance.now()
        try {
          await queues.ask(await queues.helperFor(modelOf(payload), limits, scoped), TEST_PROMPT, limits, scoped)
          return { seconds: (performance.now() - startedMs) / 1000 }
        } catch (error) {
          return failureOf(error)
        }
      }),
    measure: (payload, signal) =>
      inScope([signal, lifetime], async (scoped) => {
        const current = settings.current()
        return measureWindow(queues, await queues.helperFor(modelOf(payload), current, scoped), current, scoped)
      }).catch(failureOf),
    progress: async (payload) => running.progressOf(z.object({ callId: z.string() }).parse(payload).callId),
    savings,
    'reset-savings': () => ledger.reset().then(savings),
  }
}

function failureOf(error: unknown): TestFailure {
  const problem = modelProblemOf(error)
  const reason =
    problem.code === 'unavailable' ? problem.outage : problem.code === 'model-timeout' ? 'timeout' : 'no-answer'
  return {
    reason: reason === 'rate-limit' ? 'transient' : reason,
    detail: 'detail' in problem ? oneLine(problem.detail) : '',
  }
}

function modelOf(payload: unknown): ModelSetting {
  const route = z.object({
    provider: z.string(),
    model: z.string(),
    reasoningEffort: z.optional(z.string()),
    contextWindow: z.optional(z.number().check(z.minimum(MIN_CONTEXT_WINDOW))),
  })
  return { nickname: 'draft', ...route.parse(payload) }
}
