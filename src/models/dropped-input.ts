import { characterBoundary } from '../common/text.ts'
import type { Knowledge } from './known-windows.ts'
import type { Prompt } from './models.ts'
import { sizeOf } from './size.ts'
import { fewestPlausibleTokens } from './tokens.ts'

export interface Dropped {
  reportedTokens: number
  /** As the server would have counted it, as nearly as we know. */
  sentTokens: number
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

/** Under any window, even where a server cuts to half of it. */
const SAFE_TOKENS = 900
/** Tokenizers rarely count under this share of our estimate. */
const USUAL_SHARE = 0.8
/** How nearly a sample predicts the count of the whole, and a share that no sample's error explains. */
const PREDICTED_SHARE = { whole: 0.97, cut: 0.75 }
const SAMPLE = { tokens: 800, slices: 20 }
const TEMPLATE_TOKENS = 20
/** A server keeps or frees a few tokens around its limit. */
const CEILING_SLACK = 6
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
  const dropped = { reportedTokens, sentTokens: Math.round(Math.max(predicted ?? estimated, reportedTokens + 1)) }
  if (isAtCeiling || isImplausible || share < PREDICTED_SHARE.whole || !predicted) {
    const longer = await count({ ...prompt, text: prompt.text + PADDING })
    // A count that falls is of the tokens that were not in the server's cache.
    const isCut =
      longer === undefined
        ? isAtCeiling || isImplausible || share < PREDICTED_SHARE.cut
        : Math.abs(longer - reportedTokens) <= CEILING_SLACK ||
          (longer > reportedTokens && reportedTokens >= SAFE_TOKENS && share < PREDICTED_SHARE.cut)
    if (isCut) return dropped
    if (longer !== undefined && longer < reportedTokens) return undefined
  }
  if (!isImplausible && estimated > (knowledge.whole?.estimated ?? 0))
    knowledge.whole = { estimated, counted: reportedTokens }
  return undefined
}

/** People choose round windows. */
function looksLikeCeiling(tokens: number, { window = Number.NaN }: Knowledge): boolean {
  const isNear = (limit: number): boolean => Math.abs(tokens - limit) <= CEILING_SLACK
  return isNear(window) || isNear(Math.round(tokens / 1024) * 1024) || tokens % 500 === 0 || tokens % 256 === 0
}

function isUnproven({ prompt, reportedTokens, knowledge: { whole, window }, isGuess }: Doubt): boolean {
  const estimated = prompt.size.tokens
  if (window !== undefined && reportedTokens < window) return false
  if (
    whole &&
    reportedTokens < whole.counted &&
    reportedTokens / estimated >= (PREDICTED_SHARE.whole * whole.counted) / whole.estimated
  )
    return false
  return isGuess || reportedTokens < estimated * USUAL_SHARE
}

async function predictCount({ prompt: { text, size }, count }: Doubt): Promise<number | undefined> {
  const stride = Math.floor(text.length / SAMPLE.slices)
  const chars = Math.ceil(stride * Math.min(1 / 2, SAMPLE.tokens / size.tokens))
  const slices = Array.from({ length: SAMPLE.slices }, (_, index) =>
    text.slice(characterBoundary(text, index * stride), characterBoundary(text, index * stride + chars)),
  )
  const sample = `${slices.join(' ')}\n\n${PROBE_REQUEST}`
  const sampleSize = sizeOf(sample)
  const counted = await count({ system: '', text: sample, size: sampleSize })
  return counted && counted > 2 * TEMPLATE_TOKENS
    ? ((counted - TEMPLATE_TOKENS) * size.tokens) / sampleSize.tokens
    : undefined
}
