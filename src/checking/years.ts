/** Tells the year 2050 from a fare of 2050. */
import type { Span } from '../documents/document.ts'
import type { Corpus } from './corpus.ts'
import type { Sightings } from './find-figures.ts'
import { findExact } from './find-text.ts'
import { Slots } from './slots.ts'

const YEAR_BEFORE =
  /(?:(?<!\p{L})(?:in|since|until|during|early|late|year|fiscal|[fc]y|[qh][1-4]|im|jahre?|seit|en|em|nel|в|copyright)|©|(?<!\d)(?:19|20)\d\d[-–/]|\d[./]\d\d?[./]) ?$/iu
const YEAR_AFTER = /^(?: ?(?:[年년]|财年|г\.|год)|[-–/]\d)/
const REACH = 12
const MANY_PLACES = 20

export const isWrittenAsYear = (text: string, { start, end }: Span): boolean =>
  YEAR_BEFORE.test(text.slice(Math.max(0, start - REACH), start)) || YEAR_AFTER.test(text.slice(start + 4, end + 4))

/** A report has its own year on every page, and weighing each of those places as a quantity would be slow. */
export function isCommonYear(corpus: Corpus, value: number): boolean {
  const places = findExact(corpus.text, { kind: 'year', text: String(value) })
  return places.length > MANY_PLACES && places.some((place) => isWrittenAsYear(corpus.text, place))
}

/** True if its best place is plainly an amount, or if the source nowhere uses the number to date something. */
export function standsAsQuantity(corpus: Corpus, { all, sure: [best] }: Sightings): boolean {
  if (!best || dates(corpus, best)) return false
  const isBare = best.end - best.start === 4
  return !isBare || new Slots(corpus).at(best) !== undefined || !all.some((place) => dates(corpus, place))
}

/** As a year in a sentence, or in the name of a section, a column or a row. */
function dates(corpus: Corpus, place: Span): boolean {
  if (!/^\d{4}(?![.,]\d)/.test(corpus.text.slice(place.start, place.end))) return false
  if (isWrittenAsYear(corpus.text, place)) return true
  const { view, offset } = corpus.originOf(place.start)
  const holds = (span: Span | undefined): boolean => span !== undefined && span.start <= offset && offset < span.end
  if (!view.tableAt(offset))
    return holds(view.headingAbove(offset)) || view.document.tables.some(({ header }) => holds(header))
  const row = view.rowAt(offset)
  return row !== undefined && row.cells.length > 1 && holds(row.cells[0])
}
