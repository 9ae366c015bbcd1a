import PQueue from 'p-queue'
import { inScope } from '../common/scope.ts'
import type { ModelTokens } from '../savings/savings.ts'
import type { ModelSetting, Settings } from '../settings/fields.ts'
import { outputBudget } from './budget.ts'
import { type CutShort, type Helper, ModelFailure, type Models, type Prompt } from './models.ts'
import { withoutReasoning } from './reasoning.ts'
import { fewestPlausibleTokens } from './tokens.ts'

export interface Answer {
  text: string
  cutShort?: CutShort
  /** Set when the provider counted far fewer input tokens than it was sent. */
  dropped?: { reportedTokens: number; sentTokens: number }
}

/** Where every request to a helper model waits its turn: one at a time for each provider, in order of arrival. */
export class ProviderQueues {
  readonly #models: Models
  readonly #onUsage: (tokens: ModelTokens) => void
  readonly #queues = new Map<string, PQueue>()

  constructor(models: Models, onUsage: (tokens: ModelTokens) => void) {
    this.#models = models
    this.#onUsage = onUsage
  }

  async helperFor(setting: ModelSetting, settings: Settings, signal: AbortSignal): Promise<Helper> {
    return {
      setting,
      facts: await withinTimeLimit(settings, signal, (scoped) => this.#models.factsOf(setting, scoped)),
    }
  }

  async ask(
    helper: Helper,
    prompt: Prompt,
    settings: Settings,
    signal: AbortSignal,
    onTurn?: () => void,
  ): Promise<Answer> {
    const { setting } = helper
    const { size } = prompt
    const maxTokens = outputBudget(helper, settings, size)
    const reply = await this.#queueOf(setting.provider).add(
      () => {
        onTurn?.()
        return withinTimeLimit(settings, signal, (scoped) => this.#models.complete(setting, prompt, maxTokens, scoped))
      },
      { signal },
    )
    const { inputTokens, outputTokens, cutShort } = reply
    this.#onUsage({ provider: setting.provider, model: setting.model, inputTokens, outputTokens })
    const text = withoutReasoning(reply.text, prompt.text)
    if (text === '') throw new ModelFailure({ code: 'empty-answer', cutShort })
    const isDropped =
      inputTokens > 0 && inputTokens < size.tokens / 2 && inputTokens < fewestPlausibleTokens(prompt.text)
    return {
      text,
      cutShort,
      dropped: isDropped ? { reportedTokens: inputTokens, sentTokens: size.tokens } : undefined,
    }
  }

  #queueOf(provider: string): PQueue {
    const queue = this.#queues.get(provider) ?? new PQueue({ concurrency: 1 })
    this.#queues.set(provider, queue)
    return queue
  }
}

function withinTimeLimit<Result>(
  { callTimeoutSeconds: seconds }: Settings,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  return inScope([signal], work, { ms: seconds * 1000, failure: new ModelFailure({ code: 'model-timeout', seconds }) })
}
