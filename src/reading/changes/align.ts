/** Lines up two lists of numbers. Runs that occur once in each come first, and the library gets only what is between. */
import { diffArrays } from 'diff'
import type { Span } from '../../documents/document.ts'
import { countUpTo } from '../../documents/lines.ts'

/** A stretch of the old words and one of the new, by index. */
export type Pair = [Span, Span]

/** From the surest anchor to the weakest. */
const ANCHOR_LENGTHS = [8, 8, 4, 2, 1]
/** The library's time grows with the square of this. */
const MAX_EDITS = 400
/** Steps of the library for each word, and for any pair however short. Past them, a stretch is shown as replaced. */
const STEPS_PER_WORD = 20
const BASE_STEPS = 3_000_000
/** Of longer stretches, only some runs are indexed. They are chosen by content, so both sides choose the same. */
const MAX_INDEXED_RUNS = 20_000
const SHARED_RUN_LENGTH = 4
const REPEATED = -1

export const sizeOf = ({ start, end }: Span): number => end - start

export const pairOf = (start: number, end: number, newStart: number, newEnd: number): Pair => [
  { start, end },
  { start: newStart, end: newEnd },
]

/** Where each run of `length` words starts, by its hash. One run in `stride` is kept. */
export function indexRuns(keys: number[], spans: Span[], length: number, stride = 1): Map<number, number> {
  const starts = new Map<number, number>()
  for (const { start, end } of spans)
    for (let at = start; at + length <= end; at++) {
      let hash = 0
      for (let step = 0; step < length; step++) {
        hash = Math.imul(hash + (keys[at + step] as number) + 1, 0x9e3779b1)
        hash ^= hash >>> 15
      }
      hash >>>= 2
      if (hash % stride === 0) starts.set(hash, starts.has(hash) ? REPEATED : at)
    }
  return starts
}

/** The starts of runs that occur once on each side, in the old order. Two runs may share a hash by chance. */
export function sharedStarts(old: Map<number, number>, later: Map<number, number>): [number, number][] {
  const shared: [number, number][] = []
  for (const [hash, start] of old) {
    const other = later.get(hash) ?? REPEATED
    if (start !== REPEATED && other !== REPEATED) shared.push([start, other])
  }
  return shared
}

const strideFor = (count: number): number => Math.min(16, Math.ceil(count / MAX_INDEXED_RUNS))

/** How much of the shorter list's runs the other has too, from 0 to 1. */
export function sharedShare(old: number[], later: number[]): number {
  const stride = strideFor(Math.min(old.length, later.length))
  const [few, many] = [old, later]
    .map((keys) => indexRuns(keys, [{ start: 0, end: keys.length }], SHARED_RUN_LENGTH, stride))
    .sort((a, b) => a.size - b.size) as [Map<number, number>, Map<number, number>]
  return few.size === 0 ? 1 : [...few.keys()].filter((hash) => many.has(hash)).length / few.size
}

/** The longest choice of anchors that is in order on both sides. */
function inOrder(anchors: [number, number][]): [number, number][] {
  const tails: number[] = []
  const tailIndexes: number[] = []
  const previous = anchors.map(([, start], index) => {
    const length = countUpTo(tails, start)
    tails[length] = start
    tailIndexes[length] = index
    return tailIndexes[length - 1]
  })
  const chosen: [number, number][] = []
  for (let at = tailIndexes.at(-1); at !== undefined; at = previous[at]) chosen.push(anchors[at] as [number, number])
  return chosen.reverse()
}

export class Aligner {
  readonly #old: number[]
  readonly #new: number[]
  #stepsLeft: number

  constructor(old: number[], later: number[]) {
    this.#old = old
    this.#new = later
    this.#stepsLeft = BASE_STEPS + STEPS_PER_WORD * (old.length + later.length)
  }

  /** The stretches that differ, in order. All between them is equal. */
  differences(within: Pair): Pair[] {
    const found: Pair[] = []
    this.#align(within, 0, found)
    return found
  }

  #align([old, later]: Pair, depth: number, found: Pair[]): void {
    let [start, end, newStart, newEnd] = [old.start, old.end, later.start, later.end]
    for (; start < end && newStart < newEnd && this.#old[start] === this.#new[newStart]; start++) newStart++
    for (; start < end && newStart < newEnd && this.#old[end - 1] === this.#new[newEnd - 1]; end--) newEnd--
    if (start === end && newStart === newEnd) return
    const rest = pairOf(start, end, newStart, newEnd)
    const length = ANCHOR_LENGTHS[depth]
    const size = end - start + newEnd - newStart
    if (start === end || newStart === newEnd) found.push(rest)
    else if (length === undefined || (length < SHARED_RUN_LENGTH && size <= MAX_EDITS)) this.#askLibrary(rest, found)
    else {
      const stride = depth === 0 ? strideFor(end - start) : 1
      const anchors = sharedStarts(
        indexRuns(this.#old, [rest[0]], length, stride),
        indexRuns(this.#new, [rest[1]], length, stride),
      ).filter(([at, newAt]) => this.#old[at] === this.#new[newAt])
      for (const [at, newAt] of inOrder(anchors)) {
        if (at < start || newAt < newStart) continue
        this.#align(pairOf(start, at, newStart, newAt), depth + 1, found)
        for (start = at, newStart = newAt; start < end && newStart < newEnd; start++, newStart++)
          if (this.#old[start] !== this.#new[newStart]) break
      }
      this.#align(pairOf(start, end, newStart, newEnd), depth + 1, found)
    }
  }

  #askLibrary([old, later]: Pair, found: Pair[]): void {
    // Text that repeats itself has long matches on many paths, so the comparisons are counted and not only the edits.
    const comparator = (a: number, b: number): boolean => this.#stepsLeft-- > 0 && a === b
    const parts =
      this.#stepsLeft > 0 &&
      diffArrays(this.#old.slice(old.start, old.end), this.#new.slice(later.start, later.end), {
        comparator,
        maxEditLength: MAX_EDITS,
      })
    if (!parts) {
      found.push([old, later])
      return
    }
    let [at, newAt] = [old.start, later.start]
    for (const { added, removed, count } of parts) {
      const pair = pairOf(at, added ? at : at + count, newAt, removed ? newAt : newAt + count)
      if (added || removed) found.push(pair)
      at = pair[0].end
      newAt = pair[1].end
    }
  }
}
