import { clip, oneLine } from '../common/text.ts'
import type { Span } from '../documents/document.ts'
import type { Place } from '../documents/view.ts'
import type { Corpus } from './corpus.ts'

export interface Evidence extends Place {
  source: number
  /** What a person can open, where a line number is not that. */
  sheet?: string
  row?: number
  heading?: string
  /** The row or the words that a figure stands in, and the heading of its column. */
  words?: string
  column?: string
}

const WORDS_CHARS = 100
const LABEL_CHARS = 50
const HEADING_CHARS = 40

export function placeOf(corpus: Corpus, { start, end }: Span): Evidence {
  const { source, view, offset } = corpus.originOf(start)
  const place = { ...view.placeOf({ start: offset, end: offset + end - start }), source }
  if (place.unit !== 'line') return place
  const sheet = view.pageAt(offset)?.title
  if (sheet) return { ...place, sheet, row: view.rowAt(offset)?.number }
  // The lines of a text file are its own. Those of a converted one are ours.
  const section = view.document.isVerbatim
    ? undefined
    : view.document.sections.findLast((each) => each.start <= offset && each.title)
  return { ...place, heading: section?.title && clip(section.title, HEADING_CHARS) }
}

/** The best of the places. Where that is in a query's result which only repeats a row of a source, it is that row. */
export function asInOriginal(corpus: Corpus, places: Span[]): Span {
  const best = places[0] as Span
  if (!corpus.isDerivedAt(best.start)) return best
  const cellsAt = (place: Span): string[] => {
    const { view, offset } = corpus.originOf(place.start)
    // A query gives 1275 for a cell that shows 1,275.
    return view.rowAt(offset)?.cells.flatMap(({ text, value }) => (text ? String(value ?? text) : [])) ?? []
  }
  const cells = cellsAt(best)
  const repeats = (place: Span): boolean => {
    const own = cellsAt(place)
    return cells.every((cell) => own.includes(cell))
  }
  // A figure alone may be a count or a sum that some cell happens to equal.
  return (cells.length > 1 && places.find((place) => !corpus.isDerivedAt(place.start) && repeats(place))) || best
}

/** Lets the agent see a wrong row or year for itself. */
export function wordsOf(corpus: Corpus, span: Span): Pick<Evidence, 'words' | 'column'> {
  const { text } = corpus
  const line = corpus.lineAround(span.start)
  const tidy = (start: number, end: number): string =>
    oneLine(text.slice(start, end).replace(/\$\t/g, '$').replace(/\t+/g, ' | '), WORDS_CHARS * 4).replace(
      /^\| | \|$/g,
      '',
    )
  const whole = tidy(line.start, line.end)
  const column = oneLine(corpus.columnAt(span.end - 1) ?? '', HEADING_CHARS) || undefined
  if (whole.length <= WORDS_CHARS) return { words: whole, column }
  if (corpus.tableAt(span.start) && span.start - line.start > LABEL_CHARS) {
    return { words: `${clip(whole, LABEL_CHARS)} ${tidy(span.start, span.end)}`, column }
  }
  const start = Math.max(line.start, span.start - LABEL_CHARS)
  const end = Math.min(line.end, start + WORDS_CHARS)
  const words = tidy(start, end)
  return {
    words:
      (start > line.start ? words.replace(/^(?:[a-z]{1,12} )?/i, '…') : words).toWellFormed() +
      (end < line.end ? '…' : ''),
    column,
  }
}
