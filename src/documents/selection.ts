import { literalPattern } from '../common/literal-pattern.ts'
import { characterBoundary } from '../common/text.ts'
import type { Range, Span } from './document.ts'
import { DocumentFailure } from './problems.ts'
import { addSpan, type DocumentView } from './view.ts'

export interface Filter {
  lines?: Range[]
  find?: string
}

/** Minified code and JSON have lines of megabytes, of which only the stretch around a match is wanted. */
const MAX_SURROUNDING_CHARS = 1500

/** The spans that a filter leaves, sorted. `surroundingLines` are kept on each side of a match. */
export function select(view: DocumentView, { lines, find }: Filter, surroundingLines: number): Span[] {
  const spans = lines ? spansOfLines(view, lines) : [{ start: 0, end: view.text.length }]
  if (find === undefined) return spans
  const found: Span[] = []
  for (const span of spans) addMatches(found, view, span, patternFor(view, find), surroundingLines)
  const { guessedEncoding } = view.document
  if (found.length === 0) throw new DocumentFailure({ code: 'no-match', find, guessedEncoding })
  return found
}

function spansOfLines({ lines }: DocumentView, ranges: Range[]): Span[] {
  if (ranges.some(({ first }) => first > lines.count)) {
    throw new DocumentFailure({ code: 'lines-out-of-range', lineCount: lines.count })
  }
  return ranges.map(({ first, last }) => ({ start: lines.startOf(first), end: lines.endOf(last) }))
}

function patternFor(view: DocumentView, find: string): RegExp {
  // In a converted document, the layout and not the author chose between a space and a line break.
  return literalPattern([find], { anySpace: view.document.format !== 'text' })
}

function addMatches(found: Span[], view: DocumentView, within: Span, pattern: RegExp, surroundingLines: number): void {
  const { text, lines } = view
  const searched = text.slice(within.start, within.end)
  for (let match = pattern.exec(searched); match; match = pattern.exec(searched)) {
    const start = within.start + match.index
    const end = start + match[0].length
    const lastLine = lines.lineAt(end - 1)
    const from = lines.startOf(Math.max(1, lines.lineAt(start) - surroundingLines))
    const to = lines.endOf(lastLine + surroundingLines)
    addSpan(found, {
      start: characterBoundary(text, Math.max(within.start, from, start - MAX_SURROUNDING_CHARS)),
      end: characterBoundary(text, Math.min(within.end, to, end + MAX_SURROUNDING_CHARS)),
    })
    // Further matches close by on this line are already covered.
    const covered = Math.min(lines.endOf(lastLine), end + MAX_SURROUNDING_CHARS / 4) - match[0].length
    pattern.lastIndex = Math.max(end, covered) - within.start
  }
}
