import type { Span } from '../../documents/document.ts'
import { mergeRanges } from '../../documents/ranges.ts'
import { openSource, type Source } from '../../documents/source.ts'
import { type Place, spanChars } from '../../documents/view.ts'
import type { Extent } from './split.ts'

export interface Coverage {
  /** The share of the material's characters that a helper read. */
  share: number
  /** The longest stretches that went unread, in order. */
  unread: (Place & { source: number })[]
  /** How many shorter ones there are besides. */
  moreUnread: number
}

const MAX_LISTED = 6

interface Read {
  sources: Source[]
  read: Extent[]
}

const spansRead = (read: Extent[], source: number): Span[] =>
  read.flatMap((extent) => extent[source] ?? []).sort((a, b) => a.start - b.start)

export const unreadExtent = ({ sources, read }: Read): Extent =>
  sources.map((packed, source) => subtract(openSource(packed).spans, spansRead(read, source)))

export function describeCoverage({ sources, read }: Read): Coverage {
  let chars = 0
  let unreadChars = 0
  const places = sources.flatMap((packed, source) => {
    const { view, spans } = openSource(packed)
    const gaps = subtract(spans, spansRead(read, source))
    chars += spanChars(spans)
    unreadChars += spanChars(gaps)
    const gapPlaces = gaps.map((gap) => view.placeOf(gap))
    return mergeRanges(gapPlaces).map((range) => ({ ...range, unit: (gapPlaces[0] as Place).unit, source }))
  })
  const longest = new Set(places.toSorted((a, b) => b.last - b.first - (a.last - a.first)).slice(0, MAX_LISTED))
  const unread = places.filter((place) => longest.has(place))
  return { share: 1 - unreadChars / chars, unread, moreUnread: places.length - unread.length }
}

/** Both are sorted, and each of `removed` lies within one of `spans`. */
function subtract(spans: Span[], removed: Span[]): Span[] {
  const left: Span[] = []
  let index = 0
  for (const span of spans) {
    let start = span.start
    for (let cut = removed[index]; cut && cut.start < span.end; cut = removed[++index]) {
      if (cut.start > start) left.push({ start, end: cut.start })
      start = cut.end
    }
    if (start < span.end) left.push({ start, end: span.end })
  }
  return left
}
