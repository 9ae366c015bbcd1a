import { characterBoundary } from '../common/text.ts'
import type { Knowledge } from './known-windows.ts'
import type { Prompt } from './models.ts'
import { sizeOf } from './size.ts'
import { fewestPlausibleTokens } from './tokens.ts'

export interface Dropped {
  reportedTokens: number
  /** As the server would have counted it, as nearly as we know. */
  sentTokens: number
  /** The longest prompt that the server takes whole, which can be more than it keeps of a longer one. */
  window: number
}

interface Doubt {
  prompt: Prompt
  reportedTokens: number
  knowledge: Knowledge
  /** Whether the assumed window is only the host's default for a model that it does not know. */
  isGuess: boolean
  /** The server's count of a prompt's tokens, or undefined if it gives none. */
  count(prompt: Prompt): Promise<number | undefined>
}

/** No server cuts a prompt this short, so a count below it needs no check. */
const SAFE_TOKENS = 900
/** Tokenizers rarely count under this share of our estimate. */
const USUAL_SHARE = 0.8
/** How nearly a sample predicts the count of the whole, and a share that no sample's error explains. */
const PREDICTED_SHARE = { whole: 0.97, cut: 0.75 }
const SAMPLE = { tokens: 800, slices: 20 }
const TEMPLATE_TOKENS = 20
/** A server keeps or frees a few tokens around its limit. */
const CEILING_SLACK = 6
/** Current Ollama cuts a prompt that is over its window to half the window and this many tokens. */
const KEPT_BEYOND_HALF = 2
/**
 * In multiples of what a server kept. One that keeps half its window cuts nothing under 2, which is `possibleFrom` with
 * room for our error. It takes a prompt of `probe` whole, and a server that keeps its whole window does not.
 */
const HALVING = { possibleFrom: 1.6, probe: 1.4 }
export const PROBE_REQUEST = 'This is a size check. Reply with the word OK.'
const PADDING = `\n\n${PROBE_REQUEST} Ignore these words: one two three four five six seven eight nine ten, red green blue, north south east west.`

/**
 * Whether the server read only some of a prompt. Our estimate only raises the doubt. A small sample settles most of it,
 * by showing how this server counts this text. What settles the rest is a count that does not grow with the prompt.
 */
export async function findDroppedInput(doubt: Doubt): Promise<Dropped | undefined> {
  const { prompt, reportedTokens, knowledge, count } = doubt
  const estimated = prompt.size.tokens
  const isAtCeiling = looksLikeCeiling(reportedTokens, knowledge)
  const isImplausible = reportedTokens < estimated / 2 && reportedTokens < fewestPlausibleTokens(prompt.text)
  if (reportedTokens === 0 || !(isImplausible || (reportedTokens >= SAFE_TOKENS && (isAtCeiling || isUnproven(doubt)))))
    return undefined

  const predicted = await predictCount(doubt)
  const share = predicted ? reportedTokens / predicted : 1
  if (isAtCeiling || isImplausible || share < PREDICTED_SHARE.whole || !predicted) {
    const longer = await count({ ...prompt, text: prompt.text + PADDING })
    // A count that falls is of the tokens that were not in the server's cache.
    const isCut =
      longer === undefined
        ? isAtCeiling || isImplausible || share < PREDICTED_SHARE.cut
        : Math.abs(longer - reportedTokens) <= CEILING_SLACK ||
          (longer > reportedTokens && reportedTokens >= SAFE_TOKENS && share < PREDICTED_SHARE.cut)
    if (isCut) {
      const sent = predicted ?? estimated
      const window = await windowBehindCut(doubt, sent)
      knowledge.cutTo = reportedTokens
      return { reportedTokens, sentTokens: Math.round(Math.max(sent, window + 1)), window }
    }
    if (longer !== undefined && longer < reportedTokens) return undefined
  }
  if (!isImplausible && estimated > (knowledge.whole?.estimated ?? 0))
    knowledge.whole = { estimated, counted: reportedTokens }
  return undefined
}

/** What a server keeps of a prompt is its window, unless it takes a longer prompt whole. */
async function windowBehindCut(
  { prompt, reportedTokens: kept, knowledge, count }: Doubt,
  sent: number,
): Promise<number> {
  if (knowledge.cutTo === kept && knowledge.window && !knowledge.mayBeHalf) return knowledge.window
  knowledge.mayBeHalf = false
  if (kept < SAFE_TOKENS || sent < kept * HALVING.possibleFrom) return kept
  const taken = await count(sampleOf(prompt.text, (kept * HALVING.probe) / sent))
  knowledge.mayBeHalf = taken === undefined
  return taken && taken > kept + CEILING_SLACK ? Math.max(taken, 2 * (kept - KEPT_BEYOND_HALF)) : kept
}

/** People choose round windows. */
function looksLikeCeiling(tokens: number, { window = Number.NaN, cutTo = Number.NaN }: Knowledge): boolean {
  const isNear = (limit: number): boolean => Math.abs(tokens - limit) <= CEILING_SLACK
  return (
    isNear(window) ||
    isNear(cutTo) ||
    isNear(Math.round(tokens / 1024) * 1024) ||
    tokens % 500 === 0 ||
    tokens % 256 === 0
  )
}

function isUnproven({ prompt, reportedTokens, knowledge: { whole, window }, isGuess }: Doubt): boolean {
  const estimated = prompt.size.tokens
  if (window !== undefined && reportedTokens < window && estimated < window) return false
  if (
    whole &&
    reportedTokens < whole.counted &&
    reportedTokens / estimated >= (PREDICTED_SHARE.whole * whole.counted) / whole.estimated
  )
    return false
  return isGuess || reportedTokens < estimated * USUAL_SHARE
}

async function predictCount({ prompt: { text, size }, count }: Doubt): Promise<number | undefined> {
  const sample = sampleOf(text, Math.min(1 / 2, SAMPLE.tokens / size.tokens))
  const counted = await count(sample)
  return counted && counted > 2 * TEMPLATE_TOKENS
    ? ((counted - TEMPLATE_TOKENS) * size.tokens) / sample.size.tokens
    : undefined
}

/** A probe that holds `share` of the text, taken evenly from all of it. */
function sampleOf(text: string, share: number): Prompt {
  const stride = Math.floor(text.length / SAMPLE.slices)
  const chars = Math.ceil(stride * share)
  const slices = Array.from({ length: SAMPLE.slices }, (_, index) =>
    text.slice(characterBoundary(text, index * stride), characterBoundary(text, index * stride + chars)),
  )
  const sample = `${slices.join(' ')}\n\n${PROBE_REQUEST}`
  return { system: '', text: sample, size: sizeOf(sample) }
}
