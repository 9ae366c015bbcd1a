import { characterBoundary } from '../../common/text.ts'
import type { Span } from '../../documents/document.ts'
import { countUpTo } from '../../documents/lines.ts'
import type { OpenSource } from '../../documents/source.ts'
import { type Size, sizeOf } from '../../models/size.ts'

/** The unit of ranking, and of which parts are made. */
export interface Passage extends Span {
  source: number
  size: Size
  /** It begins with a page or a heading, which makes it a good place for a part to begin. */
  opensSection: boolean
}

const MAX_PASSAGE_CHARS = 1200
const LAST_SENTENCE_END = /^[\s\S]*(?:[.!?;]\s|[。！？；])/
const LAST_WORD_END = /^[\s\S]*[\s,，、]/

export function cutPassages(sources: OpenSource[], room: Size): Passage[] {
  const maxChars = Math.max(16, Math.floor(Math.min(MAX_PASSAGE_CHARS, room.chars / 8, room.tokens / 8)))
  const passages: Passage[] = []
  for (const [source, { view, spans }] of sources.entries()) {
    const { text, sections } = view.document
    const sectionStarts = sections.map(({ start }) => start)
    const nextSection = (offset: number): number => sectionStarts[countUpTo(sectionStarts, offset - 1)] ?? Infinity
    for (const span of spans) {
      for (let start = span.start; start < span.end; ) {
        const end = span.end - start <= maxChars ? span.end : passageEnd(text, start, maxChars, nextSection)
        const opensSection = nextSection(start) === start
        passages.push({ source, start, end, size: sizeOf(text, start, end), opensSection })
        start = end
      }
    }
  }
  return passages
}

/** The best cut in the later stretch of the window: a section's start, else a line's, a sentence's or a word's end. */
function passageEnd(text: string, start: number, maxChars: number, nextSection: (offset: number) => number): number {
  const earliest = start + Math.floor(maxChars / 4)
  if (nextSection(earliest + 1) <= start + maxChars) return nextSection(earliest + 1)
  const stretch = text.slice(earliest, start + maxChars)
  const cut =
    stretch.lastIndexOf('\n') + 1 ||
    stretch.lastIndexOf('\r') + 1 ||
    (LAST_SENTENCE_END.exec(stretch) ?? LAST_WORD_END.exec(stretch))?.[0].length
  return cut ? earliest + cut : characterBoundary(text, start + maxChars)
}
