import { characterBoundary } from '../../common/text.ts'
import type { Span } from '../../documents/document.ts'
import type { OpenSource } from '../../documents/source.ts'
import { addSizes, loadOf, NO_SIZE, type Size, sizeOf } from '../../models/size.ts'
import { fenceSize } from '../prompt.ts'
import type { Passage } from './passages.ts'

const MAX_OVERLAP_CHARS = 400
const MARK_SIZE = sizeOf('[lines 10000000-10000000]\n\n')
/** A part gives up at most this share of its room to end where a section does. */
const SECTION_SLACK = 0.15
/** A header that would crowd out the rows is not repeated. */
const MAX_HEADER_LOAD = 0.3

/** Fills parts with passages, allowing for the marks, headers and overlap that a part adds around them. */
export class Packer {
  readonly #sources: OpenSource[]
  readonly #room: Size
  readonly #fences: Size[]
  readonly #isChoosing: boolean

  constructor(sources: OpenSource[], room: Size, isChoosing = false) {
    this.#isChoosing = isChoosing
    this.#sources = sources
    this.#room = room
    this.#fences = sources.map(({ label }) => fenceSize(label))
  }

  pack(passages: Passage[], endAtSections = false): Passage[][] {
    const parts: Passage[][] = []
    for (let first = 0; first < passages.length; ) {
      let size = NO_SIZE
      let next = first
      let sectionStart = 0
      for (; next < passages.length; next++) {
        const passage = passages[next] as Passage
        if (passage.opensSection && loadOf(size, this.#room) > 1 - SECTION_SLACK) sectionStart = next
        const added = addSizes(passage.size, this.#extraFor(passage, next > first ? passages[next - 1] : undefined))
        size = addSizes(size, added)
        if (next > first && loadOf(size, this.#room) > 1) break
      }
      if (endAtSections && sectionStart > 0 && next < passages.length) next = sectionStart
      parts.push(passages.slice(first, next))
      first = next
    }
    return parts
  }

  /** What is shown before a passage that does not follow on from the one before it in its part. */
  leadIn(passage: Passage, previous: Passage | undefined): Span[] {
    const sameSource = previous?.source === passage.source
    if (sameSource && previous.end === passage.start) return []
    const { view } = this.#sources[passage.source] as OpenSource
    const header = view.headerAbove(passage.start)
    const above = [header && view.headingAbove(header.start), header].filter(
      (span): span is Span =>
        span !== undefined &&
        !(sameSource && previous.end >= span.end) &&
        loadOf(sizeOf(view.text, span.start, span.end), this.#room) <= MAX_HEADER_LOAD,
    )
    // A chosen page, section or record begins where a thought does.
    const standsAlone = this.#isChoosing && (passage.opensSection || view.document.isLog)
    return [...above, ...(previous || standsAlone ? [] : this.#overlapBefore(passage))]
  }

  #extraFor(passage: Passage, previous: Passage | undefined): Size {
    const sameSource = previous?.source === passage.source
    if (sameSource && previous.end === passage.start) return previous.remark ? MARK_SIZE : NO_SIZE
    const { view } = this.#sources[passage.source] as OpenSource
    const opening = addSizes(MARK_SIZE, sameSource ? NO_SIZE : (this.#fences[passage.source] as Size))
    return this.leadIn(passage, previous).reduce(
      (size, span) => addSizes(addSizes(size, MARK_SIZE), view.sizeOf(span)),
      opening,
    )
  }

  /** So that a statement which a cut divides stands whole in the later part. */
  #overlapBefore({ source, start: end }: Passage): Span[] {
    const { view, spans } = this.#sources[source] as OpenSource
    const chars = Math.floor(Math.min(MAX_OVERLAP_CHARS, this.#room.chars / 8, this.#room.tokens / 6))
    const floor = spans.findLast((span) => span.start <= end)?.start ?? end
    if (end - chars <= floor) return floor < end ? [{ start: floor, end }] : []
    const opening = view.text.slice(end - chars, end - Math.ceil(chars * 0.6))
    const cut = opening.search(/[\r\n](?!\n)/) + 1 || opening.indexOf(' ') + 1
    return [{ start: characterBoundary(view.text, end - chars + cut), end }]
  }
}
