import type { Span, Table } from '../documents/document.ts'
import { countUpTo } from '../documents/lines.ts'
import { openSource, type Source } from '../documents/source.ts'
import type { DocumentView } from '../documents/view.ts'
import { type ScaleNote, scaleNotesIn } from './figures.ts'
import { westernDigits } from './numbers.ts'

export interface Origin {
  source: number
  view: DocumentView
  /** In the source's own text. */
  offset: number
}

/** Keeps a quote from matching across two spans that are apart in the document. */
export const SPAN_BREAK = '\n≠≠\n'
/** How far the words that belong to a figure reach, in prose and along a row. */
const PROSE_REACH = 110
const ROW_REACH = 400
/** A note such as "in thousands" no longer holds once this many others have followed it. */
const MAX_SCALE_NOTES = 4
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with an escape
const COLOUR_CODE = /\x1b\[[\d;]{0,20}m/g

/** All that a call read, as one text whose offsets lead back to their sources. */
export class Corpus {
  readonly text: string
  readonly #pieces: Origin[] = []
  readonly #starts: number[] = []
  #notes: { all: ScaleNote[]; starts: number[] } | undefined

  constructor(sources: Source[]) {
    const texts: string[] = []
    let length = 0
    for (const [source, { view, spans }] of sources.map(openSource).entries()) {
      const { ownText } = view
      for (const { start, end } of spans) {
        this.#pieces.push({ source, view, offset: start })
        this.#starts.push(length)
        texts.push(ownText.slice(start, end))
        length += end - start + SPAN_BREAK.length
      }
    }
    this.text = westernDigits(texts.join(SPAN_BREAK)).replace(COLOUR_CODE, (code) => ' '.repeat(code.length))
  }

  get isAllSubtitles(): boolean {
    return this.#pieces.every(({ view }) => view.document.isTimed)
  }

  originOf(offset: number): Origin {
    const index = countUpTo(this.#starts, offset) - 1
    const piece = this.#pieces[index] as Origin
    return { ...piece, offset: piece.offset + offset - (this.#starts[index] as number) }
  }

  tableAt(offset: number): (Table & { headerText: string }) | undefined {
    const { view, offset: inSource } = this.originOf(offset)
    const table = view.tableAt(inSource)
    return table && { ...table, headerText: view.text.slice(table.header.start, table.header.end) }
  }

  lineAround(offset: number): Span {
    const from = Math.max(0, offset - ROW_REACH)
    const after = this.text.slice(offset, offset + ROW_REACH)
    return {
      start: from + this.text.slice(from, offset).lastIndexOf('\n') + 1,
      end: offset + (after.includes('\n') ? after.indexOf('\n') : after.length),
    }
  }

  /** In CSV, unless the offset is in a quoted cell. */
  commasPartCells(offset: number): boolean {
    const syntax = this.tableAt(offset)?.syntax
    if (syntax?.kind !== 'csv' || syntax.delimiter !== ',') return false
    return this.text.slice(this.lineAround(offset).start, offset).split('"').length % 2 === 1
  }

  isInRow(offset: number): boolean {
    const { start, end } = this.lineAround(offset)
    return this.tableAt(offset) !== undefined || /[\t|]/.test(this.text.slice(start, end).trim())
  }

  /** A row goes with its header. A line of prose runs on from the one before, unless that ended a sentence. */
  wordsAround({ start, end }: Span): string {
    const line = this.lineAround(start)
    const table = this.tableAt(start)
    const row = this.text.slice(line.start, line.end)
    if (this.isInRow(start)) return `${row}\n${table?.headerText ?? ''}`.toLowerCase()
    const before = this.text
      .slice(Math.max(0, start - PROSE_REACH), start)
      .split(/[.。≠]\n/)
      .at(-1)
    const [after] = this.text.slice(start, end + PROSE_REACH / 2).split(/[.。≠]\n/)
    return `${before}${after}`.toLowerCase()
  }

  /** The numbers that the page itself shows at its head or foot, by which an answer may cite it. */
  printedPagesAt(offset: number): number[] {
    const { view, offset: inSource } = this.originOf(offset)
    const page = view.pageAt(inSource)
    const lines = page?.unit === 'page' ? view.text.slice(page.start, page.end).trim().split('\n') : []
    return [lines[1], lines.at(-1)].flatMap((line = '') => line.match(/^\d{1,4}\b|\b\d{1,4}$/g) ?? []).map(Number)
  }

  /** The scales that the source declares for a bare number: those above it on its page, or else the last before. */
  scalesAt(offset: number): number[] {
    if (!this.#notes) {
      const all = scaleNotesIn(this.text)
      this.#notes = { all, starts: all.map(({ start }) => start) }
    }
    const { source, view, offset: inSource } = this.originOf(offset)
    const count = countUpTo(this.#notes.starts, offset)
    const recent = this.#notes.all
      .slice(Math.max(0, count - MAX_SCALE_NOTES), count)
      .filter(({ start }) => this.originOf(start).source === source)
    const pageStart = offset - inSource + (view.pageAt(inSource)?.start ?? 0)
    const onPage = recent.filter(({ start }) => start >= pageStart)
    return [...new Set((onPage.length > 0 ? onPage : recent).map(({ scale }) => scale))]
  }
}
