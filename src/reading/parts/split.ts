import { packText, type Span } from '../../documents/document.ts'
import { type OpenSource, openSource, type Source } from '../../documents/source.ts'
import { addSpan } from '../../documents/view.ts'
import { addSizes, NO_SIZE, type Size, sizeOf } from '../../models/size.ts'
import { fenceSize } from '../prompt.ts'
import { Packer } from './packing.ts'
import { cutPassages, type Passage } from './passages.ts'
import { scorePassages } from './ranking.ts'

/** For each source, sorted spans of its text. */
export type Extent = Span[][]

export interface Part {
  sections: { label: string; utf8: Uint8Array }[]
  /** What the part is there to read, without the headers and overlap that it repeats. */
  extent: Extent
  size: Size
}

export interface SplitRequest {
  sources: Source[]
  room: Size
  question: string
  maxParts: number
  /** Splits only this much, which is an earlier part that proved too long. */
  within?: Extent
}

export interface Split {
  parts: Part[]
  /** How many parts it would take to read everything. */
  partsNeeded: number
}

/** A match lends this share of its score to the passages beside it, where its statement may begin or end. */
const NEIGHBOUR_SHARE = 0.4
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2

export function countParts({ sources, room }: Pick<SplitRequest, 'sources' | 'room'>): number {
  const opened = sources.map(openSource)
  return new Packer(opened, room).pack(cutPassages(opened, room)).length
}

export function splitMaterial({ sources, room, question, maxParts, within }: SplitRequest): Split {
  const opened = sources.map(openSource)
  const packer = new Packer(opened, room)
  const passages = cutPassages(
    within ? opened.map((source, index) => ({ ...source, spans: within[index] ?? [] })) : opened,
    room,
  )
  const tight = packer.pack(passages)
  const build = (groups: Passage[][]): Part[] => groups.map((group) => buildPart(opened, packer, group))
  if (tight.length > maxParts) {
    return {
      parts: build(packBest(packer, passages, rank(opened, passages, question), maxParts)),
      partsNeeded: tight.length,
    }
  }
  const tidy = packer.pack(passages, true)
  return { parts: build(tidy.length === tight.length ? tidy : tight), partsNeeded: tight.length }
}

/** Each passage's rank, 0 for the best. */
function rank(sources: OpenSource[], passages: Passage[], question: string): number[] {
  const texts = passages.map(({ source, start, end }) => (sources[source] as OpenSource).view.text.slice(start, end))
  const own = scorePassages(texts, question)
  const scores = own.map((score, index) => score + NEIGHBOUR_SHARE * Math.max(own[index - 1] ?? 0, own[index + 1] ?? 0))
  // Equal scores are taken evenly from the whole text, in runs, so that a question with no telling word gets a survey.
  const spread = (index: number): number => ((index >> 1) * GOLDEN_RATIO) % 1
  const order = [...scores.keys()].sort(
    (a, b) => (scores[b] as number) - (scores[a] as number) || spread(a) - spread(b),
  )
  const ranks = scores.map(() => 0)
  for (const [position, index] of order.entries()) ranks[index] = position
  return ranks
}

/** As many of the best passages as `maxParts` parts will hold, in document order. */
function packBest(packer: Packer, passages: Passage[], ranks: number[], maxParts: number): Passage[][] {
  const packTop = (count: number): Passage[][] =>
    packer.pack(passages.filter((_, index) => (ranks[index] as number) < count))
  let fitting = 1
  let tooMany = 2
  while (tooMany < passages.length && packTop(tooMany).length <= maxParts) [fitting, tooMany] = [tooMany, tooMany * 2]
  while (tooMany - fitting > 1) {
    const middle = (fitting + tooMany) >> 1
    if (packTop(middle).length <= maxParts) fitting = middle
    else tooMany = middle
  }
  return packTop(fitting)
}

function buildPart(sources: OpenSource[], packer: Packer, passages: Passage[]): Part {
  const extent: Extent = sources.map(() => [])
  const shown: Extent = sources.map(() => [])
  for (const [index, passage] of passages.entries()) {
    addSpan(extent[passage.source] as Span[], passage)
    const spans = [...packer.leadIn(passage, passages[index - 1]), passage].sort((a, b) => a.start - b.start)
    for (const span of spans) addSpan(shown[passage.source] as Span[], span)
  }
  const part: Part = { sections: [], extent, size: NO_SIZE }
  for (const [index, { label, view }] of sources.entries()) {
    if (!shown[index]?.length) continue
    const text = view.show(shown[index])
    part.sections.push({ label, utf8: packText(text) })
    part.size = addSizes(part.size, addSizes(sizeOf(text), fenceSize(label)))
  }
  return part
}
