import { oneLine } from '../common/text.ts'
import type { Span } from '../documents/document.ts'
import type { Source } from '../documents/source.ts'
import { isAsserted } from './assertion.ts'
import { Binder } from './binding.ts'
import { findChangedText } from './changed-text.ts'
import type { Citation } from './citations.ts'
import { type Claim, type FigureClaim, readAnswer } from './claims.ts'
import { stemsOf, WordWeights } from './context.ts'
import { Corpus, SPAN_BREAK } from './corpus.ts'
import { datesIn, readDate } from './dates.ts'
import { asInOriginal, type Evidence, placeOf, wordsOf } from './evidence.ts'
import { isYear, scaleNotesIn } from './figures.ts'
import { findFigures, MAX_ANCHORS, type Search, type Sightings } from './find-figures.ts'
import { findDates, findExact } from './find-text.ts'
import { ask } from './match-figure.ts'
import { numbersIn } from './numbers.ts'
import { areOpposed, directionOf } from './qualifiers.ts'
import { QuoteFinder } from './quotes.ts'
import { type Calculation, recalculate } from './recalculate.ts'
import { findWorkings } from './working.ts'
import { isCommonYear, isWrittenAsYear, standsAsQuantity } from './years.ts'

export interface CheckRequest {
  sources: Source[]
  question: string
  answer: string
  /** For each source, the sorted spans that the helper was shown. Without it, all that the source's filter leaves. */
  seen?: Span[][]
  /** Figures that we told the helper or the agent, such as how many lines matched. */
  counts?: number[]
  /** Our own lines in the material, such as the values and counts of a folded record. */
  remarks?: string[]
}

export type CheckedClaim<Where = Evidence> = { text: string; kind: Claim['kind'] } & (
  | { verdict: 'found'; evidence: Where }
  /** `cited` is the page or line that the answer gives for it. */
  | { verdict: 'elsewhere'; evidence: Where; cited: string }
  | {
      verdict: 'contradicted'
      why: 'place' | 'sign' | 'unit' | 'scale' | 'word'
      /** What stands there instead, as the source writes it. */
      holds: string
      evidence: Where
      /** The names that the answer gives the claim, and those under which its figure really stands. */
      about?: string[]
      belongsTo?: string[]
    }
  | Calculation
  | { verdict: 'missing' }
)

type Contradiction = Omit<Extract<CheckedClaim, { verdict: 'contradicted' }>, 'text' | 'kind'>

const MAX_HOLDS_CHARS = 160
const MAX_NAME_CHARS = 60
const MAX_NAMES = 3
const GRAVITY: Record<CheckedClaim['verdict'], number> = {
  found: 0,
  calculated: 0,
  elsewhere: 1,
  missing: 2,
  contradicted: 3,
  miscalculated: 4,
}

