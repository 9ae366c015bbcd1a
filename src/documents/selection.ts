import { literalPattern } from '../common/literal-pattern.ts'
import { characterBoundary } from '../common/text.ts'
import type { Range, Span } from './document.ts'
import { unescaped } from './escapes.ts'
import { DocumentFailure } from './problems.ts'
import { recordFinder } from './records.ts'
import { addSpan, type DocumentView } from './view.ts'

/** One literal text, or several of which any may match. */
export type Find = string | string[]

export interface Filter {
  lines?: Range[]
  find?: Find
  /** In a log, a match brings its record and no neighbours. */
  recordsAlone?: boolean
}

interface Selection {
  /** Sorted. */
  spans: Span[]
  /** With `find`, the lines that hold a match or a piece of one. */
  foundLines?: number
}

/** Minified code and JSON have lines of megabytes, of which only the stretch around a match is wanted. */
const MAX_SURROUNDING_CHARS = 1500

/** What a filter leaves. `surroundingLines` are kept on each side of a match. */
export function select(view: DocumentView, { lines, find, recordsAlone }: Filter, surroundingLines: number): Selection {
  const spans = lines ? spansOfLines(view, lines) : [{ start: 0, end: view.text.length }]
  if (find === undefined) return { spans }
  const found = aroundMatches(view, spans, [find].flat(), recordsAlone && view.document.isLog ? 0 : surroundingLines)
  if (found.spans.length > 0) return found
  const { gaps, hiddenContent, recognised, guessedEncoding, undecoded, pictures } = view.document
  const doubts = {
    gaps: gaps.length > 0 ? gaps : undefined,
    hiddenContent,
    recognised,
    guessedEncoding,
    undecoded,
    pictures,
  }
  throw new DocumentFailure({ code: 'no-match', find, ...doubts })
}

function spansOfLines({ lines }: DocumentView, ranges: Range[]): Span[] {
  if (ranges.some(({ first }) => first > lines.count)) {
    throw new DocumentFailure({ code: 'lines-out-of-range', lineCount: lines.count })
  }
  return ranges.map(({ first, last }) => ({
    start: lines.startOf(first < 0 ? Math.max(1, lines.count + first + 1) : first),
    end: lines.endOf(last),
  }))
}

function aroundMatches(view: DocumentView, within: Span[], texts: string[], surroundingLines: number): Selection {
  const { text, lines, document } = view
  // In a converted document, the layout and not the author chose between a space and a line break.
  const anySpace = !document.isVerbatim
  const escapes = text.includes('\\u')
  const colours = text.includes('\x1b[') || (escapes && /\\u001b\[/i.test(text))
  // An agent may copy a cell as it was shown.
  const asHeld =
    document.escapes.length > 0 ? texts.map((each) => each.replaceAll('\\|', '|').replaceAll('<br>', '\n')) : []
  const pattern = literalPattern([...new Set([...texts, ...asHeld])], { anySpace, escapes, colours })
  const staysOnOneLine = !texts.some((each) => (anySpace ? /\s/ : /[\r\n]/).test(each))
  const recordAt = recordFinder(view)
  const spans: Span[] = []
  let foundLines = 0
  let countedLine = 0

  for (const bounds of within) {
    const { text: searched, offsetOf } = unescaped(document, bounds)
    for (let match = pattern.exec(searched); match; match = pattern.exec(searched)) {
      const start = offsetOf(match.index)
      const end = offsetOf(match.index + match[0].length - 1) + 1
      const first = lines.lineAt(start)
      const last = lines.lineAt(end - 1)
      foundLines += last - Math.max(first - 1, countedLine)
      countedLine = last
      const from = Math.max(lines.startOf(Math.max(1, first - surroundingLines)), start - MAX_SURROUNDING_CHARS)
      const to = Math.min(lines.endOf(last + surroundingLines), end + MAX_SURROUNDING_CHARS)
      addSpan(spans, {
        start: characterBoundary(text, Math.max(bounds.start, Math.min(from, recordAt(first)?.start ?? from))),
        end: characterBoundary(text, Math.min(bounds.end, Math.max(to, recordAt(last)?.end ?? to))),
      })
      // Further matches close by on this line are already covered.
      if (staysOnOneLine && asHeld.length === 0)
        pattern.lastIndex = Math.min(lines.endOf(last), end + MAX_SURROUNDING_CHARS / 4) - bounds.start
    }
  }
  return { spans, foundLines }
}
