import type { Settings } from '../settings/fields.ts'
import { type Helper, ModelFailure, type ModelProblem } from './models.ts'
import { loadOf, type Size } from './size.ts'

const MIN_OUTPUT_TOKENS = 1000
const UNDESCRIBED_WINDOW_TOKENS = 32_768
/** The host silently lowers the output budget to window − characters / N − 4096, down to a single token. */
const HOST_RESERVE_TOKENS = 4096
/** N is 4 on DSH 0.1 and 3.5 on 0.2. A request that suits the stricter suits both. */
const HOST_CHARS_PER_TOKEN = 3.5
/** Chat templates add a few tokens around each message. */
const TEMPLATE_TOKENS = 32
/** Prose and code hold more characters than this in an estimated token, so the limit that we state is a safe one. */
const STATED_CHARS_PER_TOKEN = 3

/** A server that has refused a request counts exactly, and its count can be this far above what we expect. */
const ESTIMATE_MARGIN = 1.15
/** A budget is charged to the minute even if it goes unused, so a larger share would make the next request wait. */
const MAX_OUTPUT_SHARE_OF_MINUTE = 0.5

/** What DSH 0.1 and 0.2 report for a model that nobody described to them. */
const GUESSED_WINDOWS = [262_144, 1_000_000]

export const windowOf = ({ setting, facts, learnt }: Helper): number =>
  Math.min(learnt?.window ?? Infinity, setting.contextWindow ?? facts.contextWindow ?? UNDESCRIBED_WINDOW_TOKENS)

/** The most tokens in one request and its answer together. */
export const capacityOf = (helper: Helper): number => Math.min(windowOf(helper), helper.learnt?.minute ?? Infinity)

/** True if the host gave its default window rather than the model's real one. DeepSeek's million is real. */
export const isWindowGuessed = ({ setting, facts: { contextWindow } }: Helper): boolean =>
  !contextWindow || (GUESSED_WINDOWS.includes(contextWindow) && !setting.provider.startsWith('deepseek'))

/** The host reckons with its own figure, which matters where it is the larger, as its guesses are. */
const hostWindowOf = (helper: Helper): number =>
  Math.max(windowOf({ ...helper, learnt: undefined }), helper.facts.contextWindow ?? 0)

/** The most material that one request can hold beside `instructions`. */
export function roomFor(helper: Helper, settings: Settings, instructions: Size): Size {
  const capacity = capacityOf(helper)
  const kept = MIN_OUTPUT_TOKENS + TEMPLATE_TOKENS
  const tokens = Math.min((capacity * settings.contextFillPercent) / 100, capacity - kept - instructions.tokens)
  const chars = (hostWindowOf(helper) - HOST_RESERVE_TOKENS - kept) * HOST_CHARS_PER_TOKEN - instructions.chars
  return { chars: Math.max(0, Math.floor(chars)), tokens: Math.max(0, Math.floor(tokens)) }
}

/**
 * `size` is what would be sent, with its names and marks. The refusal states the limit as the share of `material` that
 * fits, so that it can be set beside the size that the caller is told.
 */
export function requireRoom(size: Size, room: Size, helper: Helper, material: Size): void {
  const load = loadOf(size, room)
  if (load <= 1) return
  const shareOf = (whole: number): number => Math.max(0, Math.floor(Math.min(whole / load, whole - 1)))
  const ifBinding = (limit?: number): number | undefined => (limit === capacityOf(helper) ? limit : undefined)
  throw new ModelFailure({
    code: 'too-small',
    limitChars: shareOf(material.chars),
    limitTokens: shareOf(material.tokens),
    learntWindow: ifBinding(helper.learnt?.window),
    minuteTokens: ifBinding(helper.learnt?.minute),
  })
}

export function outputBudget(helper: Helper, settings: Settings, prompt: Size): number {
  const { window, output = Infinity, minute, countRatio = 1 } = helper.learnt ?? {}
  const left = capacityOf(helper) - prompt.tokens * (window || minute ? Math.max(1, countRatio) * ESTIMATE_MARGIN : 1)
  const leftByHost = hostWindowOf(helper) - HOST_RESERVE_TOKENS - prompt.chars / HOST_CHARS_PER_TOKEN
  const shareOfMinute = (minute ?? Infinity) * MAX_OUTPUT_SHARE_OF_MINUTE
  const room = Math.max(MIN_OUTPUT_TOKENS, Math.floor(Math.min(left, leftByHost, shareOfMinute) - TEMPLATE_TOKENS))
  return Math.min(settings.outputTokens, helper.facts.defaultMaxTokens ?? Infinity, output, room)
}

/**
 * The output budget with which to send a refused request again, or undefined if none would help. `helper` has already
 * learnt from the refusal. Where that taught nothing new the budget is halved, so the tries are few.
 */
export function budgetAfterRefusal(
  problem: ModelProblem,
  refused: number,
  helper: Helper,
  settings: Settings,
  prompt: Size,
): number | undefined {
  const planned = outputBudget(helper, settings, prompt)
  let budget = planned < refused ? planned : Math.max(MIN_OUTPUT_TOKENS, Math.floor(refused / 2))
  if (problem.code === 'too-long' && problem.countsOutput) {
    const limit = problem.minuteTokens ?? problem.window ?? 0
    const left = limit - (problem.promptTokens ?? prompt.tokens) - TEMPLATE_TOKENS
    if (left < MIN_OUTPUT_TOKENS || prompt.tokens > (limit * settings.contextFillPercent) / 100) return undefined
    budget = Math.min(budget, Math.floor(left))
  } else if (problem.code !== 'model-error' || !problem.overBudget) return undefined
  return budget < refused ? budget : undefined
}

/** A round figure for people and agents, who know a text's characters and not its tokens. */
export function statedLimitChars(room: Size): number {
  const chars = Math.min(room.chars, room.tokens * STATED_CHARS_PER_TOKEN)
  const step = chars >= 10_000 ? 1000 : 100
  return Math.floor(chars / step) * step
}
