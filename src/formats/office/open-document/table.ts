import { type Cell, type Content, plainText } from '../../../documents/blocks.ts'
import { DocumentFailure } from '../../../documents/problems.ts'
import { setCell } from '../excel/places.ts'
import type { Sheet } from '../excel/sheet-cells.ts'
import { isBlank } from '../inlines.ts'
import { type Attributes, isTrue, type XmlElement } from '../open-xml.ts'

/** A few bytes can repeat a cell a billion times. Each copy counts as its text and a fixed share. */
const MAX_COPIED_CHARS = 50_000_000
const CHARS_PER_COPY = 24
const DURATION = /^(-)?P(?:(\d{1,9})D)?(?:T(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:([\d.]{1,30})S)?)?$/

const countOf = (written: string | undefined): number => Math.max(Math.floor(Number(written)) || 1, 1)

/** Puts the cells of a file's tables in their places, one row at a time. Empty ones cost nothing, however many. */
export class TableFiller {
  readonly #lastRows = new WeakMap<Sheet, number>()
  #copiedChars = 0

  addRow(sheet: Sheet, element: XmlElement, contentOf: (cell: XmlElement) => Content): void {
    const firstRow = (this.#lastRows.get(sheet) ?? 0) + 1
    const rowCopies = countOf(element.attributes['number-rows-repeated'])
    this.#lastRows.set(sheet, firstRow + rowCopies - 1)
    let nextColumn = 1
    for (const source of element.children) {
      if (!source.name.endsWith('table-cell')) continue
      const { attributes } = source
      const [firstColumn, copies] = [nextColumn, countOf(attributes['number-columns-repeated'])]
      nextColumn += copies
      // What a merged cell covers is not shown.
      if (source.name !== 'table-cell') continue
      const cell = cellOf(attributes, contentOf(source))
      if (isBlank(cell.content)) continue
      this.#copiedChars += (rowCopies * copies - 1) * (plainText(cell.content).length + CHARS_PER_COPY)
      if (this.#copiedChars > MAX_COPIED_CHARS)
        throw new DocumentFailure({ code: 'inflates-too-far', format: 'OpenDocument' })
      const [rows, columns] = [
        countOf(attributes['number-rows-spanned']),
        countOf(attributes['number-columns-spanned']),
      ]
      for (let row = firstRow; row < firstRow + rowCopies; row++)
        for (let column = firstColumn; column < nextColumn; column++) {
          setCell(sheet.cells, { row, column }, cell)
          if (rows * columns > 1)
            sheet.merges.push({ first: { row, column }, last: { row: row + rows - 1, column: column + columns - 1 } })
        }
    }
  }
}

/** Some programs save a value without the text that shows it. */
function cellOf(attributes: Attributes, shown: Content): Cell {
  const { value: number, 'date-value': date, 'time-value': time, 'boolean-value': flag } = attributes
  // A blank point of a chart.
  if (number === 'NaN') return { content: '' }
  const value = attributes['value-type'] === 'string' ? undefined : storedValue(attributes)
  if (!isBlank(shown)) return { content: shown, value }
  return { content: attributes['string-value'] || (number ?? date ?? time ?? flag?.toUpperCase() ?? ''), value }
}

/** A time or a duration counts in days, as it does in Excel. */
function storedValue(attributes: Attributes): Cell['value'] {
  const { value, 'date-value': date, 'time-value': time = '', 'boolean-value': flag } = attributes
  if (flag) return isTrue(flag)
  if (value) return Number.isFinite(Number(value)) ? Number(value) : undefined
  if (date) {
    const instant = new Date(/T[\d:.]{1,30}$/.test(date) ? `${date}Z` : date)
    return Number.isNaN(instant.getTime()) ? undefined : instant
  }
  const [duration, minus, days = 0, hours = 0, minutes = 0, seconds = 0] = DURATION.exec(time) ?? []
  if (!duration) return undefined
  return (minus ? -1 : 1) * (Number(days) + (Number(hours) + (Number(minutes) + Number(seconds) / 60) / 60) / 24)
}
