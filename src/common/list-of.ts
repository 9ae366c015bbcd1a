/** A list as models really send one: an array, a lone item, or an array written out as text. */
export function listOf(value: unknown): unknown[] {
  if (typeof value !== 'string' || !/^\s*\[[\s\S]*\]\s*$/.test(value)) return [value].flat()
  try {
    return JSON.parse(value) as unknown[]
  } catch {
    // Python's way to write a list, or else a name that happens to stand in brackets.
    return /^\s*\[\s*'/.test(value) ? [...value.matchAll(/'([^']*)'/g)].map((match) => match[1]) : [value]
  }
}
