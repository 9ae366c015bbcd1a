import { formatRange, rangesOfNumbers } from '../../documents/ranges.ts'
import type { Where } from '../../tools/report.ts'
import type { Say } from '../words/say.ts'

const MAX_LISTED = 12

/** Without the source's name. */
export function sayPlace(where: Where, say: Say): string {
  const { unit, first, last, sheet, row, heading, origin, derived } = where
  const numbers = formatRange(where)
  if (derived) return say(`place.in.${derived}`, { lines: say(`place.line${first === last ? '' : 's'}`, { numbers }) })
  if (sheet && row) return say('place.row', { sheet, row: String(row) })
  if (sheet) return say('place.sheet', { sheet })
  if (heading) return say('place.heading', { heading })
  if (unit !== 'line') return say(`place.${unit}${first === last ? '' : 's'}`, { numbers })
  const isFilesOwn = origin && 'path' in origin && origin.line !== undefined
  return say(`place.${isFilesOwn ? 'line' : 'textLine'}${first === last ? '' : 's'}`, { numbers })
}

/** Material of our making is named by its place, in the reader's language. */
export const sourceAt = ({ source, derived }: Where): string | undefined => (derived ? undefined : source)

/** DSH would look for a folder named ~, and start a relative path from wherever the agent has moved since. */
export function pathToOpen(path: string, home?: string, directory?: string): string {
  if (/^~[\\/]/.test(path)) return home ? home + path.slice(1) : path
  if (!directory || /^(?:[\\/]|[a-z]:[\\/])/i.test(path)) return path
  return `${directory.replace(/[\\/]$/, '')}/${path.replace(/^\.[\\/]/, '')}`
}

export const sayPages = (pages: number[], say: Say): string =>
  say(pages.length > 1 ? 'place.pages' : 'place.page', { numbers: someOf(rangesOfNumbers(pages).map(formatRange)) })

export const someOf = (items: string[], hasMore = false): string =>
  [...items.slice(0, MAX_LISTED), ...(hasMore || items.length > MAX_LISTED ? ['…'] : [])].join(', ')
