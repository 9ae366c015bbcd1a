/** Turns the aligned words into edits as a person would name them: changed, moved or renumbered. */
import type { Span } from '../../documents/document.ts'
import { countUpTo } from '../../documents/lines.ts'
import { Aligner, indexRuns, type Pair, pairOf, sharedStarts, sizeOf } from './align.ts'
import { squashed } from './running-lines.ts'
import {
  BROKEN,
  CLAUSE_NUMBER,
  HYPHENATED,
  has,
  MAY_BE_BULLET,
  NAMES_CLAUSE,
  OPENS_LINE,
  type Words,
  wordAt,
} from './words.ts'

export type Sides = [Words, Words]

export interface Edits {
  /** One side is empty where words were only added or removed. */
  changes: Pair[]
  moves: Pair[]
  /** Clause numbers, and references to them, that stand before the same text. */
  renumbered: Pair[]
}

/** So few equal words between two longer differences are chance. */
const MAX_CHANCE_WORDS = 3
/** A shorter phrase turns up elsewhere without having been moved. */
const MIN_MOVED_WORDS = 10
const MOVE_ANCHOR_WORDS = 5
/** Two moved runs this close on both sides are one passage with an edit in it. */
const MAX_EDIT_IN_MOVE = 30
const MAX_SLIDE_WORDS = 50
const ENDS_SENTENCE = /^[.!?。;:]$/

/** `running` holds the running lines, which a format without pages shows once. */
export function findEdits(sides: Sides, running: Set<string>): Edits {
  const [old, later] = sides
  const aligner = new Aligner(old.keys, later.keys)
  const whole = pairOf(0, old.keys.length, 0, later.keys.length)
  const differences = slid(sides, joined(aligner.differences(whole)))
  const moves = findMoves(sides, differences)
  const changes = withoutMoves(differences, moves)
  const equal = between(whole, differences)
  for (const move of moves) {
    const inner = joined(aligner.differences(move))
    for (const pair of inner) changes.push(pair)
    for (const pair of between(move, inner)) equal.push(pair)
  }

  let renumbered: Pair[] = []
  for (const [{ start, end }, other] of equal)
    for (let at = start, newAt = other.start; at < end; at++, newAt++) {
      if (!has(old, at, CLAUSE_NUMBER | HYPHENATED) && !has(later, newAt, HYPHENATED)) continue
      if (has(old, at, BROKEN) || has(later, newAt, BROKEN) || wordAt(old, at) === wordAt(later, newAt)) continue
      const list = has(old, at, CLAUSE_NUMBER) ? renumbered : changes
      list.push(pairOf(at, at + 1, newAt, newAt + 1))
    }
  // One number alone is no shift.
  if (renumbered.length === 1) changes.push(...renumbered.splice(0))
  renumbered = renumbered.sort(byPlace)

  const numbersOf = ([a, b]: Pair): string => `${wordAt(old, a.start)} ${wordAt(later, b.start)}`
  const shifts = new Set(renumbered.map(numbersOf))
  const followsShift = (pair: Pair): boolean =>
    pair.every((span) => sizeOf(span) === 1) &&
    shifts.has(numbersOf(pair)) &&
    NAMES_CLAUSE.test(wordAt(old, pair[0].start - 1))
  const real = changes.filter((pair) => !isLayout(sides, pair, running)).sort(byPlace)
  return {
    changes: real.filter((pair) => !followsShift(pair)),
    moves,
    renumbered: [...renumbered, ...real.filter(followsShift)],
  }
}

export const byPlace = (a: Pair, b: Pair): number => a[1].start - b[1].start || a[0].start - b[0].start

export const spanning = (first: Pair, last: Pair): Pair =>
  pairOf(first[0].start, last[0].end, first[1].start, last[1].end)

/** What the sorted pairs leave of `whole`. */
function between(whole: Pair, pairs: Pair[]): Pair[] {
  return Array.from({ length: pairs.length + 1 }, (_, index) => {
    const [previous, next] = [pairs[index - 1], pairs[index]]
    const from = (side: 0 | 1): number => previous?.[side].end ?? whole[side].start
    const to = (side: 0 | 1): number => next?.[side].start ?? whole[side].end
    return pairOf(from(0), to(0), from(1), to(1))
  })
}

function joined(differences: Pair[]): Pair[] {
  const weight = (pair: Pair): number => Math.max(...pair.map(sizeOf))
  const result: Pair[] = []
  for (let pair of differences) {
    for (let last = result.at(-1); last; last = result.at(-1)) {
      const gap = pair[0].start - last[0].end
      if (gap > MAX_CHANCE_WORDS || gap >= Math.min(weight(last), weight(pair))) break
      pair = spanning(last, pair)
      result.pop()
    }
    result.push(pair)
  }
  return result
}

