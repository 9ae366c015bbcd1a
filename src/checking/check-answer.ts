import type { Span } from '../documents/document.ts'
import type { Source } from '../documents/source.ts'
import { isAsserted } from './assertion.ts'
import type { Citation } from './citations.ts'
import { type Claim, readAnswer } from './claims.ts'
import { WordWeights } from './context.ts'
import { Corpus, SPAN_BREAK } from './corpus.ts'
import { type Evidence, placeOf, wordsOf } from './evidence.ts'
import { isYear, scaleNotesIn } from './figures.ts'
import { findFigures, MAX_ANCHORS, type Search } from './find-figures.ts'
import { findDates, findExact } from './find-text.ts'
import { ask } from './match-figure.ts'
import { areOpposed, directionOf } from './qualifiers.ts'
import { QuoteFinder } from './quotes.ts'
import { type Calculation, recalculate } from './recalculate.ts'
import { findWorkings } from './working.ts'

export interface CheckRequest {
  sources: Source[]
  question: string
  answer: string
  /** For each source, the sorted spans that the helper was shown. Without it, all that the source's filter leaves. */
  seen?: Span[][]
  /** Figures that we told the helper or the agent, such as how many lines matched. */
  counts?: number[]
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

const GRAVITY: Record<CheckedClaim['verdict'], number> = {
  found: 0,
  calculated: 0,
  elsewhere: 1,
  missing: 2,
  contradicted: 3,
  miscalculated: 4,
}

/** Reads the answer's claims as typed values, finds them, derives what it can of the rest, and reports. No model takes part. */
export function checkAnswer({ sources, question, answer }: CheckRequest): CheckedClaim[] {
  const labels = sources.map(({ label }) => label)
  const { prose, claims, citations } = readAnswer(answer, labels)
  if (claims.length === 0) return []
  const corpus = new Corpus(sources)
  const search = { corpus, weights: new WordWeights(corpus.text), prose, question }
  const workings = findWorkings(
    prose,
    claims.filter((claim) => claim.kind === 'figure'),
  )
  const places = findClaims(claims, new Set(workings.flatMap(({ operands }) => operands)), search)
  const calculations = recalculate(claims, workings, places, search)
  const given = [question, ...labels].join(SPAN_BREAK)

  const checked = new Map<string, CheckedClaim>()
  for (const claim of claims) {
    const { text, kind } = claim
    const found = places.get(claim) ?? []
    const calculation = calculations.get(claim)
    let outcome: CheckedClaim
    if (calculation === 'constant') continue
    if (calculation && (found.length === 0 || calculation.verdict === 'miscalculated' || calculation.isShown))
      outcome = { text, kind, ...calculation }
    else if (found.length === 0) {
      if (!isAsserted(claim, { prose, given, sourceText: corpus.text, isTimed: corpus.isAllSubtitles })) continue
      outcome = { text, kind, verdict: 'missing' }
    } else if (isMinor(claim, given)) continue
    else outcome = { text, kind, ...locate(claim, claims, places, citations, corpus) }
    // What is said twice is reported once, by its worse verdict.
    const earlier = checked.get(text)
    if (!earlier || GRAVITY[outcome.verdict] > GRAVITY[earlier.verdict]) checked.set(text, outcome)
  }
  return [...checked.values()]
}

function findClaims(claims: Claim[], operands: Set<Claim>, search: Search): Map<Claim, Span[]> {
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
  const found = findFigures(
    figures.filter(({ figure }) => !isYear(figure)).map((claim) => ask(claim, prose, scales, operands.has(claim))),
    search,
    anchors,
  )
  for (const claim of figures) {
    // A figure that the answer repeats need have its words beside it only once, unless it has turned from a fall to a rise.
    const direction = directionOf(prose, claim.figure)
    const same = figures.find(
      (other) =>
        other.text === claim.text &&
        found.get(other)?.length &&
        !areOpposed(direction, directionOf(prose, other.figure)),
    )
    const year = isYear(claim.figure)
      ? findExact(corpus.text, { kind: 'year', text: String(claim.figure.value) })
      : undefined
    places.set(claim, year ?? (found.get(claim)?.length ? found.get(claim) : same && found.get(same)) ?? [])
  }
  return places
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
  const span = (cited.length > 0 && spans.find(isCited)) || (spans[0] as Span)
  const evidence = { ...placeOf(corpus, span), ...(claim.kind === 'figure' && wordsOf(corpus, span)) }
  const others = claims.filter((other) => isInSentence(other) && !isMinor(other, ''))
  const [wrong] = cited.length > 0 && !others.some((other) => places.get(other)?.some(isCited)) ? cited : []
  return wrong ? { verdict: 'elsewhere', evidence, cited: wrong.text } : { verdict: 'found', evidence }
}
