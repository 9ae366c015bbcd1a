/** A real answer may repeat a row or a refrain, but not this often and this long with nothing between. */
const MIN_REPEATS = 4
const MIN_LOOP_CHARS = 2000
const MAX_PERIOD_CHARS = 4000
const PROBE_CHARS = MIN_LOOP_CHARS / 2

/** Where a text that ends by saying one thing over and over has said it once. Undefined for any other text. */
export function loopStart(text: string): number | undefined {
  if (text.length < MIN_LOOP_CHARS) return undefined
  const recent = text.slice(-(PROBE_CHARS + MAX_PERIOD_CHARS))
  const earlier = recent.lastIndexOf(recent.slice(-PROBE_CHARS), recent.length - PROBE_CHARS - 1)
  if (earlier < 0) return undefined
  const period = recent.length - PROBE_CHARS - earlier
  let start = text.length - period
  while (start > 0 && text[start - 1] === text[start - 1 + period]) start--
  return text.length - start >= Math.max(MIN_LOOP_CHARS, MIN_REPEATS * period) ? start + period : undefined
}
