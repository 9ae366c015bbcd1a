import { sum } from '../../common/text.ts'
import type { OpenSource } from '../../documents/source.ts'
import type { Size } from '../../models/size.ts'
import type { Packer } from '../parts/packing.ts'
import type { Passage } from '../parts/passages.ts'
import { foldLog } from './fold.ts'
import { scoreTerms } from './scores.ts'
import { asksForSummary, type Term, termsOf, type Wanted } from './terms.ts'
import { type Unit, unitsOf } from './units.ts'

/** What decided which passages are read. `rarity` is for a log in which no word was found, `structure` for a summary. */
export type Basis = 'search' | 'question' | 'rarity' | 'structure' | 'spread'

/** A match lends this share of its score to the fragments beside it, where its statement may begin or end. */
const NEIGHBOUR_SHARE = 0.3
/** A term that a chosen unit holds counts this much less in the next, so that each thing asked for gets its place. */
const REPEAT_SHARE = 0.6
const VARIED_PICKS = 12
/** Units that are tried in the room that the best leave. */
const FILLERS = 8
/** A word in more than half of the units scores less than this, and ranks nothing. */
const MIN_TELLING_SCORE = 0.7
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2

/** As many of the best units as `maxParts` parts will hold, in document order. */
export function chooseParts(
  sources: OpenSource[],
  packer: Packer,
  room: Size,
  maxParts: number,
  wanted: Wanted,
): { parts: Passage[][]; basis: Basis; isWeak: boolean } {
  const units = sources.flatMap((source, index) =>
    source.view.document.isLog ? foldLog(source, index, room, wanted) : unitsOf(source, index, room),
  )
  const terms = termsOf(wanted)
  const termScores = scoreTerms(units, terms)
  const matchesSearch = termScores.some((scores) => [...scores.keys()].some((index) => terms[index]?.isFromSearch))
  const matchesQuestion = termScores.some((scores) =>
    [...scores].some(([index, score]) => score / (terms[index]?.weight ?? 1) >= MIN_TELLING_SCORE),
  )
  const basis = matchesSearch
    ? 'search'
    : matchesQuestion
      ? 'question'
      : units.some(({ prior }) => prior > 0)
        ? 'rarity'
        : 'spread'
  const isWeak =
    basis !== 'rarity' && !asksForSummary(wanted.question) && (basis === 'spread' || findsLittle(terms, termScores))
  const { order, scoring } = rank(units, matchesSearch || matchesQuestion ? termScores : [])
  // What matches nothing that was searched for would only cost tokens.
  const candidates = basis === 'search' ? order.slice(0, scoring) : order
  const pack = (chosen: number[]): Passage[][] =>
    packer.pack(chosen.toSorted((a, b) => a - b).flatMap((index) => (units[index] as Unit).passages))
  const fits = (chosen: number[]): boolean => pack(chosen).length <= maxParts

  let [fitting, tooMany] = [1, 2]
  while (tooMany <= candidates.length && fits(candidates.slice(0, tooMany))) [fitting, tooMany] = [tooMany, tooMany * 2]
  while (tooMany - fitting > 1) {
    const middle = (fitting + tooMany) >> 1
    if (middle <= candidates.length && fits(candidates.slice(0, middle))) fitting = middle
    else tooMany = middle
  }
  const chosen = candidates.slice(0, fitting)
  for (const filler of candidates.slice(fitting + 1, fitting + 1 + FILLERS))
    if (fits([...chosen, filler])) chosen.push(filler)
  return { parts: pack(chosen).slice(0, maxParts), basis, isWeak }
}

/** Whether no phrase is found whole, and under half of the words. A year is found in any language, so it proves nothing. */
function findsLittle(terms: Term[], termScores: Map<number, number>[]): boolean {
  const found = new Set(termScores.flatMap((scores) => [...scores.keys()].map((index) => terms[index])))
  const isSearched = terms.some(({ isFromSearch }) => isFromSearch)
  const asked = terms.filter(({ text, isFromSearch }) => isFromSearch === isSearched && /\p{L}/u.test(text))
  if (asked.length === 0) return !terms.some((term) => term.isFromSearch === isSearched && found.has(term))
  if (asked.some((term) => term.isPhrase && found.has(term))) return false
  const words = asked.filter(({ isWord }) => isWord)
  return words.filter((word) => found.has(word)).length < Math.max(1, words.length / 2)
}

/** The units' indexes, the best first, and how many of them score at all. */
function rank(units: Unit[], termScores: Map<number, number>[]): { order: number[]; scoring: number } {
  const shares = new Map<number, number>()
  const ownScore = (index: number): number =>
    sum([...(termScores[index] ?? [])].map(([term, score]) => score * (shares.get(term) ?? 1)))
  const own = units.map((_, index) => ownScore(index))
  const extras = units.map(
    ({ prior, isFragment }, index) =>
      prior +
      (isFragment
        ? NEIGHBOUR_SHARE * Math.max(0, Math.max(own[index - 1] ?? 0, own[index + 1] ?? 0) - (own[index] as number))
        : 0),
  )
  const scores = own.map((score, index) => score + (extras[index] as number))
  // Equal scores are taken evenly from the whole text, so that a question with no telling word gets a survey.
  const spread = (index: number): number => (index * GOLDEN_RATIO) % 1
  const order = [...units.keys()].sort((a, b) => (scores[b] as number) - (scores[a] as number) || spread(a) - spread(b))

  const leading = order.splice(0, VARIED_PICKS * 10)
  const picks: number[] = []
  while (picks.length < VARIED_PICKS && leading.length > 0) {
    const now = leading.map((index) => ownScore(index) + (extras[index] as number))
    const [best] = leading.splice(now.indexOf(Math.max(...now)), 1) as [number]
    picks.push(best)
    for (const term of termScores[best]?.keys() ?? []) shares.set(term, (shares.get(term) ?? 1) * REPEAT_SHARE)
  }
  return { order: [...picks, ...leading, ...order], scoring: scores.filter(Boolean).length }
}
