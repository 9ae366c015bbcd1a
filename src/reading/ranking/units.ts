import type { Section, Span } from '../../documents/document.ts'
import { countUpTo } from '../../documents/lines.ts'
import type { OpenSource } from '../../documents/source.ts'
import type { Size } from '../../models/size.ts'
import { cutSpan, type Passage } from '../parts/passages.ts'
import type { Rankable } from './scores.ts'

/** What is taken or left as a whole: a page, a section, a small file or a log's record. */
export interface Unit extends Rankable {
  passages: Passage[]
  /** Its worth whatever the question, as a rare error has. */
  prior: number
  /** Whether a statement may run on into the units beside it. */
  isFragment: boolean
  /** When a summary takes it. See `STAGE`. */
  stage?: number
}

/** A shorter section is taken together with the next. */
const MIN_SECTION_CHARS = 700
const MAX_SECTION_CHARS = 2500
/** About a function. */
const MAX_CODE_CHARS = 1500
const MAX_PAGE_CHARS = 6000
/** The best unit is not always ranked first, so a small window must still hold three. */
const MAX_SHARE_OF_ROOM = 0.3
/** A page's title is among its first lines, whether or not its type shows that. */
const TITLE_LINES = 5
const MAX_TITLE_CHARS = 80

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2

/** Sorting by it takes things evenly from the whole of a list. */
export const spread = (index: number): number => (index * GOLDEN_RATIO) % 1

/** No unit takes more than `share` of the room. */
export function unitsOf({ label, view, spans, isCode }: OpenSource, source: number, room: Size, share = 1): Unit[] {
  const { text, sections, paging } = view.document
  const isPaged = paging !== undefined && paging.unit !== 'sheet'
  const maxChars = Math.min(
    isPaged ? MAX_PAGE_CHARS : isCode ? MAX_CODE_CHARS : MAX_SECTION_CHARS,
    Math.min(share, MAX_SHARE_OF_ROOM) * Math.min(room.chars, room.tokens * 2),
  )
  const sectionStarts = sections.map(({ start }) => start)
  const dividers = isPaged
    ? sections.filter(({ unit }) => unit === paging.unit).map(({ start }) => start)
    : sectionStarts
  const titleOf = ({ start, end }: Span): string => {
    const own = sections.slice(Math.max(0, countUpTo(sectionStarts, start) - 1), countUpTo(sectionStarts, end - 1))
    const top = isPaged
      ? text
          .slice(start, end)
          .split('\n', TITLE_LINES + 1)
          .filter(({ length }) => length <= MAX_TITLE_CHARS)
      : []
    return [label, ...own.map((section: Section) => section.title ?? ''), ...top].join(' . ')
  }
  return spans
    .flatMap((span) =>
      !isPaged && span.end - span.start <= maxChars ? [span] : divide(span, dividers, isPaged ? 1 : MIN_SECTION_CHARS),
    )
    .flatMap((whole) => {
      const groups = groupEvenly(cutSpan(view, source, whole, room), Math.ceil((whole.end - whole.start) / maxChars))
      return groups.map((passages) => {
        const span = { start: (passages[0] as Passage).start, end: (passages.at(-1) as Passage).end }
        return {
          passages,
          text: text.slice(span.start, span.end),
          title: titleOf(span),
          prior: 0,
          isFragment: groups.length > 1,
        }
      })
    })
}

function divide({ start, end }: Span, dividers: number[], minChars: number): Span[] {
  const starts = [start]
  for (const at of dividers.slice(countUpTo(dividers, start), countUpTo(dividers, end - 1))) {
    if (at - (starts.at(-1) as number) >= minChars) starts.push(at)
  }
  return starts.map((each, index) => ({ start: each, end: starts[index + 1] ?? end }))
}

function groupEvenly(passages: Passage[], count: number): Passage[][] {
  const each = passages.length / Math.min(count, passages.length)
  return [...Map.groupBy(passages, (_, index) => Math.floor(index / each)).values()]
}
