import { clip } from '../common/text.ts'

export interface GridCell {
  text: string
  colSpan: number
  rowSpan: number
}

const MAX_SPANNED_COLUMNS = 256
const MAX_REPEATED_CHARS = 120
const MAX_HEADING_CHARS = 40
/** Spans may add this much for each character that the table really holds, so that a tiny one cannot become huge. */
const FILL_PER_CHAR = 30
const FREE_FILL_CHARS = 2000

/** Writes a table's rows as Markdown, repeating a merged cell in every place that it covers. */
export class Grid {
  /** By column: the text that reaches down from a row above, and the row at which it stops. */
  #carried: ({ text: string; untilRow: number } | undefined)[] = []
  #row = 0
  #fillChars = FREE_FILL_CHARS
  #needsRule = true

  /** The row's lines: none for an empty row, and a rule as well under the first that has several cells. */
  addRow(cells: GridCell[]): string[] {
    const texts: string[] = []
    const repeat = (text: string): void => {
      this.#fillChars -= text.length + 3
      texts.push(this.#fillChars > 0 ? text : '')
    }
    const takeCarried = (): boolean => {
      const above = this.#carried[texts.length]
      if (!above || above.untilRow <= this.#row || this.#fillChars <= 0) return false
      repeat(above.text)
      return true
    }

    const isLone = cells.filter(({ text }) => text.trim() !== '').length === 1
    for (const cell of cells) {
      while (takeCarried());
      const text = cell.text
        .trim()
        .replaceAll('|', '\\|')
        .replace(/\s*\n\s*/g, '<br>')
      const short = clip(text, MAX_REPEATED_CHARS)
      const first = texts.length
      this.#fillChars += FILL_PER_CHAR * (text.length + 1)
      texts.push(text)
      const end = Math.min(first + cell.colSpan, MAX_SPANNED_COLUMNS)
      // A lone cell across the table is a caption or a footnote, and says nothing about each column.
      const isCaption = isLone && (first === 0 || text.length > MAX_HEADING_CHARS)
      while (texts.length < end && this.#fillChars > 0 && !(isCaption && cells.length === 1))
        repeat(isCaption ? '' : short)
      for (let column = first; cell.rowSpan > 1 && column < end; column++) {
        this.#carried[column] = { text: short, untilRow: this.#row + cell.rowSpan }
      }
    }
    const lastCarried =
      this.#fillChars > 0 ? this.#carried.findLastIndex((above) => above && above.untilRow > this.#row) : -1
    while (texts.length <= lastCarried) if (!takeCarried()) repeat('')
    this.#row++
    return this.#linesOf(texts)
  }

  /** A span ends with its section of the table. */
  endSection(): void {
    this.#carried = []
  }

  #linesOf(texts: string[]): string[] {
    const filled = texts.filter(Boolean)
    if (filled.length === 0) return []
    if (this.#needsRule && new Set(filled).size === 1 && (texts.length === 1 || texts.length > 2))
      return [filled[0] as string]
    const line = `|${texts.map((text) => (text ? ` ${text} |` : ' |')).join('')}`
    if (!this.#needsRule) return [line]
    this.#needsRule = false
    return [line, `|${'---|'.repeat(texts.length)}`]
  }
}
