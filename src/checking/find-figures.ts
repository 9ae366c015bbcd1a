import { sum } from '../common/text.ts'
import type { Span } from '../documents/document.ts'
import type { FigureClaim } from './claims.ts'
import { namesIn, stemsOf, type WordWeights } from './context.ts'
import type { Corpus } from './corpus.ts'
import { isYear, significantDigits } from './figures.ts'
import { type Asked, agreement, type Clash, leadingDigits, leadingDigitsFor } from './match-figure.ts'
import { numbersIn } from './numbers.ts'
import { keyBefore } from './slots.ts'

/** A place where a figure's value stands, and the log of the odds that this is no chance. */
export interface Sighting extends Span {
  odds: number
  /** Whether anything but its digits speaks for it. */
  fits: boolean
  /** How much of the odds the words around it give. */
  fit: number
  clash?: Clash
}

export interface Sightings {
  /** Every place that holds the figure. */
  all: Sighting[]
  /** Those that are unlikely to hold it by chance, the best first. */
  sure: Sighting[]
  /** The place that the answer's words point to, if its digits stand there with another sign, unit or scale. */
  clashing?: Sighting
}

export interface Search {
  corpus: Corpus
  weights: WordWeights
  prose: string
  question: string
  /** A stretch of the prose with its quotes and code put back. */
  spelledOut(span: Span): string
}

/** Only so many shared words count, since the words of one sentence do not occur by separate chances. */
const MAX_WORDS = 3
const QUESTION_WEIGHT = 0.6
/** A neighbouring line may be the same sentence, or in a log another record. */
const OFF_LINE_WEIGHT = 0.9
const KEPT_SIGHTINGS = 200
/** Evidence this close to other evidence is on the same table or in the same passage. */
const NEAR_CHARS = 1500
/** What stands in more places than this points to none of them. */
export const MAX_ANCHORS = 3
const SAME_LINE_ODDS = 2
/** Given where no words can be shared, as in a formula or another script, since their absence then says nothing. */
const UNPROVABLE_ODDS = 1.5
const NEEDED_ODDS = 3
const FEW_NUMBERS = 60
/** A number with fewer telling digits stands in every text. */
export const MIN_DIGITS_ALONE = 2.7

/** Where each figure stands. `anchors` are other evidence. */
export function findFigures(asked: Asked[], search: Search, anchors: number[]): Map<FigureClaim, Sightings> {
  const { sightings, numberCount } = sight(asked, search)
  const { length } = search.corpus.text
  // A short source has few numbers to hit by chance, and few words to prove anything with.
  const needed = Math.log(numberCount + 1) + Math.min(NEEDED_ODDS, Math.log((numberCount + 1) / FEW_NUMBERS))
  const passes = ({ claim }: Asked, { odds, fits }: Sighting): boolean =>
    odds >= needed && (fits || significantDigits(claim.figure) >= MIN_DIGITS_ALONE)
  const sure = asked.flatMap((each) =>
    (sightings.get(each) ?? [])
      .filter((sighting) => !sighting.clash && !isYear(each.claim.figure) && passes(each, sighting))
      .slice(0, MAX_ANCHORS)
      .map(({ start }) => ({ start, of: each.claim.figure.value })),
  )
  const others = [...sure, ...anchors.map((start) => ({ start, of: Number.NaN }))]
  const nearOdds = Math.max(0, Math.log(length / NEAR_CHARS / 2 / Math.sqrt(others.length + 1)))
  return new Map(
    asked.map((each) => {
      const own = sightings.get(each) ?? []
      const all = own.filter(({ clash }) => !clash)
      const ranked = all.map((sighting) => {
        const line = search.corpus.lineAround(sighting.start)
        const near = others.filter(
          ({ start, of }) => of !== each.claim.figure.value && Math.abs(start - sighting.start) < NEAR_CHARS,
        )
        const sharesLine = near.some(({ start }) => start >= line.start && start <= line.end)
        return {
          ...sighting,
          odds: sighting.odds + (near.length > 0 ? nearOdds : 0) + (sharesLine ? SAME_LINE_ODDS : 0),
          fits: sighting.fits || sharesLine,
        }
      })
      const sure = ranked.filter((sighting) => passes(each, sighting)).sort(byOdds)
      const isTelling = significantDigits(each.claim.figure) >= MIN_DIGITS_ALONE
      const isShort = numberCount < FEW_NUMBERS
      const leastFit = isTelling || isShort ? 0 : UNPROVABLE_ODDS
      const clashing = own.find(
        ({ clash, odds, fit }) => clash && odds >= needed && (fit > leastFit || (isTelling && isShort)),
      )
      return [each.claim, { all, sure, clashing: sure.length > 0 ? undefined : clashing }]
    }),
  )
}

