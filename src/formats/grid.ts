import { clip } from '../common/text.ts'
import type { Span, Table } from '../documents/document.ts'
import { DocumentFailure } from '../documents/problems.ts'

export interface GridCell {
  text: string
  colSpan: number
  rowSpan: number
}

/** A longer header is not repeated above its rows. */
export const MAX_HEADER_CHARS = 2000
/** In an Office table, a wider gap between columns is narrowed to this, in every row alike. */
export const MAX_EMPTY_COLUMNS = 3
const MAX_REPEATED_CHARS = 120
const MAX_HEADING_CHARS = 40
/** Spans may add this much for each character that the table really holds, so that a tiny one cannot become huge. */
const FILL_PER_CHAR = 30
const FREE_FILL_CHARS = 2000
/** Once the text may no longer be repeated, an arrow holds its place. These are bounded in the same way. */
const FREE_FILL_PLACES = 20_000

/** Writes a table's rows as Markdown, repeating a merged cell in every place that it covers. */
export class Grid {
  /** By column: the text that reaches down from a row above, and the row at which it stops. */
  #carried: ({ text: string; untilRow: number } | undefined)[] = []
  #row = 0
  #fillChars = FREE_FILL_CHARS
  #fillPlaces = FREE_FILL_PLACES
  #needsRule = true
  /** Where the lines so far lie that follow one another unbroken. */
  #placed: Span | undefined
  #hasHeader = false
  #table: Table | undefined

  /** Where the header and the rows under it lie, as far as `place` has been told. */
  get table(): Table | undefined {
    return this.#table
  }

  /** The row's lines: none for an empty row, and a rule as well under the first that has several cells. */
  addRow(cells: GridCell[]): string[] {
    const texts: string[] = []
    const repeat = (text: string, arrow = ''): void => {
      if (--this.#fillPlaces < 0) throw new DocumentFailure({ code: 'table-too-sparse' })
      const fits = text.length <= this.#fillChars
      if (fits) this.#fillChars -= text.length
      texts.push(fits ? text : arrow)
    }
    const takeCarried = (): boolean => {
      const above = this.#carried[texts.length]
      if (!above || above.untilRow <= this.#row) return false
      repeat(above.text, '↑')
      return true
    }

    const isLone = cells.filter(({ text }) => text.trim() !== '').length === 1
    for (const cell of cells) {
      while (takeCarried());
      const text = cell.text
        .replaceAll('|', '\\|')
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean)
        .join('<br>')
      const short = clip(text, MAX_REPEATED_CHARS)
      const first = texts.length
      this.#fillChars += FILL_PER_CHAR * (text.length + 1)
      this.#fillPlaces += FILL_PER_CHAR * (text.length + 1)
      texts.push(text)
      const end = first + cell.colSpan
      // A lone cell across the table is a caption or a footnote, and says nothing about each column.
      const isCaption = isLone && (first === 0 || text.length > MAX_HEADING_CHARS)
      while (texts.length < end && !(isCaption && cells.length === 1)) repeat(isCaption ? '' : short, '←')
      for (let column = first; cell.rowSpan > 1 && column < end; column++) {
        this.#carried[column] = { text: isCaption && column > first ? '' : short, untilRow: this.#row + cell.rowSpan }
      }
    }
    while (this.#carried.length > 0 && (this.#carried.at(-1)?.untilRow ?? 0) <= this.#row) this.#carried.pop()
    while (texts.length < this.#carried.length) if (!takeCarried()) repeat('')
    this.#row++
    return this.#linesOf(texts)
  }

  /** Notes where the last row's lines were written. `end` is past their line break. A sheet numbers all rows or none. */
  place({ start, end }: Span, rowNumber?: number): void {
    const opening = this.#placed?.end === start ? this.#placed.start : start
    this.#placed = { start: opening, end }
    if (this.#table?.end === start) {
      this.#table.end = end
      if (rowNumber) this.#table.rowNumbers?.push(rowNumber)
    }
    if (this.#needsRule || this.#hasHeader) return
    this.#hasHeader = true
    const header = { start: end - opening <= MAX_HEADER_CHARS ? opening : start, end }
    if (end - header.start <= MAX_HEADER_CHARS)
      this.#table = { ...header, header, delimiter: '|', ...(rowNumber ? { rowNumbers: [] } : {}) }
  }

  /** A span ends with its section of the table. */
  endSection(): void {
    this.#carried = []
  }

  #linesOf(texts: string[]): string[] {
    const filled = texts.filter(Boolean)
    if (filled.length === 0) return []
    const isAboveHeader = this.#needsRule && filled.length === 1 && texts.length !== 2
    // Only in the first column can it stand as a plain title without losing its place.
    if (isAboveHeader && texts[0]) return filled
    const line = `|${texts.map((text) => (text ? ` ${text} |` : ' |')).join('')}`
    if (!this.#needsRule || isAboveHeader) return [line]
    this.#needsRule = false
    return [line, `|${'---|'.repeat(texts.length)}`]
  }
}