/** Reads the answer's claims as typed values, finds them, derives what it can of the rest, and reports. No model takes part. */
export function checkAnswer({
  sources,
  question,
  answer,
  seen,
  counts = [],
  remarks = [],
}: CheckRequest): CheckedClaim[] {
  const labels = sources.map(({ label }) => label)
  const { prose, claims, citations } = readAnswer(answer, labels)
  if (claims.length === 0) return []
  const corpus = new Corpus(sources, seen)
  const literals = new Map(claims.filter(({ kind }) => kind !== 'figure').map((claim) => [claim.start, claim.text]))
  const spelledOut = ({ start, end }: Span): string =>
    prose.slice(start, end).replace(/[\ue000-\uf8ff]/g, (_, at: number) => ` ${literals.get(start + at) ?? ''} `)
  const search = { corpus, weights: new WordWeights(corpus.text), prose, question, spelledOut }
  const figures = claims.filter((claim) => claim.kind === 'figure')
  const workings = findWorkings(prose, figures)
  const operands = new Set<Claim>(workings.flatMap((working) => working.operands))
  const given = [question, ...labels].join(SPAN_BREAK)
  const { places, sightings, statedYears } = findClaims(claims, operands, search, given)
  const calculations = recalculate(claims, workings, places, search)
  const binder = new Binder(search, figures)

  const against = (why: Contradiction['why'], span: Span): Contradiction => ({
    verdict: 'contradicted',
    why,
    holds: oneLine(corpus.text.slice(span.start, span.end), MAX_HOLDS_CHARS),
    evidence: { ...placeOf(corpus, span), ...wordsOf(corpus, span) },
  })
  const contradictionOf = (claim: Claim, isFound: boolean, isDerived: boolean): Contradiction | undefined => {
    if (claim.kind !== 'figure') {
      const changed = isFound ? undefined : findChangedText(corpus.text, claim)
      return changed && against('word', changed)
    }
    const { all = [], clashing } = sightings.get(claim) ?? {}
    if (clashing?.clash && !isFound) return against(clashing.clash, clashing)
    const misplaced = operands.has(claim) || isDerived ? undefined : binder.misplacement(claim, all)
    if (!misplaced) return undefined
    const shown = (names: string[]): string[] => names.slice(0, MAX_NAMES).map((name) => oneLine(name, MAX_NAME_CHARS))
    const { named, about, belongsTo } = misplaced
    return { ...against('place', named.figure), about: shown(about), belongsTo: shown(belongsTo) }
  }

  const remarked = remarks.join(SPAN_BREAK)
  const remarkedNumbers = new Set(Array.from(numbersIn(remarked), ({ value }) => value))
  const isRemarked = (claim: Claim): boolean =>
    claim.kind === 'figure'
      ? !claim.figure.unit && !claim.figure.scale && remarkedNumbers.has(claim.figure.value)
      : findExact(remarked, { kind: claim.kind === 'moment' ? 'name' : claim.kind, text: claim.text }).length > 0
  const checked = new Map<string, CheckedClaim>()
  for (const claim of claims) {
    const { text, kind } = claim
    const isFound = Boolean(places.get(claim)?.length)
    const calculation = calculations.get(claim)
    if (calculation === 'constant') continue
    if (claim.kind === 'figure' && !claim.figure.unit && counts.includes(claim.figure.value)) continue
    const isWorked = calculation?.verdict === 'miscalculated' || calculation?.isShown
    if ((kind === 'figure' || !isFound) && !isWorked && isRemarked(claim)) continue
    const isClaimed =
      isFound || isAsserted(claim, { prose, given, sourceText: corpus.text, isTimed: corpus.isAllSubtitles })
    const contradiction = isClaimed && !isWorked && contradictionOf(claim, isFound, Boolean(calculation))
    let outcome: CheckedClaim
    if (contradiction) outcome = { text, kind, ...contradiction }
    else if (calculation && (isWorked || !isFound)) outcome = { text, kind, ...calculation }
    else if (!isClaimed || (isFound && isMinor(claim, given) && !statedYears.has(claim))) continue
    else if (isFound) outcome = { text, kind, ...locate(claim, claims, places, citations, corpus) }
    else outcome = { text, kind, verdict: 'missing' }
    // What is said twice is reported once, by its worse verdict.
    const earlier = checked.get(text)
    if (!earlier || GRAVITY[outcome.verdict] > GRAVITY[earlier.verdict]) checked.set(text, outcome)
  }
  return [...checked.values()]
}