/** "a [b a] c" and "[a b] a c" are the same insertion. Takes the one that starts and ends with a sentence or line. */
function slid(sides: Sides, differences: Pair[]): Pair[] {
  for (const [index, pair] of differences.entries()) {
    if (pair.every((span) => sizeOf(span) > 0)) continue
    const side = sizeOf(pair[0]) > 0 ? 0 : 1
    const [words, { start, end }] = [sides[side], pair[side]]
    const { keys } = words
    const floor = Math.max(differences[index - 1]?.[side].end ?? 0, start - MAX_SLIDE_WORDS)
    const ceiling = Math.min(differences[index + 1]?.[side].start ?? keys.length, end + MAX_SLIDE_WORDS)
    const edge = (at: number): number =>
      (at === keys.length || has(words, at, OPENS_LINE) ? 2 : 0) + Number(ENDS_SENTENCE.test(wordAt(words, at - 1)))
    const score = (by: number): number => edge(start + by) + edge(end + by)
    let step = 0
    while (start + step > floor && keys[start + step - 1] === keys[end + step - 1]) step--
    let best = step
    while (end + step < ceiling && keys[start + step] === keys[end + step]) if (score(++step) > score(best)) best = step
    differences[index] = pairOf(pair[0].start + best, pair[0].end + best, pair[1].start + best, pair[1].end + best)
  }
  return differences
}

/** Passages that were removed in one place and added in another, in the old order. */
function findMoves(sides: Sides, differences: Pair[]): Pair[] {
  const [old, later] = [sides[0].keys, sides[1].keys]
  const spansOf = (side: 0 | 1): Span[] => differences.map((pair) => pair[side])
  // Which difference each word lies in, from 1. It is 0 for a word that is equal or already taken.
  const [owners, newOwners] = ([0, 1] as const).map((side) => {
    const list = new Int32Array(sides[side].keys.length)
    for (const [index, { start, end }] of spansOf(side).entries()) list.fill(index + 1, start, end)
    return list
  }) as [Int32Array, Int32Array]
  const anchors = sharedStarts(
    indexRuns(old, spansOf(0), MOVE_ANCHOR_WORDS),
    indexRuns(later, spansOf(1), MOVE_ANCHOR_WORDS),
  )
  const moves: { pair: Pair; equalWords: number; owner: number; newOwner: number }[] = []
  for (const [at, newAt] of anchors) {
    const [owner, newOwner] = [owners[at], newOwners[newAt]]
    if (!owner || !newOwner) continue
    const matches = (step: number): boolean =>
      owners[at + step] === owner && newOwners[newAt + step] === newOwner && old[at + step] === later[newAt + step]
    if (!matches(0)) continue
    let [from, to] = [0, 0]
    while (matches(from - 1)) from--
    while (matches(to)) to++
    let pair = pairOf(at + from, at + to, newAt + from, newAt + to)
    let equalWords = to - from
    const last = moves.at(-1)
    const isNear = (side: 0 | 1, list: Int32Array): boolean => {
      const gap = pair[side].start - (last?.pair[side].end ?? -Infinity)
      return gap >= 0 && gap <= MAX_EDIT_IN_MOVE && !list.subarray(pair[side].start - gap, pair[side].start).includes(0)
    }
    if (last?.owner === owner && last.newOwner === newOwner && isNear(0, owners) && isNear(1, newOwners)) {
      pair = spanning(last.pair, pair)
      equalWords += last.equalWords
      moves.pop()
    }
    owners.fill(0, pair[0].start, pair[0].end)
    newOwners.fill(0, pair[1].start, pair[1].end)
    moves.push({ pair, equalWords, owner, newOwner })
  }
  return moves.filter(({ equalWords }) => equalWords >= MIN_MOVED_WORDS).map(({ pair }) => pair)
}

/** What is left of the differences once the moved passages are taken out. */
function withoutMoves(differences: Pair[], moves: Pair[]): Pair[] {
  const cutter = (side: 0 | 1): ((span: Span) => Span[]) => {
    const cuts = moves.map((pair) => pair[side]).sort((a, b) => a.start - b.start)
    const starts = cuts.map(({ start }) => start)
    return ({ start, end }) => {
      const inside = cuts.slice(countUpTo(starts, start - 1), countUpTo(starts, end - 1))
      return [start, ...inside.map((cut) => cut.end)]
        .map((from, index) => ({ start: from, end: inside[index]?.start ?? end }))
        .filter((piece) => sizeOf(piece) > 0)
    }
  }
  const [cutOld, cutNew] = [cutter(0), cutter(1)]
  return differences.flatMap(([old, later]) => {
    const [removed, added] = [cutOld(old), cutNew(later)]
    return Array.from(
      { length: Math.max(removed.length, added.length) },
      (_, index): Pair => [
        removed[index] ?? { start: old.end, end: old.end },
        added[index] ?? { start: later.end, end: later.end },
      ],
    )
  })
}

/** Whether the two stretches differ only in bullets, in a break after a hyphen, or by a running line. */
function isLayout(sides: Sides, pair: Pair, running: Set<string>): boolean {
  let isBroken = false
  const [old, later] = sides.map((words, side) => {
    const { start, end } = pair[side] as Span
    const own: string[] = []
    for (let at = start; at < end; at++) {
      isBroken ||= has(words, at, BROKEN)
      if (!has(words, at, MAY_BE_BULLET)) own.push(wordAt(words, at))
    }
    return own.join(' ')
  }) as [string, string]
  if (old === later) return true
  if (isBroken && old.replace(/\s/g, '') === later.replace(/\s/g, '')) return true
  const side = old === '' ? 1 : 0
  const isWholeLine = has(sides[side], pair[side].start, OPENS_LINE)
  return (old === '' || later === '') && isWholeLine && running.has(squashed(old + later))
}
