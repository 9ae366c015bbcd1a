import type { Span } from '../documents/document.ts'
import { type Claim, figuresIn } from './claims.ts'
import { stemsOf } from './context.ts'
import type { Known } from './derive.ts'
import { isYear } from './figures.ts'
import type { Search } from './find-figures.ts'
import { UNITS } from './units.ts'

/** A longer row has too many pairs for a step between two of them to prove anything. */
const MAX_ROW_FIGURES = 4
const MAX_ROWS = 3
/** How far before a figure the answer names its row. */
const ROW_NAME_REACH = 40
/** A word that is rare enough to name a row stands in few. */
const MAX_NAMED_ROWS = 12

const knownIn = (text: string): Known[] =>
  figuresIn(text)
    .filter((figure) => !isYear(figure))
    .map((figure) => ({ figure, text: text.slice(figure.start, figure.end) }))

/** What a found claim gives to reckon with. A date or a time is a number of seconds. */
export function operandsIn(claim: Claim): Known[] {
  if (claim.kind === 'figure') return isYear(claim.figure) ? [] : [claim]
  if (claim.kind !== 'moment') return claim.kind === 'quote' || claim.kind === 'code' ? knownIn(claim.text) : []
  const [{ year = 2001, month = 1, day = 1, hour = 0, minute = 0, second = 0 } = {}] = claim.readings
  const value = Date.UTC(year, month - 1, day, hour, minute, second) / 1000
  return [{ text: claim.text, figure: { start: 0, end: 0, value, step: 1, unit: UNITS.get('s') } }]
}

/** The figures of the source's rows that a claim's sentence is about: those of its evidence, then those that it names. */
export function rowsAbout(claim: Claim, evidence: Span[], { corpus, weights, prose }: Search): Known[][] {
  const stems = stemsOf(prose.slice(Math.max(claim.sentence.start, claim.start - ROW_NAME_REACH), claim.start))
  const { text } = corpus
  const named = stems
    .toSorted((a, b) => weights.of(b) - weights.of(a))
    .flatMap((stem) => {
      const starts: number[] = []
      for (const spelling of new Set([stem, stem.charAt(0).toUpperCase() + stem.slice(1)])) {
        for (
          let at = text.indexOf(spelling);
          at >= 0 && starts.length <= MAX_NAMED_ROWS;
          at = text.indexOf(spelling, at + 1)
        )
          starts.push(at)
      }
      return starts.length > MAX_NAMED_ROWS ? [] : starts
    })
  const lines = [...evidence.map(({ start }) => start), ...named].map((offset) => corpus.lineAround(offset))
  // In CSV, "1204,980" is two figures, and only a comma in quotation marks is part of one.
  const rowText = ({ start, end }: Span): string =>
    corpus.commasPartCells(start)
      ? text
          .slice(start, end)
          .split('"')
          .map((stretch, index) => (index % 2 ? stretch : stretch.replaceAll(',', '\t')))
          .join('"')
      : text.slice(start, end)
  const rows = [...new Set(lines.map(rowText))].map(knownIn)
  return rows.filter(({ length }) => length >= 2 && length <= MAX_ROW_FIGURES).slice(0, MAX_ROWS)
}
