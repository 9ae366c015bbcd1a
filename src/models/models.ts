import { Failure } from '../common/failure.ts'
import type { ModelSetting } from '../settings/fields.ts'
import type { Size } from './size.ts'

export interface ModelFacts {
  name: string
  contextWindow?: number
  defaultMaxTokens?: number
}

/** What a model's server has shown that it allows. Limits are in tokens. */
export interface Limits {
  window?: number
  /** The largest output budget. */
  output?: number
  /** What the account may use in a minute. No request can be larger, its output budget included. */
  minute?: number
  /** Its count of a prompt that it refused, over our estimate of that prompt. */
  countRatio?: number
}

export interface Helper {
  setting: ModelSetting
  facts: ModelFacts
  learnt?: Limits
}

export interface Prompt {
  system: string
  text: string
  size: Size
}

/** Why a reply ended before the model had finished. */
export type CutShort = 'budget' | 'loop'

export interface Usage {
  /** Cached ones included. Zero when the provider does not say. */
  inputTokens: number
  outputTokens: number
}

export interface ModelReply extends Usage {
  text: string
  cutShort?: CutShort
  /** Whether it sent reasoning apart from the text. */
  hasThought?: boolean
}

/** Both methods reject with a `ModelFailure`. */
export interface Models {
  factsOf(setting: ModelSetting, signal: AbortSignal): Promise<ModelFacts>
  /** `onWasted` is told the tokens of a request that fails, where the provider counted any. */
  complete(
    setting: ModelSetting,
    prompt: Prompt,
    maxTokens: number,
    signal: AbortSignal,
    onWasted: (usage: Usage) => void,
  ): Promise<ModelReply>
}

export type Outage =
  'transient' | 'rate-limit' | 'login' | 'credit' | 'region' | 'forbidden' | 'gone' | 'not-served' | 'thinking-level'

export type ModelProblem =
  | {
      code: 'unavailable'
      outage: Outage
      hostCode: string
      detail: string
      status?: number
      retryAfterMs?: number
      /** The server's words say that this limit lifts within about a minute. */
      liftsSoon?: boolean
    }
  /** Both limits are the share of the material that fits, so each is under the material's own size. */
  | { code: 'too-small'; limitChars: number; limitTokens: number; learntWindow?: number; minuteTokens?: number }
  /** The server's own word, with the sizes that it gave. */
  | {
      code: 'too-long'
      detail: string
      window?: number
      minuteTokens?: number
      promptTokens?: number
      /** The output budget counted towards the limit, so a smaller one may pass. */
      countsOutput?: boolean
    }
  /** A content filter refused the material or the answer. */
  | { code: 'filtered'; detail: string }
  | { code: 'model-timeout'; seconds?: number }
  | { code: 'empty-answer'; cutShort?: CutShort; hasThought?: boolean }
  | { code: 'too-many-requests'; limit: number }
  | {
      code: 'model-error'
      hostCode: string
      detail: string
      status?: number
      /** Set where the output budget was refused, with the largest allowed if the server named it. */
      overBudget?: { allowed?: number }
    }

export class ModelFailure extends Failure<ModelProblem> {}

export interface Attempt {
  nickname: string
  problem: ModelProblem
}

export const isAboutSize = ({ code }: ModelProblem): boolean => code === 'too-small' || code === 'too-long'

export const allowsFallback = (problem: ModelProblem): boolean => problem.code === 'unavailable' || isAboutSize(problem)

/** Lets anything else through, a cancellation above all. */
export function modelProblemOf(error: unknown): ModelProblem {
  if (error instanceof ModelFailure) return error.problem
  throw error
}

export interface ReadingProblem {
  code: 'no-model-answered'
  /** In the order tried. Never empty. */
  attempts: Attempt[]
  /** How many parts the material would take, where it was too big and `split` was not asked for. */
  partsNeeded?: number
  /** What was last offered, where that is less than the call's material. */
  offered?: { chars: number; tokens: number }
}

export class ReadingFailure extends Failure<ReadingProblem> {}
