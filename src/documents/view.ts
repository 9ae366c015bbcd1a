import { type Size, sizeOf } from '../models/size.ts'
import { rowsOf } from './cells.ts'
import {
  type Document,
  type PackedDocument,
  type PageUnit,
  type PlacedRow,
  type Range,
  type Section,
  type Span,
  type Table,
  unpackDocument,
} from './document.ts'
import { countUpTo, LineIndex } from './lines.ts'

/** A longer header is not repeated above its rows. */
export const MAX_HEADER_CHARS = 2000

/** How a reader is told where something is: by page or slide where there are such, and else by line. */
export interface Place extends Range {
  unit: Exclude<PageUnit, 'sheet'> | 'line'
}

export function describePlace({ unit, first, last }: Place): string {
  return first === last ? `${unit} ${first}` : `${unit}s ${first}-${last}`
}

/** A document that can say where an offset lies, and show some of its spans so that they make sense alone. */
export class DocumentView {
  readonly document: Document
  readonly text: string
  /** Each line is shown after its number, so that an answer can cite it. */
  readonly #numbersLines: boolean
  readonly #pages: Section[]
  readonly #pageStarts: number[]
  readonly #sectionStarts: number[]
  readonly #tableStarts: number[]
  #lines: LineIndex | undefined

  constructor(document: Document, numbersLines = false) {
    this.#numbersLines = numbersLines
    this.document = document
    this.text = document.text
    this.#pages = document.sections.filter(({ unit }) => unit === document.paging?.unit)
    this.#pageStarts = this.#pages.map(({ start }) => start)
    this.#sectionStarts = document.sections.map(({ start }) => start)
    this.#tableStarts = document.tables.map(({ start }) => start)
  }

  static unpack(document: PackedDocument, numbersLines = false): DocumentView {
    return new DocumentView(unpackDocument(document), numbersLines)
  }

  get lines(): LineIndex {
    this.#lines ??= new LineIndex(this.text)
    return this.#lines
  }

  /** The page, slide or sheet. */
  pageAt(offset: number): Section | undefined {
    return this.#pages[countUpTo(this.#pageStarts, offset) - 1]
  }

  placeOf({ start, end }: Span): Place {
    const { unit = 'sheet' } = this.document.paging ?? {}
    const numberAt = (offset: number): number =>
      unit === 'sheet' ? this.lines.lineAt(offset) : (this.pageAt(offset)?.number ?? 1)
    return { unit: unit === 'sheet' ? 'line' : unit, first: numberAt(start), last: numberAt(Math.max(start, end - 1)) }
  }

  /** At or after `offset`. Infinity where there is none. */
  nextSectionStart(offset: number): number {
    return this.#sectionStarts[countUpTo(this.#sectionStarts, offset - 1)] ?? Infinity
  }

  /** The line of the heading under which `offset` lies. */
  headingAbove(offset: number): Span | undefined {
    const section = this.document.sections[countUpTo(this.#sectionStarts, offset) - 1]
    return section?.unit === 'heading'
      ? { start: section.start, end: this.lines.endOf(this.lines.lineAt(section.start)) }
      : undefined
  }

  /** The table in whose rows `offset` lies. */
  tableAt(offset: number): Table | undefined {
    const table = this.document.tables[countUpTo(this.#tableStarts, offset) - 1]
    return table && offset >= table.header.end && offset < table.end ? table : undefined
  }

  /** The row in which `offset` lies, unless that is in a header or in no table. */
  rowAt(offset: number): PlacedRow | undefined {
    const table = this.tableAt(offset)
    const [row] = table ? rowsOf(this.document, table, { start: offset, end: offset + 1 }) : []
    return row
  }

  headerAbove(offset: number): Span | undefined {
    const header = this.tableAt(offset)?.header
    return header && header.end > header.start && header.end - header.start <= MAX_HEADER_CHARS ? header : undefined
  }

  /** The text with spaces in place of our own marks, so that offsets hold and no mark passes for the source's words. */
  get ownText(): string {
    let own = ''
    for (const { start, end } of this.document.marks)
      own += this.text.slice(own.length, start) + ' '.repeat(end - start)
    return own + this.text.slice(own.length)
  }

  /** Sorted spans, with the header added once before the rows of each table that they enter midway. */
  withHeaders(spans: Span[]): Span[] {
    const shown: Span[] = []
    for (const span of spans) {
      const header = this.headerAbove(span.start)
      if (header && header.end > (shown.at(-1)?.end ?? 0)) addSpan(shown, header)
      addSpan(shown, span)
    }
    return shown
  }

  /** The whole text has no mark. Anything less has a mark before each span that says where it is from. */
  show(spans: Span[]): string {
    if (spans[0]?.start === 0 && spans[0].end === this.text.length) return this.#textOf(spans[0])
    return spans.map((span) => this.#markFor(span) + endLine(this.#textOf(span))).join('')
  }

  /** The room that a span takes as it is shown, without its mark. */
  sizeOf(span: Span): Size {
    return this.#numbersLines ? sizeOf(this.#textOf(span)) : sizeOf(this.text, span.start, span.end)
  }

  #textOf({ start, end }: Span): string {
    if (!this.#numbersLines) return this.text.slice(start, end)
    let shown = ''
    for (let line = this.lines.lineAt(start), at = start; at < end; line++) {
      const text = this.text.slice(at, Math.min(end, this.lines.endOf(line)))
      shown += text.trim() ? `${line}: ${text}` : text
      at += text.length
    }
    return shown
  }

  #markFor(span: Span): string {
    const page = this.pageAt(span.start)
    const place = this.placeOf(span)
    if (place.unit !== 'line') return page?.start === span.start ? '' : `[${place.unit} ${place.first}]\n`
    return `[${page?.title ? `sheet ${JSON.stringify(page.title)}, ` : ''}${describePlace(place)}]\n`
  }
}

/** Appends to sorted spans, joining the new one to the last where they touch. */
export function addSpan(spans: Span[], { start, end }: Span): void {
  const last = spans.at(-1)
  if (last && start <= last.end) last.end = Math.max(last.end, end)
  else spans.push({ start, end })
}

export const spanChars = (spans: Span[]): number => spans.reduce((total, { start, end }) => total + end - start, 0)

const endLine = (text: string): string => (text.endsWith('\n') ? text : `${text}\n`)
