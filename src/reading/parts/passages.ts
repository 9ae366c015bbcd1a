import { characterBoundary } from '../../common/text.ts'
import type { Span } from '../../documents/document.ts'
import type { OpenSource } from '../../documents/source.ts'
import type { DocumentView } from '../../documents/view.ts'
import type { Size } from '../../models/size.ts'

/** What parts are made of. */
export interface Passage extends Span {
  source: number
  size: Size
  /** It begins with a page or a heading, which makes it a good place for a part to begin. */
  opensSection: boolean
  /** In a folded log: our line after it, and how many records it stands for. */
  remark?: string
  standsFor?: number
}

const MAX_PASSAGE_CHARS = 1200
const LAST_SENTENCE_END = /^[\s\S]*(?:[.!?;]\s|[。！？；])/
const LAST_WORD_END = /^[\s\S]*[\s,，、]/

export const cutPassages = (sources: OpenSource[], room: Size): Passage[] =>
  sources.flatMap(({ view, spans }, source) => spans.flatMap((span) => cutSpan(view, source, span, room)))

export function cutSpan(view: DocumentView, source: number, span: Span, room: Size): Passage[] {
  const maxChars = Math.max(16, Math.floor(Math.min(MAX_PASSAGE_CHARS, room.chars / 8, room.tokens / 8)))
  const passages: Passage[] = []
  for (let start = span.start; start < span.end; ) {
    const end = span.end - start <= maxChars ? span.end : passageEnd(view, start, maxChars)
    passages.push({
      source,
      start,
      end,
      size: view.sizeOf({ start, end }),
      opensSection: view.nextSectionStart(start) === start,
    })
    start = end
  }
  return passages
}

/** The best cut in the later stretch of the window: a section's start, else a line's, a sentence's or a word's end. */
function passageEnd(view: DocumentView, start: number, maxChars: number): number {
  const { text } = view
  const earliest = start + Math.floor(maxChars / 4)
  const sectionStart = view.nextSectionStart(earliest + 1)
  if (sectionStart <= start + maxChars) return sectionStart
  const stretch = text.slice(earliest, start + maxChars)
  const cut =
    stretch.lastIndexOf('\n') + 1 ||
    stretch.lastIndexOf('\r') + 1 ||
    (LAST_SENTENCE_END.exec(stretch) ?? LAST_WORD_END.exec(stretch))?.[0].length
  return cut ? earliest + cut : characterBoundary(text, start + maxChars)
}
