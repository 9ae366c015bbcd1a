import type { Element } from 'domhandler'
import { type Block, type Cell, flatten, type Row } from '../../documents/blocks.ts'
import { BlockWriter } from './block-writer.ts'
import { iconsIn } from './icons.ts'
import { contentsOf, Holds } from './survey.ts'

/** In a table with no header cells, a row with this much text in paragraphs is a page's layout, or a forum's post. */
const LAYOUT_ROW = { chars: 800, blocks: 6 }
/** The HTML standard's own bounds. */
const MAX_ROW_SPAN = 65_534
const MAX_COLUMN_SPAN = 1000

/**
 * One open `<table>`. Rows of data become a table block, and rows that only lay out the page become its text. Every
 * method copes with tags that were never closed, whose rows and cells arrive nested.
 */
export class TableReader {
  /** Where text goes: into the open cell, or else to the page. */
  writer: BlockWriter
  readonly #page: BlockWriter
  readonly #hasHeader: boolean
  readonly #isLayout: boolean
  #rows: (Row & { isHeader: boolean })[] = []
  #cell: Cell | undefined
  #isHeaderCell = false
  #inRow = false
  #inLayoutRow = false
  #opensGroup = false
  #hasWritten = false

  constructor(table: Element, page: BlockWriter) {
    this.writer = this.#page = page
    this.#hasHeader = (contentsOf(table).holds & Holds.headerCell) !== 0
    this.#isLayout = contentsOf(table).cells < 2
  }

  startRow(row: Element): void {
    this.endRow()
    const { holds, chars, blocks } = contentsOf(row)
    const isLong = !this.#hasHeader && chars > LAYOUT_ROW.chars && blocks > LAYOUT_ROW.blocks
    this.#inLayoutRow =
      this.#isLayout || isLong || (holds & (Holds.table | Holds.title | (this.#hasHeader ? 0 : Holds.code))) !== 0
  }

  startCell(element: Element): void {
    const { name, attribs, parent } = element
    const { holds } = contentsOf(element)
    this.#closeCell()
    if (this.#inLayoutRow || holds & Holds.table) {
      this.writeRows()
      this.#page.breakLine(1)
      return
    }
    if (!this.#inRow) this.#rows.push({ cells: [], opensGroup: this.#opensGroup, isHeader: true })
    this.#inRow = true
    this.#opensGroup = false
    // A row span of zero means down to the end of the group.
    const rows = attribs.rowspan?.trim() === '0' ? MAX_ROW_SPAN : spanOf(attribs.rowspan, MAX_ROW_SPAN)
    this.#cell = { content: '', rows, columns: spanOf(attribs.colspan, MAX_COLUMN_SPAN) }
    this.#rows.at(-1)?.cells.push(this.#cell)
    this.#isHeaderCell = name === 'th' || (parent?.parent as Element | null)?.name === 'thead'
    this.writer = new BlockWriter()
  }

  endCell(element: Element): void {
    if (!this.#cell) this.#page.breakLine(1)
    else if (contentsOf(element).chars === 0 && this.writer.blocks.length === 0) this.writer.write(iconsIn(element))
    this.#closeCell()
  }

  endRow(): void {
    this.#closeCell()
    this.#inRow = this.#inLayoutRow = false
  }

  endGroup(): void {
    this.endRow()
    this.#opensGroup = true
  }

  /** As in a browser, text that strayed between these rows comes before them. */
  writeRows(): void {
    this.#closeCell()
    const rows = this.#rows
    this.#rows = []
    this.#inRow = false
    if (rows.every(({ cells }) => cells.every((cell) => (cell as Cell).content === ''))) return
    // Rows of one cell above the column names are titles, and one below them heads a group of rows.
    const first = rows.findIndex(({ cells }) => cells.length > 1)
    const end = rows.findIndex(({ cells, isHeader }, index) => index >= first && !(isHeader && cells.length > 1))
    const headerRows = first >= 0 && end > first ? end : this.#hasWritten ? 0 : undefined
    this.#page.add([{ kind: 'table', rows, headerRows }])
    this.#hasWritten = true
  }

  #closeCell(): void {
    const row = this.#rows.at(-1)
    if (!this.#cell || !row) return
    this.#cell.content = contentOf(this.writer.blocks)
    row.isHeader &&= this.#isHeaderCell || this.#cell.content === ''
    this.#cell = undefined
    this.writer = this.#page
  }
}

const spanOf = (written: string | undefined, most: number): number =>
  Math.min(most, Math.max(1, Number.parseInt(written ?? '1', 10) || 1))

/** Most cells are one plain line, which stays a string. */
export function contentOf(blocks: Block[]): Cell['content'] {
  const [first] = blocks
  if (!first) return ''
  return blocks.length === 1 && first.kind === 'text' && !first.label ? first.content : flatten(blocks)
}
