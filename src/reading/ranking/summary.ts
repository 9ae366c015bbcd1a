import { characterBoundary } from '../../common/text.ts'
import type { Span } from '../../documents/document.ts'
import { countUpTo } from '../../documents/lines.ts'
import type { OpenSource } from '../../documents/source.ts'
import type { Size } from '../../models/size.ts'
import type { Passage } from '../parts/passages.ts'
import { outlineOf } from './outline.ts'
import { spread, type Unit, unitsOf } from './units.ts'

/** The order in which a summary takes things. Within `opening`, higher headings come first. */
export const STAGE = { outline: 0, opening: 1, body: 2, backMatter: 3 }
const MIN_OPENING_CHARS = 300
const MAX_OPENING_CHARS = 1500
/** The shares of a source's room that its openings aim for, and that bare headings may take. */
const OPENINGS_SHARE = 0.6
const OUTLINE_SHARE = 0.3
/** A heading with the mark that says where it is. */
const OUTLINE_LINE_CHARS = 80
/** The body comes in small pieces, so that they reach more of it. */
const BODY_SHARE_OF_ROOM = 0.2
const LEVELS = 10

/** A source's units, each with its stage if it has headings. `chars` is about how much of this source there is room for. */
export function summaryUnits(source: OpenSource, index: number, room: Size, chars: number): Unit[] {
  const { view } = source
  const { headings, backMatter } = outlineOf(view)
  if (headings.length === 0) return unitsOf(source, index, room)
  const backStarts = backMatter.map(({ start }) => start)
  const isBack = (offset: number): boolean => offset < (backMatter[countUpTo(backStarts, offset) - 1]?.end ?? 0)
  const main = headings.filter(({ start }) => !isBack(start))
  const each = (chars * OPENINGS_SHARE) / (main.length + 1)
  const openingChars = Math.floor(Math.min(MAX_OPENING_CHARS, Math.max(MIN_OPENING_CHARS, each)))
  // Where not every opening fits, the headings go in without them.
  const outline = new Set(
    main
      .toSorted((a, b) => a.level - b.level || spread(a.start) - spread(b.start))
      .slice(0, each < MIN_OPENING_CHARS ? (chars * OUTLINE_SHARE) / OUTLINE_LINE_CHARS : 0),
  )
  const sections = headings[0]?.start === 0 ? headings : [{ start: 0, end: 0, level: 0 }, ...headings]
  const pieces = sections.flatMap((heading, at): (Span & { stage: number })[] => {
    const { start, level } = heading
    const end = sections[at + 1]?.start ?? view.text.length
    if (isBack(start)) return [{ start, end, stage: STAGE.backMatter }]
    const limit = Math.min(end, heading.end + openingChars)
    const lineEnd = view.lines.endOf(view.lines.lineAt(limit - 1))
    const cut = lineEnd - limit < openingChars / 2 ? Math.min(end, lineEnd) : characterBoundary(view.text, limit)
    const split = outline.has(heading) ? Math.min(heading.end, cut) : start
    return [
      { start, end: split, stage: STAGE.outline },
      { start: split, end: cut, stage: STAGE.opening + (at === 0 ? 0 : Math.min(level, LEVELS - 1) / LEVELS) },
      { start: cut, end, stage: STAGE.body },
    ]
  })
  const starts = pieces.map(({ start }) => start)
  const spans = source.spans.flatMap((span) =>
    pieces
      .slice(Math.max(0, countUpTo(starts, span.start) - 1), countUpTo(starts, span.end - 1))
      .map(({ start, end }) => ({ start: Math.max(start, span.start), end: Math.min(end, span.end) }))
      .filter(({ start, end }) => start < end),
  )
  return unitsOf({ ...source, spans }, index, room, BODY_SHARE_OF_ROOM).map((unit) => ({
    ...unit,
    stage: pieces[countUpTo(starts, (unit.passages[0] as Passage).start) - 1]?.stage,
  }))
}
