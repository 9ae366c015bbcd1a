import { rowsOf } from '../documents/cells.ts'
import type { Span, Table } from '../documents/document.ts'
import { countUpTo } from '../documents/lines.ts'
import { openSource, type Source } from '../documents/source.ts'
import { addSpan, DocumentView } from '../documents/view.ts'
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
/** A word that stands in more places than this leads to no row. */
const MAX_NAMED_PLACES = 4
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with an escape
const COLOUR_CODE = /\x1b\[[\d;]{0,20}m/g

/** What the helper was shown of a source, with the header and the heading that go with it. */
function openSeen(source: Source, seen: Span[] | undefined): { view: DocumentView; spans: Span[] } {
  if (!seen) return openSource(source)
  const view = DocumentView.unpack(source.document)
  const all = seen.flatMap((span) => [
    view.headingAbove(span.start) ?? span,
    view.headerAbove(span.start) ?? span,
    span,
  ])
  const spans: Span[] = []
  for (const span of all.sort((a, b) => a.start - b.start)) addSpan(spans, span)
  return { view, spans }
}

/** All that the helper saw, as one text whose offsets lead back to their sources. */
export class Corpus {
  readonly text: string
  /** Whether it says that its sums are in a currency's small unit. */
  readonly countsCents: boolean
  readonly #pieces: Origin[] = []
  readonly #starts: number[] = []
  readonly #files: string[]
  readonly #sources: Source[]
  readonly #columns = new Map<Table, string[]>()
  readonly #wordOffsets = new Map<string, number[]>()
  #notes: { all: ScaleNote[]; starts: number[] } | undefined

  constructor(sources: Source[], seen?: Span[][]) {
    this.#sources = sources
    this.#files = sources.map(({ label }) => (sources.length > 1 ? (label.split(/[\\/]/).at(-1) ?? '') : ''))
    const texts: string[] = []
    let length = 0
    for (const [source, each] of sources.entries()) {
      if (seen?.[source]?.length === 0) continue
      const { view, spans } = openSeen(each, seen?.[source])
      const { ownText } = view
      for (const { start, end } of spans) {
        this.#pieces.push({ source, view, offset: start })
        this.#starts.push(length)
        texts.push(ownText.slice(start, end))
        length += end - start + SPAN_BREAK.length
      }
    }
    this.text = westernDigits(texts.join(SPAN_BREAK)).replace(COLOUR_CODE, (code) => ' '.repeat(code.length))
    this.countsCents = /in cents|_cents|Cents\b|minor units|unit_amount/.test(this.text)
  }

  get isAllSubtitles(): boolean {
    return this.#pieces.every(({ view }) => view.document.isTimed)
  }

  originOf(offset: number): Origin {
    const index = countUpTo(this.#starts, offset) - 1
    const piece = this.#pieces[index] as Origin
    return { ...piece, offset: piece.offset + offset - (this.#starts[index] as number) }
  }

  /** In material of our making, such as a query's result. */
  isDerivedAt(offset: number): boolean {
    return Boolean(this.#sources[this.originOf(offset).source]?.isDerived)
  }

  tableAt(offset: number): Table | undefined {
    const { view, offset: inSource } = this.originOf(offset)
    return view.tableAt(inSource)
  }

  /** Cuts a span where a piece of a source or the rows of a table begin or end. */
  *partsIn(span: Span): Generator<Span> {
    const limit = Math.min(span.end, this.text.length)
    for (let start = Math.max(0, span.start); start < limit; ) {
      const { view, offset } = this.originOf(start)
      const nextPiece = this.#starts[countUpTo(this.#starts, start)] ?? Infinity
      const edge =
        view.tableAt(offset)?.end ?? view.document.tables.find(({ header }) => header.end > offset)?.header.end
      const end = Math.min(limit, nextPiece - SPAN_BREAK.length, start + (edge ?? Infinity) - offset)
      if (end > start) yield { start, end }
      start = end > start ? end : nextPiece
    }
  }

  /** Each column's name, from all the header's rows that are no title. */
  columnsOf(view: DocumentView, table: Table): string[] {
    let names = this.#columns.get(table)
    if (!names) {
      const rows = [...rowsOf(view.document, table, table.header)].map(({ cells }) => cells.map(({ text }) => text))
      const named = rows.filter((row) => row === rows.at(-1) || new Set(row).size > 1)
      names = (rows.at(-1) ?? []).map((_, at) => [...new Set(named.map((row) => row[at] ?? ''))].join(' ').trim())
      this.#columns.set(table, names)
    }
    return names
  }

  columnAt(at: number): string | undefined {
    const { view, offset } = this.originOf(at)
    const table = view.tableAt(offset)
    if (!table) return undefined
    const row = view.rowAt(offset)
    const column = row?.cells.findLastIndex(({ start }) => start <= offset) ?? -1
    return row?.cells[column]?.name ?? this.columnsOf(view, table)[column]
  }

  /** The file is given only where there are several. */
  scopeAt(at: number): { heading?: string; file?: string } {
    const { source, view, offset } = this.originOf(at)
    const line = view.headingAbove(offset)
    const heading = line ? view.text.slice(line.start, line.end).replace(/^#{1,6}/, '') : view.pageAt(offset)?.title
    // The sections of code open with a statement, which names no more than itself.
    return { heading: heading?.includes('=') ? undefined : heading, file: this.#files[source] }
  }

  /** Where the rare ones of these words stand, and where `field` does in each file that they name. */
  offsetsNamed(words: Set<string>, field: string): number[] {
    const inFiles = [...words].flatMap((word) => {
      const start = this.#starts[this.#pieces.findIndex(({ source }) => this.#files[source]?.toLowerCase() === word)]
      return start === undefined ? [] : [start, Math.max(start, this.text.indexOf(field, start))]
    })
    return [...inFiles, ...[...words].flatMap((word) => this.#offsetsOf(word))]
  }

  #offsetsOf(word: string): number[] {
    const offsets = this.#wordOffsets.get(word) ?? []
    if (!this.#wordOffsets.has(word))
      for (const spelling of new Set([word, word.charAt(0).toUpperCase() + word.slice(1), word.toUpperCase()]))
        for (let at = -1; offsets.length <= MAX_NAMED_PLACES; offsets.push(at)) {
          at = this.text.indexOf(spelling, at + 1)
          if (at < 0) break
        }
    this.#wordOffsets.set(word, offsets)
    return offsets.length > MAX_NAMED_PLACES ? [] : offsets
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
    const { view, offset } = this.originOf(start)
    const header = view.headerAbove(offset)
    const row = this.text.slice(line.start, line.end)
    if (this.isInRow(start)) return `${row}\n${header ? view.text.slice(header.start, header.end) : ''}`.toLowerCase()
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
