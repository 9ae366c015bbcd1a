import type { TableBlock } from './blocks.ts'
import type { Span, Table } from './document.ts'
import { GridRecorder } from './grid.ts'
import { MergedCells, type Slot } from './merged-cells.ts'
import type { LinkOptions, Spelled } from './spell.ts'
import { linesIn, type TextBuilder } from './text-builder.ts'

/** What a cell holds and a row cannot show as it is. */
const NEEDS_ESCAPES = /[|\n\t]|^\s|\s$/

/** Writes a document's tables, a row to a line, and records where each row and cell lies. */
export class TableRenderer {
  readonly tables: Table[] = []
  /** Where a cell's bar has a backslash before it, and where `<br>` stands for a cell's line break. */
  readonly escapes: number[] = []
  readonly grid = new GridRecorder()
  readonly #out: TextBuilder
  readonly #options: LinkOptions

  constructor(out: TextBuilder, options: LinkOptions) {
    this.#out = out
    this.#options = options
  }

  /** `open` is called before the first row that shows anything, and gives the start of the table's title. */
  write({ rows, headerRows, isLaidOut, isRegular, continues }: TableBlock, open: () => number): void {
    const out = this.#out
    const merged = new MergedCells(this.#options)
    const firstRow = this.grid.rowCount
    let header: Span | undefined
    let needsRule = !isLaidOut
    let count = 0
    for (const row of rows) {
      count++
      const slots = merged.slotsOf(row)
      const filled = slots.filter(isFilled).length
      if (filled === 0 && !isRegular) continue
      if (!header) {
        const start = open()
        header = headerRows === 0 ? { start: out.length, end: out.length } : { start, end: out.length }
      }
      const isTitle = !isRegular && needsRule && filled === 1 && slots.length !== 2
      const isHeader = headerRows === undefined ? needsRule : count <= headerRows || (headerRows > 0 && needsRule)
      this.grid.addRow(out.length, row.number)
      // Only in the first column can a title stand without bars and not lose its place.
      if (isTitle && isFilled(slots[0] as Slot)) this.#writeCells(slots.slice(0, 1), '', '')
      else if (isLaidOut) this.#writeCells(slots.slice(0, slots.findLastIndex(isFilled) + 1), '\t', '')
      else this.#writeCells(slots, '|', ' ')
      if (needsRule && !isTitle) {
        out.write(`|${'---|'.repeat(slots.length)}\n`)
        needsRule = false
      }
      if (isHeader) header.end = out.length
    }
    if (!header) return
    // With one cell to a row, no row is a header.
    if (needsRule) header.end = header.start
    const syntax = { kind: 'recorded', firstRow, rowCount: this.grid.rowCount - firstRow } as const
    this.tables.push({ start: header.start, end: out.length, header, syntax, ...(continues && { continues }) })
  }

  #writeCells(slots: Slot[], divider: string, padding: string): void {
    const out = this.#out
    for (const [column, slot] of slots.entries()) {
      if (padding || column > 0) out.write(divider)
      const hasText = isFilled(slot)
      if (hasText) out.write(padding)
      const start = out.length
      if (hasText) this.#writeContent(slot.spelled, divider)
      slot.index = this.grid.addCell(start, out.length, slot.origin?.index, slot.value)
      out.write(padding)
    }
    out.write(padding ? `${divider}\n` : '\n')
  }

  #writeContent(spelled: Spelled, divider: string): void {
    const out = this.#out
    const { text, marks, links } = spelled
    if (marks.length + links.length === 0 && !NEEDS_ESCAPES.test(text)) {
      out.write(text)
      return
    }
    const write = out.writerOf(divider === '\t' ? { ...spelled, text: text.replaceAll('\t', ' ') } : spelled)
    const cellStart = out.length
    for (const line of linesIn(text)) {
      const words = text.slice(line.start, line.end).trimEnd()
      if (words === '') continue
      if (out.length > cellStart) this.#escape('<br>')
      // No-break spaces are the indentation of code.
      let start = words.search(/[\S\u00a0]/)
      for (let bar = words.indexOf('|'); divider === '|' && bar >= 0; bar = words.indexOf('|', bar + 1)) {
        write(line.start + start, line.start + bar)
        this.#escape('\\')
        start = bar
      }
      write(line.start + start, line.start + words.length)
    }
  }

  #escape(written: string): void {
    this.escapes.push(this.#out.length)
    this.#out.write(written)
  }
}

const isFilled = ({ spelled }: Slot): boolean => /\S/.test(spelled.text)
