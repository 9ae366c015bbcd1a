import type { Range } from './document.ts'

/** Reads "1-3,7" or "200-" into sorted ranges free of overlaps. Undefined if any piece makes no sense. */
export function parseRanges(written: string): Range[] | undefined {
  const pieces = written
    .normalize('NFKC')
    .replace(/\s+/g, ' ')
    .replace(/ ?(?:[-‐‑‒–—−~:]|\.\.|\bto\b) ?/g, '-')
    .split(/[,;、 ]+/)
    .filter(Boolean)
  const ranges: Range[] = []
  for (const piece of pieces) {
    const [, from, dash, to] = /^(\d{1,15})(?:(-)(\d{1,15}|end)?)?$/i.exec(piece) ?? []
    const first = Number(from)
    const last = /^\d/.test(to ?? '') ? Number(to) : dash ? Infinity : first
    if (!(first >= 1 && last >= first)) return undefined
    ranges.push({ first, last })
  }
  return ranges.length > 0 ? mergeRanges(ranges) : undefined
}

/** As `parseRanges`, and "-200" alone is the last 200. */
export function parseLineRanges(written: string): Range[] | undefined {
  const count = Number(/^[-‐‑‒–—−] ?(\d{1,15})$/.exec(written.normalize('NFKC').trim())?.[1])
  return count > 0 ? [{ first: -count, last: Infinity }] : parseRanges(written)
}

export function mergeRanges(ranges: Range[]): Range[] {
  const merged: Range[] = []
  for (const { first, last } of ranges.toSorted((a, b) => a.first - b.first)) {
    const previous = merged.at(-1)
    if (previous && first <= previous.last + 1) previous.last = Math.max(previous.last, last)
    else merged.push({ first, last })
  }
  return merged
}

export const rangesOfNumbers = (numbers: number[]): Range[] =>
  mergeRanges(numbers.map((number) => ({ first: number, last: number })))

export function formatRange({ first, last }: Range): string {
  return first === last || first < 0 ? `${first}` : `${first}-${last === Infinity ? '' : last}`
}
