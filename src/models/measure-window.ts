import type { Settings } from '../settings/fields.ts'
import { PROBE_REQUEST } from './dropped-input.ts'
import { causeOf } from './failure-cause.ts'
import { type Helper, type ModelProblem, modelProblemOf } from './models.ts'
import type { ProviderQueues } from './provider-queues.ts'
import { sizeOf } from './size.ts'

/** About this many tokens each. A local server is slow at every size that it takes, so they grow in steps. */
const TRIED_TOKENS = [6000, 20_000, 70_000, 140_000]

interface Measurement {
  tokens: number
  isExact: boolean
  /** What ended the trial early, where that says nothing of the window. */
  stoppedBy?: ModelProblem
}

/** Sends ever longer requests until the server refuses or cuts one. Otherwise the largest that it took is a lower bound. */
export async function measureWindow(
  queues: ProviderQueues,
  helper: Helper,
  settings: Settings,
  signal: AbortSignal,
  onStage: (stage: 'waiting' | 'answering') => void,
): Promise<Measurement> {
  const { windows } = queues
  // The server may have been set up anew, so an earlier cut must not stand in for this one.
  windows.of(helper.setting).cutTo = undefined
  let taken = 0
  for (const tokens of TRIED_TOKENS) {
    const text = `${'The ferry left at dawn and came back by night. '.repeat(tokens / 11)}\n\n${PROBE_REQUEST}`
    try {
      onStage('waiting')
      const { inputTokens, dropped } = await queues.weigh(
        helper,
        { system: '', text, size: sizeOf(text) },
        settings,
        signal,
        () => onStage('answering'),
      )
      if (dropped) {
        const tokens = Math.max(dropped.window, taken)
        windows.learn(helper.setting, { window: tokens })
        return { tokens, isExact: tokens === dropped.window && !windows.of(helper.setting).mayBeHalf }
      }
      taken = inputTokens
      windows.learnTaken(helper.setting, taken)
      // A server that gives no count could have cut this unseen.
      if (taken === 0) break
    } catch (error) {
      const problem = modelProblemOf(error)
      if (problem.code === 'too-long' && problem.window) return { tokens: problem.window, isExact: true }
      if (taken === 0) throw error
      return { tokens: taken, isExact: false, stoppedBy: causeOf(problem) === 'too-long' ? undefined : problem }
    }
  }
  return { tokens: taken, isExact: false }
}