const byOdds = (a: Sighting, b: Sighting): number => b.odds - a.odds || a.start - b.start

/** One pass over the source's numbers, each of which is tried only against the figures with its leading digits. */
function sight(
  asked: Asked[],
  { corpus, weights, question, spelledOut }: Search,
): { sightings: Map<Asked, Sighting[]>; numberCount: number } {
  const questionStems = stemsOf(question)
  const byDigits = new Map<number, { each: Asked; fitOf(span: Span): number }[]>()
  const sightings = new Map(asked.map((each) => [each, [] as Sighting[]]))
  for (const each of asked) {
    const sentence = `${each.claim.lead ?? ''} ${spelledOut(each.claim.sentence)}`
    const own = stemsOf(sentence)
    const stems = [...new Set([...own, ...questionStems])]
    const unprovable =
      stems.length === 0 || each.isOperand || !weights.sharesScriptWith(sentence + question) ? UNPROVABLE_ODDS : 0
    const names = new Set(namesIn(sentence).map(({ word }) => word))
    const namesAnother = namesIn(sentence).some(({ word, isCapital }) => isCapital && weights.lacks(word))
    const fitOf = (span: Span): number => {
      const around = corpus.wordsAround(span)
      const { start, end } = corpus.lineAround(span.start)
      const line = corpus.text.slice(start, end).toLowerCase()
      const shared = stems
        .filter((stem) => around.includes(stem))
        .map(
          (stem) =>
            weights.of(stem) * (line.includes(stem) ? 1 : OFF_LINE_WEIGHT) * (own.includes(stem) ? 1 : QUESTION_WEIGHT),
        )
      // A column or a key may go by a name too short to have a stem.
      const field = shared.length > 0 ? '' : (corpus.columnAt(span.start) ?? keyBefore(corpus.text, span.start) ?? '')
      const file = shared.length > 0 ? '' : corpus.scopeAt(span.start).file
      if ([field, file].some((name) => name && names.has(name.toLowerCase()))) return UNPROVABLE_ODDS
      // A short figure under the right header may be any row's, so it is not that of a name which the source lacks.
      const isOfUnnamedRow =
        corpus.tableAt(span.start) && stemsOf(line).length > 0 && !stems.some((stem) => line.includes(stem))
      if (isOfUnnamedRow && namesAnother && significantDigits(each.claim.figure) < MIN_DIGITS_ALONE) return unprovable
      return (
        unprovable +
        sum(
          shared
            .sort((a, b) => b - a)
            .slice(0, MAX_WORDS)
            .map((weight, rank) => weight / (rank + 1)),
        )
      )
    }
    for (const key of leadingDigitsFor(each)) byDigits.set(key, [...(byDigits.get(key) ?? []), { each, fitOf }])
  }

  let numberCount = 0
  for (const number of asked.length > 0 ? numbersIn(corpus.text, (offset) => corpus.commasPartCells(offset)) : []) {
    numberCount++
    for (const { each, fitOf } of byDigits.get(leadingDigits(number.value)) ?? []) {
      const agreed = agreement(each, number, corpus)
      if (!agreed) continue
      const fit = fitOf(number)
      const list = sightings.get(each) as Sighting[]
      list.push({ ...agreed.span, clash: agreed.clash, fit, odds: agreed.odds + fit, fits: fit > 0 || agreed.sameUnit })
      if (list.length > 2 * KEPT_SIGHTINGS) list.sort(byOdds).length = KEPT_SIGHTINGS
    }
  }
  for (const list of sightings.values()) list.sort(byOdds)
  return { sightings, numberCount }
}
