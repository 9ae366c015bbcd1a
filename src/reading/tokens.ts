export function estimateTokens(text: string, start = 0, end = text.length): number {
  let tokens = 0
  for (let index = start; index < end; index++) {
    const code = text.charCodeAt(index)
    if (code > 127) tokens += 0.7
    else if (code >= 48 && code <= 57) tokens += 1
    else if (code >= 97 || code === 32) tokens += 0.22
    else tokens += 0.6
  }
  return tokens
}

/** A floor under any real tokenizer's count. */
export function fewestPlausibleTokens(text: string): number {
  return Math.floor((text.match(/\p{L}+/gu)?.length ?? 0) / 2)
}