function findClaims(
  claims: Claim[],
  operands: Set<Claim>,
  search: Search,
  given: string,
): { places: Map<Claim, Span[]>; sightings: Map<FigureClaim, Sightings>; statedYears: Set<Claim> } {
  const { corpus, prose, question } = search
  const places = new Map<Claim, Span[]>(
    findDates(
      corpus.text,
      claims.filter((claim) => claim.kind === 'moment'),
    ),
  )
  let quotes: QuoteFinder | undefined
  for (const claim of claims) {
    if (claim.kind === 'quote') {
      quotes ??= new QuoteFinder(corpus.text, (offset) => corpus.commasPartCells(offset))
      places.set(claim, quotes.find(claim.text, prose.slice(claim.sentence.start, claim.start)))
    } else if (claim.kind !== 'figure' && claim.kind !== 'moment') places.set(claim, findExact(corpus.text, claim))
  }
  const anchors = [...places.values()]
    .filter((spans) => spans.length <= MAX_ANCHORS)
    .flatMap((spans) => spans.map(({ start }) => start))

  const figures = claims.filter((claim) => claim.kind === 'figure')
  const scales = [...new Set(scaleNotesIn(`${question}\n${prose}`).map(({ scale }) => scale))]
  // A year mostly dates another claim. Where there is none, and the question did not give the year, it is the answer.
  const isStated = ({ figure }: FigureClaim): boolean =>
    claims.every((claim) => claim.kind === 'figure' && isYear(claim.figure)) && !given.includes(String(figure.value))
  const mayBeQuantity = ({ figure }: FigureClaim): boolean =>
    !figure.unit && !isWrittenAsYear(prose, figure) && !isCommonYear(corpus, figure.value)
  const found = findFigures(
    figures
      .filter((claim) => !isYear(claim.figure) || isStated(claim) || mayBeQuantity(claim))
      .map((claim) => ask(claim, prose, scales, operands.has(claim))),
    search,
    anchors,
  )
  for (const [claim, sightings] of found)
    if (isYear(claim.figure) && mayBeQuantity(claim)) claim.figure.isQuantity = standsAsQuantity(corpus, sightings)
  const statedYears = new Set<Claim>()
  for (const [claim, sightings] of found) {
    if (!isYear(claim.figure)) continue
    if (isStated(claim) && sightings.sure[0]?.fits) statedYears.add(claim)
    else found.delete(claim)
  }
  for (const claim of figures) {
    // A figure that the answer repeats need have its words beside it only once, unless it has turned from a fall to a rise.
    const direction = directionOf(prose, claim.figure)
    const same = figures.find(
      (other) =>
        other.text === claim.text &&
        found.get(other)?.sure.length &&
        !areOpposed(direction, directionOf(prose, other.figure)),
    )
    const year =
      isYear(claim.figure) && !statedYears.has(claim)
        ? findExact(corpus.text, { kind: 'year', text: String(claim.figure.value) })
        : undefined
    const sure = [claim, same].map((each) => each && found.get(each)?.sure).find((spans) => spans?.length)
    places.set(claim, year ?? sure ?? daysNamed(claim, search))
  }
  return { places, sightings: found, statedYears }
}

/** "The 17th" is the day of a date, in a line that shares a word with its sentence. */
function daysNamed({ figure, start, sentence }: FigureClaim, { corpus, prose, question }: Search): Span[] {
  if (!/^\d\d?(?:st|nd|rd|th| ?[日号])/.test(prose.slice(start, start + 4))) return []
  const stems = stemsOf(`${prose.slice(sentence.start, sentence.end)} ${question}`)
  return [...datesIn(corpus.text)].filter(
    (date) =>
      date.text.includes(String(figure.value)) &&
      stems.some((stem) => corpus.wordsAround(date).includes(stem)) &&
      readDate(date.text).some(({ day }) => day === figure.value),
  )
}

/** That these are in the source shows nothing. */
const isMinor = (claim: Claim, given: string): boolean =>
  claim.kind === 'figure' && (isYear(claim.figure) || (/^\d+[A-Z]$/.test(claim.text) && given.includes(claim.text)))

/** The best place, unless the answer cites one that also holds it. A citation is wrong if nothing of its sentence is there. */
function locate(
  claim: Claim,
  claims: Claim[],
  places: Map<Claim, Span[]>,
  citations: Citation[],
  corpus: Corpus,
): { verdict: 'found'; evidence: Evidence } | { verdict: 'elsewhere'; evidence: Evidence; cited: string } {
  const { sentence } = claim
  const isInSentence = ({ start }: Span): boolean => start >= sentence.start && start < sentence.end
  const spans = places.get(claim) as Span[]
  const cited = citations.filter(
    (citation) => isInSentence(citation) && placeOf(corpus, spans[0] as Span).unit === citation.unit,
  )
  const isCited = (span: Span): boolean => {
    const { first, last } = placeOf(corpus, span)
    const numbers = [{ first, last }, ...corpus.printedPagesAt(span.start).map((page) => ({ first: page, last: page }))]
    return cited.some(({ ranges }) =>
      ranges.some((range) => numbers.some((own) => own.first <= range.last && own.last >= range.first)),
    )
  }
  const span = (cited.length > 0 && spans.find(isCited)) || asInOriginal(corpus, spans)
  const evidence = { ...placeOf(corpus, span), ...(claim.kind === 'figure' && wordsOf(corpus, span)) }
  const others = claims.filter((other) => isInSentence(other) && !isMinor(other, ''))
  const [wrong] = cited.length > 0 && !others.some((other) => places.get(other)?.some(isCited)) ? cited : []
  return wrong ? { verdict: 'elsewhere', evidence, cited: wrong.text } : { verdict: 'found', evidence }
}
