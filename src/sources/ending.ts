import { parseLineRanges, parseRanges } from '../documents/ranges.ts'
import type { Selection } from '../documents/source.ts'

/** Parts "a.pdf#pages=3" into "a.pdf" and "#pages=3". Any other "#" belongs to the name. */
export function splitEnding(written: string): { bare: string; ending?: string } {
  const start = written.lastIndexOf('#')
  const ending = written.slice(start)
  const isEnding = start > 0 && /^#(?:pages|lines)=[^/\\]*$/i.test(ending)
  return isEnding ? { bare: written.slice(0, start), ending } : { bare: written }
}

/** Undefined if any piece makes no sense, or says what another has said. */
export function parseEnding(ending: string): Selection | undefined {
  const selection: Selection = {}
  for (const piece of ending.slice(1).toLowerCase().split('&')) {
    const [key, written = '', ...more] = piece.split('=')
    if ((key !== 'pages' && key !== 'lines') || selection[key] || more.length > 0) return undefined
    selection[key] = key === 'pages' ? parseRanges(written) : parseLineRanges(written)
    if (!selection[key]) return undefined
  }
  return selection
}
