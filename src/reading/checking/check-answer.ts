import type { Span } from '../../documents/document.ts'
import { countUpTo } from '../../documents/lines.ts'
import { type OpenSource, openSource, type Source } from '../../documents/source.ts'
import type { Place } from '../../documents/view.ts'
import { type Claim, findClaims, findFigures, westernDigits } from './claims.ts'
import { locateFigures, type Sighting, valueOfFigure } from './figures.ts'
import { QuoteFinder } from './quotes.ts'
import { CharacterFolding } from './skeleton.ts'

export interface CheckRequest {
  sources: Source[]
  question: string
  answer: string
}

export interface CheckedClaim {
  text: string
  isQuote: boolean
  found?: Place & { source: number }
}

/** Keeps a quote from matching across two spans that are apart in the document. */
const SPAN_BREAK = '\n≠≠\n'

/** Looks for each quote and figure of the answer in the material. No model takes part. */
export function checkAnswer({ sources, question, answer }: CheckRequest): CheckedClaim[] {
  const folding = new CharacterFolding()
  const claims = ownClaims(answer, [question, ...sources.map(({ label }) => label)], folding)
  const best = new Map<Claim, Sighting & Required<Pick<CheckedClaim, 'found'>>>()
  for (const [source, packed] of claims.length > 0 ? sources.entries() : []) {
    const opened = openSource(packed)
    const { text, offsetInDocument } = joinSpans(opened)
    const commaSeparates = opened.view.document.tables[0]?.delimiter === ','
    const sightings = locateFigures(text, claims.filter(isFigure), commaSeparates)
    const missing = claims.filter((claim) => !isFigure(claim) && !best.has(claim))
    const finder = new QuoteFinder(missing.length > 0 ? text : '', folding, commaSeparates)
    for (const claim of missing) {
      const offset = finder.find(claim.text)
      if (offset !== undefined) sightings.set(claim, { offset, likeness: 0 })
    }
    for (const [claim, sighting] of sightings) {
      if (sighting.likeness <= (best.get(claim)?.likeness ?? -1)) continue
      const start = offsetInDocument(sighting.offset)
      best.set(claim, { ...sighting, found: { ...opened.view.placeOf({ start, end: start }), source } })
    }
  }
  return claims.map((claim) => ({ text: claim.text, isQuote: claim.kind === 'quote', found: best.get(claim)?.found }))
}

const isFigure = ({ kind }: Claim): boolean => kind === 'figure'

/** What the answer only repeats from the question, or from a source's name, it does not claim. */
function ownClaims(answer: string, [question = '', ...labels]: string[], folding: CharacterFolding): Claim[] {
  const asked = new QuoteFinder([question, ...labels].join(SPAN_BREAK), folding)
  const askedValues = new Set(findFigures(question).map(({ text }) => valueOfFigure(text)))
  const names = labels.flatMap((label) => [label, label.replace(/^.*[\\/]/, '')]).filter((name) => /\D/.test(name))
  const unnamed = names.reduce(
    (text, name) => (/\d/.test(name) ? text.replaceAll(name, name.replace(/\d/g, '_')) : text),
    answer,
  )
  const figures = findClaims(unnamed).filter(({ kind }) => kind !== 'quote')
  const quotes = findClaims(answer).filter(({ kind }) => kind === 'quote')
  return [...quotes, ...figures].filter((claim) =>
    isFigure(claim) ? !askedValues.has(valueOfFigure(claim.text)) : asked.find(claim.text) === undefined,
  )
}

function joinSpans({ view, spans }: OpenSource): { text: string; offsetInDocument(offset: number): number } {
  const { ownText } = view
  const starts: number[] = []
  let length = 0
  for (const { start, end } of spans) {
    starts.push(length)
    length += end - start + SPAN_BREAK.length
  }
  return {
    text: westernDigits(spans.map(({ start, end }) => ownText.slice(start, end)).join(SPAN_BREAK)),
    offsetInDocument(offset) {
      const index = countUpTo(starts, offset) - 1
      return (spans[index] as Span).start + offset - (starts[index] as number)
    },
  }
}
