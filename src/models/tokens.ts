const LOWER = 1
const UPPER = 2
const DIGIT = 3
const SPACE = 4
const NEWLINE = 5
const SYMBOL = 6
const OTHER_SCRIPT = 7

const ASCII_KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  const kind = [/[a-z]/, /[A-Z]/, /\d/, /[ \t]/, /[\r\n]/].findIndex((pattern) =>
    pattern.test(String.fromCharCode(code)),
  )
  return kind < 0 ? SYMBOL : kind + 1
})
const IS_VOWEL = Uint8Array.from({ length: 128 }, (_, code) => Number(/[aeiouy]/i.test(String.fromCharCode(code))))

/** Tokens for each UTF-16 unit below a code point, by the costliest of o200k, Qwen and DeepSeek. */
const SCRIPT_COSTS: [below: number, tokens: number][] = [
  [0x0370, 0.9], // accented Latin, which also breaks its word in two
  [0x0400, 0.9], // Greek
  [0x0530, 0.38], // Cyrillic
  [0x0590, 1], // Armenian
  [0x0700, 0.5], // Hebrew, Arabic
  [0x0900, 2],
  [0x0980, 1.1], // Devanagari
  [0x0e00, 1.4], // other Indic scripts
  [0x0e80, 0.58], // Thai
  [0x1e00, 1.8],
  [0x2000, 0.7], // Vietnamese
  [0x3040, 1], // punctuation and symbols
  [0x3100, 0.72], // kana
  [0x4e00, 2],
  [0xa000, 0.72], // Han
  [0xac00, 2],
  [0xd800, 0.85], // Hangul
  [0x10000, 1.1],
]
const BLOCK_COSTS = SCRIPT_COSTS.reduceRight(
  (costs, [below, tokens]) => costs.fill(tokens, 0, below >> 4),
  new Float32Array(0x1000),
)

/** A window would have to hold over two million tokens for a longer text to fit. */
const MAX_COUNTED_CHARS = 8 * 2 ** 20
const SAMPLES = { count: 2048, chars: 1024 }
/** Added to the samples' mean, so that the estimate errs on the high side. */
const STANDARD_ERRORS = 3
/** Its multiples never repeat a place, so the samples cannot keep step with records of one length. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2

/** A very long text is judged by samples from all of it. */
export function estimateTokens(text: string, start = 0, end = text.length): number {
  if (end - start <= MAX_COUNTED_CHARS) return countTokens(text, start, end)
  const stretch = (end - start) / SAMPLES.count
  let total = 0
  let squares = 0
  for (let index = 0; index < SAMPLES.count; index++) {
    const from = Math.min(Math.floor(start + (index + ((index * GOLDEN_RATIO) % 1)) * stretch), end - SAMPLES.chars)
    const tokens = countTokens(text, from, from + SAMPLES.chars)
    total += tokens
    squares += tokens ** 2
  }
  const mean = total / SAMPLES.count
  const standardError = Math.sqrt(Math.max(0, squares / SAMPLES.count - mean ** 2) / SAMPLES.count)
  return ((mean + STANDARD_ERRORS * standardError) * (end - start)) / SAMPLES.chars
}

/**
 * Counts as a byte-pair tokenizer roughly would: a token for each word, run of symbols and line end, one for each
 * digit, and more for letters that spell no word, as in hashes. The weights are fitted by the benchmark's samples.
 */
function countTokens(text: string, start: number, end: number): number {
  let tokens = 0
  let previous = NEWLINE
  let run = 0
  let consonants = 0
  for (let index = start; index < end; index++) {
    const code = text.charCodeAt(index)
    const kind = code < 128 ? (ASCII_KINDS[code] as number) : OTHER_SCRIPT
    run = kind === previous ? run + 1 : 1
    if (kind <= UPPER) {
      const opensWord = previous > UPPER || (kind === UPPER && previous === LOWER)
      consonants = IS_VOWEL[code] ? 0 : opensWord ? 1 : consonants + 1
      if (opensWord) tokens += previous === SYMBOL ? 0.65 : previous === DIGIT || previous === LOWER ? 1.2 : 1
      else tokens += consonants > 3 ? 0.55 : kind === UPPER ? 0.3 : run > 12 ? 0.4 : run > 5 ? 0.16 : 0.02
    } else if (kind === DIGIT) tokens += previous === SPACE ? 1.8 : previous === DIGIT ? 0.85 : 1
    else if (kind === SYMBOL) tokens += run === 1 ? 1 : code === text.charCodeAt(index - 1) ? 0.12 : 0.3
    else if (kind === SPACE) tokens += run === 2 ? 0.9 : run > 2 ? 0.03 : 0
    else if (kind === NEWLINE) tokens += run > 1 ? 0.1 : previous === SYMBOL ? 0.2 : 1
    else tokens += BLOCK_COSTS[code >> 4] as number
    previous = kind
  }
  return tokens
}

/** A floor far under any tokenizer's count: half a token a word, and a fifth of one for each CJK character. */
export function fewestPlausibleTokens(text: string): number {
  let tokens = 0
  let inWord = false
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index)
    const isWordPart = code < 128 ? (ASCII_KINDS[code] as number) <= DIGIT : code >= 0xc0 && code < 0x2000
    if (isWordPart && !inWord) tokens += 0.5
    else if (code >= 0x3040 && code < 0xd800) tokens += 0.2
    inWord = isWordPart
  }
  return Math.floor(tokens)
}
