import { formatCount, oneLine } from '../../common/text.ts'
import type { Pages } from '../../documents/document.ts'
import { formatRange, mergeRanges } from '../../documents/ranges.ts'

export type ErrorKind =
  | 'REQUEST PROBLEM'
  | 'SOURCE PROBLEM'
  | 'TOO BIG'
  | 'MODEL UNAVAILABLE'
  | 'NO ANSWER'
  | 'TIMED OUT'
  | 'CANCELLED'
  | 'ACCESS DENIED'

/** Neither `what` nor `next` ends with a full stop. */
export interface Explanation {
  kind: ErrorKind
  what: string
  next: string
}

/** An error in the form that the agent sees. */
export class SqueezeError extends Error {
  constructor({ kind, what, next }: Explanation) {
    super(`squeeze ${kind}: ${what}. ${next}.`)
  }
}

export const SETTINGS_PAGE = "squeeze's settings"

export const quoted = (text: string, maxChars = 80): string => `"${oneLine(text, maxChars)}"`

export const named = (label: string): string => oneLine(label, 300)

export const mebibytes = (bytes: number): string => `${formatCount(Math.ceil(bytes / 2 ** 20))} MiB`

export function listed(items: string[], conjunction: 'and' | 'or'): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}` : (items[0] ?? '')
}

export function firstFew(items: string[], limit: number, separator = ', '): string {
  return (
    items.slice(0, limit).join(separator) +
    (items.length > limit ? ` and ${formatCount(items.length - limit)} more` : '')
  )
}

function pageList(pages: number[]): string {
  const ranges = mergeRanges(pages.map((page) => ({ first: page, last: page })))
  return `${pages.length > 1 ? 'pages' : 'page'} ${firstFew(ranges.map(formatRange), 12)}`
}

/** What a PDF holds that its text does not. */
export function unseenPages({ scanned = [], damaged = [] }: Partial<Pages> = {}): string[] {
  return [
    ...(scanned.length > 0 ? [`${pageList(scanned)} (scanned, no text without OCR)`] : []),
    ...(damaged.length > 0 ? [`all or part of ${pageList(damaged)} (damaged)`] : []),
  ]
}

/** The last step of each path or address, unless two would then look alike. */
export function shortLabels(labels: string[]): string[] {
  const short = labels.map((label) => (/^https?:/.test(label) ? label : label.replace(/^.*[\\/]/, '')))
  return (new Set(short).size === labels.length ? short : labels).map((label) => oneLine(label, 120))
}
