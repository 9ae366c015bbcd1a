import { sum } from '../../common/text.ts'
import { packText, type Span } from '../../documents/document.ts'
import { type OpenSource, openForPassages, type Source } from '../../documents/source.ts'
import { addSpan } from '../../documents/view.ts'
import { addSizes, NO_SIZE, type Size, sizeOf } from '../../models/size.ts'
import { fenceSize } from '../prompt.ts'
import { type Basis, chooseParts } from '../ranking/choose.ts'
import type { Wanted } from '../ranking/terms.ts'
import { Packer } from './packing.ts'
import { cutPassages, type Passage } from './passages.ts'

/** For each source, sorted spans of its text. */
export type Extent = Span[][]

export interface Part {
  sections: { label: string; utf8: Uint8Array }[]
  /** What the part is there to read, without the headers and overlap that it repeats. */
  extent: Extent
  /** With them. */
  shown: Extent
  /** Our own lines among them. */
  remarks: string[]
  size: Size
}

interface SplitRequest extends Wanted {
  sources: Source[]
  room: Size
  maxParts: number
  /** Splits only this much, which is an earlier part that proved too long. */
  within?: Extent
}

export interface Split {
  parts: Part[]
  /** How many parts it would take to read everything. */
  partsNeeded: number
  /** Set where passages had to be chosen. */
  basis?: Basis
  /** Whether passages had to be chosen by words that found nothing, or next to nothing. */
  isWeak: boolean
  /** How many records of a log are shown only by one like them. */
  folded?: number
}

export function countParts({ sources, room }: Pick<SplitRequest, 'sources' | 'room'>): number {
  const opened = sources.map(openForPassages)
  return new Packer(opened, room).pack(cutPassages(opened, room)).length
}

export function splitMaterial({ sources, room, maxParts, within, ...wanted }: SplitRequest): Split {
  const opened = sources.map(openForPassages)
  const narrowed = within ? opened.map((source, index) => ({ ...source, spans: within[index] ?? [] })) : opened
  const packer = new Packer(opened, room)
  const passages = cutPassages(narrowed, room)
  const tight = packer.pack(passages)
  const partsNeeded = tight.length
  if (partsNeeded <= maxParts) {
    const tidy = packer.pack(passages, true)
    return {
      parts: (tidy.length === partsNeeded ? tidy : tight).map((group) => buildPart(opened, packer, group)),
      partsNeeded,
      isWeak: false,
    }
  }
  const choosing = new Packer(opened, room, true)
  const { parts, basis, isWeak } = chooseParts(narrowed, choosing, room, maxParts, wanted)
  const folded = sum(parts.flat().map(({ standsFor = 1 }) => standsFor - 1))
  return { parts: parts.map((group) => buildPart(opened, choosing, group)), partsNeeded, basis, isWeak, folded }
}

export function joinExtents(extents: Extent[]): Extent {
  return (extents[0] ?? []).map((_, source) => {
    const joined: Span[] = []
    for (const span of extents.flatMap((extent) => extent[source] ?? []).sort((a, b) => a.start - b.start))
      addSpan(joined, span)
    return joined
  })
}

function buildPart(sources: OpenSource[], packer: Packer, passages: Passage[]): Part {
  const extent: Extent = sources.map(() => [])
  // A remark ends a stretch, so that the line numbers after it are given anew.
  const shown: { spans: Span[]; remark?: string }[][] = sources.map(() => [])
  for (const [index, passage] of passages.entries()) {
    addSpan(extent[passage.source] as Span[], passage)
    const spans = [...packer.leadIn(passage, passages[index - 1]), passage].sort((a, b) => a.start - b.start)
    const stretches = shown[passage.source] ?? []
    if (stretches.at(-1)?.remark ?? stretches.length === 0) stretches.push({ spans: [] })
    const stretch = stretches.at(-1) as (typeof stretches)[number]
    for (const span of spans) addSpan(stretch.spans, span)
    stretch.remark = passage.remark
  }
  const shownSpans = shown.map((stretches) => stretches.flatMap(({ spans }) => spans))
  const remarks = passages.flatMap(({ remark }) => remark ?? [])
  const part: Part = { sections: [], extent, remarks, shown: joinExtents([shownSpans]), size: NO_SIZE }
  for (const [index, { label, view }] of sources.entries()) {
    if (!shown[index]?.length) continue
    const text = shown[index].map(({ spans, remark = '' }) => view.show(spans) + remark).join('')
    part.sections.push({ label, utf8: packText(text) })
    part.size = addSizes(part.size, addSizes(sizeOf(text), fenceSize(label)))
  }
  return part
}
