import { sum } from '../../common/text.ts'
import type { OpenSource } from '../../documents/source.ts'
import type { Size } from '../../models/size.ts'
import type { Packer } from '../parts/packing.ts'
import type { Passage } from '../parts/passages.ts'
import { favourDefinitions, weightOfFile } from './code.ts'
import { foldLog } from './fold.ts'
import { scoreTerms } from './scores.ts'
import { STAGE, summaryUnits } from './summary.ts'
import { asksForSummary, type Term, termsOf, type Wanted } from './terms.ts'
import { spread, type Unit, unitsOf } from './units.ts'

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
/** After its best unit, a named source keeps its turn while it scores this share of the best of all. */
const FAIR_SCORE_SHARE = 0.3
/** Units shrink so that every named source has room, but not below this share of a part. */
const MIN_UNIT_SHARE = 0.1
const BACK_MATTER_WEIGHT = 0.3
/** In a summary of a topic, this many passages on the topic come for each that the structure gives. */
const TOPICAL_PER_STRUCTURAL = 3
const CHARS_PER_TOKEN = 3.5

/** As many of the best units as `maxParts` parts will hold, in document order. */
export function chooseParts(
  sources: OpenSource[],
  packer: Packer,
  room: Size,
  maxParts: number,
  wanted: Wanted,
): { parts: Passage[][]; basis: Basis; isWeak: boolean } {
  const isSummary = !wanted.search?.length && asksForSummary(wanted.question)
  const names = sources.map(({ collection, label }) => collection ?? label)
  const unitShare = Math.max(MIN_UNIT_SHARE, maxParts / new Set(names).size)
  const charsEach = (maxParts * Math.min(room.chars, room.tokens * CHARS_PER_TOKEN)) / sources.length
  const units = sources.flatMap((source, index) => {
    if (source.view.document.isLog) return foldLog(source, index, room, wanted)
    return isSummary ? summaryUnits(source, index, room, charsEach) : unitsOf(source, index, room, unitShare)
  })
  const sourceOf = (unit: number): number => units[unit]?.passages[0]?.source ?? 0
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
        : units.some(({ stage }) => stage !== undefined)
          ? 'structure'
          : 'spread'
  const isWeak =
    basis !== 'rarity' && !asksForSummary(wanted.question) && (basis === 'spread' || findsLittle(terms, termScores))
  const fileWeights = sources.map(({ label, collection }) =>
    collection === undefined
      ? 1
      : weightOfFile(label.startsWith(collection) ? label.slice(collection.length) : label, wanted),
  )
  for (const [index, scores] of termScores.entries()) {
    const { text, stage } = units[index] as Unit
    if (sources[sourceOf(index)]?.isCode) favourDefinitions(text, scores, terms)
    const weight = (fileWeights[sourceOf(index)] as number) * (stage === STAGE.backMatter ? BACK_MATTER_WEIGHT : 1)
    if (weight !== 1) for (const [term, score] of scores) scores.set(term, score * weight)
  }
  const stageOf = (index: number): number =>
    (fileWeights[sourceOf(index)] as number) < 1 ? STAGE.backMatter : (units[index]?.stage ?? STAGE.body)
  const ranked = [...Map.groupBy(units.keys(), (index) => names[sourceOf(index)]).values()].map((own) =>
    rank(
      own.map((index) => units[index] as Unit),
      matchesSearch || matchesQuestion ? own.map((index) => termScores[index] as Map<number, number>) : [],
    ).map(({ index, score }) => ({ index: own[index] as number, score })),
  )
  const order = shareFairly(ranked)
  const scoring = order.filter(({ score }) => score > 0).map(({ index }) => index)
  // What matches nothing that was searched for would only cost tokens.
  const candidates =
    basis === 'search' ? scoring : isSummary ? mix(scoring, byStage(ranked, stageOf)) : order.map(({ index }) => index)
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

interface Ranked {
  index: number
  score: number
}

/** The named sources take turns with their best units. The rest follow by score. */
function shareFairly(lists: Ranked[][]): Ranked[] {
  const best = Math.max(...lists.map(([first]) => first?.score ?? 0))
  const placed = lists.flatMap((list) =>
    list.map((unit, place) => {
      const hasTurn = unit.score > 0 && place < VARIED_PICKS && (place === 0 || unit.score >= best * FAIR_SCORE_SHARE)
      return { unit, place, turn: hasTurn ? place : VARIED_PICKS }
    }),
  )
  if (lists.length > 1) placed.sort((a, b) => a.turn - b.turn || b.unit.score - a.unit.score || a.place - b.place)
  return placed.map(({ unit }) => unit)
}

/** Each named source's units by their stage, the sources taking turns. All back matter comes last. */
function byStage(lists: Ranked[][], stageOf: (index: number) => number): number[] {
  return lists
    .flatMap((list) =>
      list
        .map(({ index }) => index)
        .sort((a, b) => stageOf(a) - stageOf(b) || spread(a) - spread(b))
        .map((index, place) => ({ index, place, isBack: Number(stageOf(index) === STAGE.backMatter) })),
    )
    .sort((a, b) => a.isBack - b.isBack || a.place - b.place)
    .map(({ index }) => index)
}

function mix(topical: number[], structural: number[]): number[] {
  const mixed = structural.flatMap((index, place) => [
    ...topical.slice(place * TOPICAL_PER_STRUCTURAL, (place + 1) * TOPICAL_PER_STRUCTURAL),
    index,
  ])
  return [...new Set(mixed)]
}

/** The units' indexes, the best first. */
function rank(units: Unit[], termScores: Map<number, number>[]): Ranked[] {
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
  const order = [...units.keys()].sort((a, b) => (scores[b] as number) - (scores[a] as number) || spread(a) - spread(b))

  const leading = order.splice(0, VARIED_PICKS * 10)
  const picks: number[] = []
  while (picks.length < VARIED_PICKS && leading.length > 0) {
    const now = leading.map((index) => ownScore(index) + (extras[index] as number))
    const [best] = leading.splice(now.indexOf(Math.max(...now)), 1) as [number]
    picks.push(best)
    for (const term of termScores[best]?.keys() ?? []) shares.set(term, (shares.get(term) ?? 1) * REPEAT_SHARE)
  }
  return [...picks, ...leading, ...order].map((index) => ({ index, score: scores[index] as number }))
}
