import { inScope } from '../common/scope.ts'
import type { ModelTokens } from '../savings/savings.ts'
import { type ModelSetting, parallelOf, type Settings } from '../settings/fields.ts'
import { budgetAfterRefusal, isWindowGuessed, outputBudget } from './budget.ts'
import { type Dropped, findDroppedInput } from './dropped-input.ts'
import type { KnownWindows } from './known-windows.ts'
import {
  type CutShort,
  type Helper,
  ModelFailure,
  type ModelReply,
  type Models,
  modelProblemOf,
  type Prompt,
  type Usage,
} from './models.ts'
import { withoutReasoning } from './reasoning.ts'
import { type PauseAfter, Turns } from './turns.ts'

export interface Answer {
  text: string
  cutShort?: CutShort
  /** Set when the server read only some of the prompt. */
  dropped?: Dropped
}

/** Only a probe's count matters, but some providers refuse a smaller budget. */
const PROBE_OUTPUT_TOKENS = 16

/** Where every request to a helper model waits its turn: each provider has a queue of its own. */
export class ProviderQueues {
  readonly windows: KnownWindows
  readonly #models: Models
  readonly #onUsage: (tokens: ModelTokens) => void
  readonly #queues = new Map<string, Turns>()

  constructor(models: Models, windows: KnownWindows, onUsage: (tokens: ModelTokens) => void) {
    this.#models = models
    this.windows = windows
    this.#onUsage = onUsage
  }

  async helperFor(setting: ModelSetting, settings: Settings, signal: AbortSignal): Promise<Helper> {
    const facts = await withinTimeLimit(settings, signal, (scoped) => this.#models.factsOf(setting, scoped))
    return this.windows.informed({ setting, facts })
  }

  async ask(
    helper: Helper,
    prompt: Prompt,
    settings: Settings,
    signal: AbortSignal,
    onTurn?: () => void,
    pauseAfter?: PauseAfter,
  ): Promise<Answer> {
    const {
      text: written,
      cutShort,
      hasThought,
      dropped,
    } = await this.#inTurn(
      helper,
      signal,
      onTurn,
      () =>
        // A call that was ahead in the queue may have learnt a limit.
        this.#complete(
          helper,
          prompt,
          outputBudget(this.windows.informed(helper), settings, prompt.size),
          settings,
          signal,
        ),
      pauseAfter,
    )
    const text = withoutReasoning(written, prompt.text)
    if (text === '' && !dropped)
      throw new ModelFailure({ code: 'empty-answer', cutShort, hasThought: hasThought || written.trim() !== '' })
    return { text, cutShort, dropped }
  }

  /** Sends a prompt only to see how much of it the server takes. */
  weigh(
    helper: Helper,
    prompt: Prompt,
    settings: Settings,
    signal: AbortSignal,
    onTurn?: () => void,
  ): Promise<ModelReply & Pick<Answer, 'dropped'>> {
    return this.#inTurn(helper, signal, onTurn, () =>
      this.#complete(helper, prompt, PROBE_OUTPUT_TOKENS, settings, signal),
    )
  }

  /** Any probes belong to the same turn, so that they find the prompt in the server's cache. */
  async #complete(
    helper: Helper,
    prompt: Prompt,
    maxTokens: number,
    settings: Settings,
    signal: AbortSignal,
  ): Promise<ModelReply & Pick<Answer, 'dropped'>> {
    const { setting } = helper
    const spend = ({ inputTokens, outputTokens }: Usage): void =>
      this.#onUsage({ provider: setting.provider, model: setting.model, inputTokens, outputTokens })
    const send = async (sent: Prompt, budget: number): Promise<ModelReply> => {
      const reply = await withinTimeLimit(settings, signal, (scoped) =>
        this.#models.complete(setting, sent, budget, scoped, spend),
      )
      spend(reply)
      return reply
    }
    const sendWithin = async (budget: number, isGuessed: boolean): Promise<ModelReply> => {
      try {
        const reply = await send(prompt, budget)
        // A server that names no limit shows one only by taking a budget.
        if (isGuessed) this.windows.learn(setting, { output: budget })
        return reply
      } catch (error) {
        const problem = modelProblemOf(error)
        this.windows.learnFrom(setting, problem, prompt.size.tokens)
        const smaller = budgetAfterRefusal(problem, budget, this.windows.informed(helper), settings, prompt.size)
        if (smaller === undefined) throw error
        return sendWithin(smaller, problem.code === 'model-error' && !problem.overBudget?.allowed)
      }
    }
    const reply = await sendWithin(maxTokens, false)
    const dropped = await findDroppedInput({
      prompt,
      reportedTokens: reply.inputTokens,
      knowledge: this.windows.of(setting),
      isGuess: isWindowGuessed(helper),
      count: (probe) =>
        send(probe, PROBE_OUTPUT_TOKENS).then(
          ({ inputTokens }) => inputTokens || undefined,
          // A server that refuses a longer prompt does not cut one.
          (error) => (modelProblemOf(error).code === 'too-long' ? 0 : undefined),
        ),
    })
    if (dropped) this.windows.learn(setting, { window: dropped.window })
    return { ...reply, dropped }
  }

  #inTurn<Result>(
    { setting }: Helper,
    signal: AbortSignal,
    onTurn: (() => void) | undefined,
    work: () => Promise<Result>,
    pauseAfter?: PauseAfter,
  ): Promise<Result> {
    const queue = this.#queues.get(setting.provider) ?? new Turns()
    this.#queues.set(setting.provider, queue)
    const takeTurn = (): Promise<Result> => {
      onTurn?.()
      return work()
    }
    return queue.run(parallelOf(setting), signal, takeTurn, pauseAfter)
  }
}

function withinTimeLimit<Result>(
  { callTimeoutSeconds: seconds }: Settings,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  return inScope([signal], work, { ms: seconds * 1000, failure: new ModelFailure({ code: 'model-timeout', seconds }) })
}
