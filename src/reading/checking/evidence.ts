import { parse } from 'csv-parse/sync'
import { clip, oneLine } from '../../common/text.ts'
import type { Span } from '../../documents/document.ts'
import type { Place } from '../../documents/view.ts'
import type { Corpus, Origin } from './corpus.ts'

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
  const table = view.tableAt(offset)
  if (sheet) return { ...place, sheet, row: table?.rowNumbers?.[place.first - view.lines.lineAt(table.header.end)] }
  // The lines of a text file are its own. Those of a converted one are ours.
  const section =
    view.document.format === 'text'
      ? undefined
      : view.document.sections.findLast((each) => each.start <= offset && each.title)
  return { ...place, heading: section?.title && clip(section.title, HEADING_CHARS) }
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
  const column = columnOf(
    corpus.originOf(span.start),
    text.slice(line.start, span.end - 1),
    text.slice(line.start, line.end),
  )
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

/** Undefined unless a row of the header lines up with this row, cell for cell or figure for figure. */
function columnOf({ view, offset }: Origin, upToFigure: string, row: string): string | undefined {
  const table = view.tableAt(offset)
  if (!table) return undefined
  const { delimiter, header } = table
  const cellsOf = (line: string): string[] =>
    delimiter === '\t' || delimiter === '|'
      ? line.replaceAll('\\|', '¦').split(delimiter)
      : (parse(`${line}${line.split('"').length % 2 === 0 ? '"' : ''}`, {
          delimiter,
          relax_quotes: true,
          skip_records_with_error: true,
        })[0] ?? [''])
  const cells = cellsOf(row)
  const index = cellsOf(upToFigure).length - 1
  const isFigure = (cell: string): boolean => /^[^\p{L}]*$/u.test(cell) && /[\d—–]/.test(cell)
  for (const line of view.text.slice(header.start, header.end).split(/\r?\n/).reverse()) {
    if (!/[\p{L}\p{N}]/u.test(line)) continue
    const names = cellsOf(line).map((name) => name.trim())
    if (view.document.format !== 'PDF')
      return (names.length === cells.length && clip(names[index] ?? '', HEADING_CHARS)) || undefined
    // A page's layout gives currency signs cells of their own, and often no heading to the labels.
    const filled = names.filter(Boolean)
    const count = cells.filter(isFigure).length
    if (
      count > 1 &&
      isFigure(cells[index] ?? '') &&
      (filled.length === count || (filled.length === count + 1 && /\p{L}/u.test(filled[0] ?? '')))
    ) {
      return clip(filled.at(-cells.slice(index).filter(isFigure).length) ?? '', HEADING_CHARS)
    }
  }
  return undefined
}
