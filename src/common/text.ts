export const formatCount = (count: number): string => String(Math.round(count)).replace(/\B(?=(?:\d{3}){1,6}$)/g, ',')

export const countOf = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`

/** Never rounded up to the whole. `below` stands before the least share that is shown. */
export function describeShare(share: number, below: string): string {
  if (share < 0.001) return `${below}0.1%`
  return `${share < 0.1 ? (share * 100).toFixed(1) : Math.floor(share * 100)}%`
}

export const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0)

/** `offset`, or the one before it where a cut at `offset` would fall between the halves of a character. */
export function characterBoundary(text: string, offset: number): number {
  return offset > 0 && (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset - 1 : offset
}

export function clip(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, characterBoundary(text, maxChars - 1))}…`
}

/** Outside text, made fit to stand inside a line of ours. */
export function oneLine(text: string, maxChars = 200): string {
  const flat = text.slice(0, maxChars * 8).replace(/[\s\p{Cc}]+/gu, ' ')
  return clip(flat.trim(), maxChars).toWellFormed()
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/))
