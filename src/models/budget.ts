import type { Settings } from '../settings/fields.ts'
import { type Helper, ModelFailure } from './models.ts'
import { loadOf, type Size } from './size.ts'

const MIN_OUTPUT_TOKENS = 1000
const UNDESCRIBED_WINDOW_TOKENS = 32_768
/** The host silently lowers the output budget to window − characters / 4 − 4096, down to a single token. */
const HOST_RESERVE_TOKENS = 4096
const HOST_CHARS_PER_TOKEN = 4
/** Chat templates add a few tokens around each message. */
const TEMPLATE_TOKENS = 32
/** Prose and code hold more characters than this in an estimated token, so the limit that we state is a safe one. */
const STATED_CHARS_PER_TOKEN = 3

/** What DSH 0.1 and 0.2 report for a model that nobody described to them. */
const GUESSED_WINDOWS = [262_144, 1_000_000]

export const windowOf = ({ setting, facts, learntWindow = Infinity }: Helper): number =>
  Math.min(learntWindow, setting.contextWindow ?? facts.contextWindow ?? UNDESCRIBED_WINDOW_TOKENS)

/** Of the host's figure. DeepSeek's own models really have a million tokens. */
export const isWindowGuessed = ({ setting, facts: { contextWindow } }: Helper): boolean =>
  !contextWindow || (GUESSED_WINDOWS.includes(contextWindow) && !setting.provider.startsWith('deepseek'))

/** The host reckons with its own figure, which matters where it is the larger, as its guesses are. */
const hostWindowOf = (helper: Helper): number =>
  Math.max(windowOf({ ...helper, learntWindow: undefined }), helper.facts.contextWindow ?? 0)

/** The most material that one request can hold beside `instructions`. */
export function roomFor(helper: Helper, settings: Settings, instructions: Size): Size {
  const window = windowOf(helper)
  const kept = MIN_OUTPUT_TOKENS + TEMPLATE_TOKENS
  const tokens = Math.min((window * settings.contextFillPercent) / 100, window - kept - instructions.tokens)
  const chars = (hostWindowOf(helper) - HOST_RESERVE_TOKENS - kept) * HOST_CHARS_PER_TOKEN - instructions.chars
  return { chars: Math.max(0, Math.floor(chars)), tokens: Math.max(0, Math.floor(tokens)) }
}

/** The refusal states the limit in characters of this very text, which for figures is far fewer than for prose. */
export function requireRoom(size: Size, room: Size, helper: Helper): void {
  const load = loadOf(size, room)
  if (load <= 1) return
  const learntWindow = helper.learntWindow === windowOf(helper) ? helper.learntWindow : undefined
  throw new ModelFailure({
    code: 'too-small',
    limitChars: Math.floor(size.chars / load),
    limitTokens: Math.floor(room.tokens),
    learntWindow,
  })
}

export function outputBudget(helper: Helper, settings: Settings, prompt: Size): number {
  const left = windowOf(helper) - prompt.tokens
  const leftByHost = hostWindowOf(helper) - HOST_RESERVE_TOKENS - prompt.chars / HOST_CHARS_PER_TOKEN
  const room = Math.max(MIN_OUTPUT_TOKENS, Math.floor(Math.min(left, leftByHost) - TEMPLATE_TOKENS))
  return Math.min(settings.outputTokens, helper.facts.defaultMaxTokens ?? Infinity, room)
}

/** A round figure for people and agents, who know a text's characters and not its tokens. */
export function statedLimitChars(room: Size): number {
  const chars = Math.min(room.chars, room.tokens * STATED_CHARS_PER_TOKEN)
  const step = chars >= 10_000 ? 1000 : 100
  return Math.floor(chars / step) * step
}
