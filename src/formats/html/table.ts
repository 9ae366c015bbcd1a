import type { Element } from 'domhandler'
import type { Table } from '../../documents/document.ts'
import { Grid, type GridCell } from '../grid.ts'
import { contentsOf, Holds } from './survey.ts'
import { Writer } from './writer.ts'

/** In a table with no header cells, a row with this much text in paragraphs is a page's layout, or a forum's post. */
const LAYOUT_ROW = { chars: 800, blocks: 6 }
/** The HTML standard's own bounds. */
const MAX_ROW_SPAN = 65_534
const MAX_COLUMN_SPAN = 1000

/** One open `<table>`. Every method copes with tags that were never closed, whose rows and cells arrive nested. */
export class TableWriter {
  readonly #page: Writer
  readonly #grid = new Grid()
  readonly #hasHeader: boolean
  readonly #isLayout: boolean
  #cells: (Omit<GridCell, 'text'> & { writer: Writer })[] | undefined
  #inCell = false
  #inLayoutRow = false

  constructor(table: Element, page: Writer) {
    this.#page = page
    this.#hasHeader = (contentsOf(table).holds & Holds.headerCell) !== 0
    this.#isLayout = contentsOf(table).cells < 2
  }

  /** Where text goes now. */
  get writer(): Writer {
    return (this.#inCell && this.#cells?.at(-1)?.writer) || this.#page
  }

  get table(): Table | undefined {
    return this.#grid.table
  }

  startRow(row: Element): void {
    this.endRow()
    const { holds, chars, blocks } = contentsOf(row)
    const isLong = !this.#hasHeader && chars > LAYOUT_ROW.chars && blocks > LAYOUT_ROW.blocks
    this.#inLayoutRow =
      this.#isLayout || isLong || (holds & (Holds.table | Holds.title | (this.#hasHeader ? 0 : Holds.code))) !== 0
  }

  startCell(cell: Element): void {
    const { holds } = contentsOf(cell)
    if (this.#inLayoutRow || holds & Holds.table) {
      this.#flush()
      this.#page.breakLine(1)
      return
    }
    const span = (written: string | undefined): number => Number.parseInt(written ?? '', 10)
    const rowSpan = span(cell.attribs.rowspan)
    this.#cells ??= []
    this.#cells.push({
      writer: new Writer(),
      colSpan: Math.min(MAX_COLUMN_SPAN, Math.max(1, span(cell.attribs.colspan) || 1)),
      // Zero means down to the end of the section.
      rowSpan: rowSpan === 0 ? MAX_ROW_SPAN : rowSpan || 1,
    })
    this.#inCell = true
  }

  endCell(): void {
    if (!this.#inCell) this.#page.breakLine(1)
    this.#inCell = false
  }

  endRow(): void {
    this.#flush()
    this.#inLayoutRow = false
  }

  endSection(): void {
    this.endRow()
    this.#grid.endSection()
  }

  #flush(): void {
    const cells = this.#cells?.map(({ writer, ...spans }) => ({ text: writer.text, ...spans }))
    const written = cells && this.#page.writeLines(this.#grid.addRow(cells))
    if (written) this.#grid.place(written)
    this.#cells = undefined
    this.#inCell = false
  }
}
