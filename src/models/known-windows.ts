import { routeKey } from '../settings/clashes.ts'
import type { ModelSetting } from '../settings/fields.ts'
import type { Helper, Limits, ModelProblem } from './models.ts'

export interface Knowledge extends Limits {
  /** The count that the server reports for a prompt that it has cut. */
  cutTo?: number
  /** The request failed that would have shown whether the server keeps only half its window. */
  mayBeHalf?: boolean
  /** The largest request that is known to have arrived whole, by our estimate and by the server's count. */
  whole?: { estimated: number; counted: number }
}

/** No model is this small, so a smaller figure is about something else. */
export const MIN_CREDIBLE_WINDOW = 512

/** What each model's server has shown of its real limits. Kept until the settings change or DSH restarts. */
export class KnownWindows {
  readonly #known = new Map<string, Knowledge>()

  of(setting: ModelSetting): Knowledge {
    const knowledge = this.#known.get(routeKey(setting)) ?? {}
    this.#known.set(routeKey(setting), knowledge)
    return knowledge
  }

  learn(setting: ModelSetting, limits: Limits): void {
    for (const name of ['window', 'output', 'minute'] as const) {
      if ((limits[name] ?? 0) >= MIN_CREDIBLE_WINDOW) this.of(setting)[name] = limits[name]
    }
  }

  learnFrom(setting: ModelSetting, problem: ModelProblem, estimatedTokens: number): void {
    // The count of a short prompt is mostly the chat template's.
    if (problem.code === 'too-long' && problem.promptTokens && estimatedTokens >= MIN_CREDIBLE_WINDOW)
      this.of(setting).countRatio = problem.promptTokens / estimatedTokens
    if (problem.code === 'too-long') this.learn(setting, { window: problem.window, minute: problem.minuteTokens })
    if (problem.code === 'model-error') this.learn(setting, { output: problem.overBudget?.allowed })
  }

  /** A request that arrived whole disproves a smaller window: the server has been given a larger one since. */
  learnTaken(setting: ModelSetting, tokens: number): void {
    const knowledge = this.of(setting)
    if (tokens > (knowledge.window ?? Infinity)) knowledge.window = undefined
  }

  informed(helper: Helper): Helper {
    const { window, output, minute, countRatio } = this.of(helper.setting)
    return { ...helper, learnt: { window, output, minute, countRatio } }
  }

  forget(): void {
    this.#known.clear()
  }
}
