import { type Document, type PackedDocument, type Range, type Span, unpackText } from './document.ts'
import { countUpTo, LineIndex } from './lines.ts'
import { findTables, type Table } from './tables.ts'

/** How a reader is told where something is: by page in a PDF, by line anywhere else. */
export interface Place extends Range {
  unit: 'page' | 'line'
}

export function describePlace({ unit, first, last }: Place): string {
  return first === last ? `${unit} ${first}` : `${unit}s ${first}-${last}`
}

/** A document that can say where an offset lies, and show some of its spans so that they make sense alone. */
export class DocumentView {
  readonly document: Document
  readonly text: string
  readonly pageOffsets: number[]
  #lines: LineIndex | undefined
  #tables: { all: Table[]; bodyOffsets: number[] } | undefined

  constructor(document: Document) {
    this.document = document
    this.text = document.text
    this.pageOffsets = document.pages?.starts.map(({ offset }) => offset) ?? []
  }

  static unpack({ utf8, chars: _chars, ...facts }: PackedDocument): DocumentView {
    return new DocumentView({ ...facts, text: unpackText(utf8) })
  }

  get lines(): LineIndex {
    this.#lines ??= new LineIndex(this.text)
    return this.#lines
  }

  pageAt(offset: number): number | undefined {
    return this.document.pages?.starts[countUpTo(this.pageOffsets, offset) - 1]?.page
  }

  placeOf({ start, end }: Span): Place {
    const numberAt = (offset: number): number => this.pageAt(offset) ?? this.lines.lineAt(offset)
    return {
      unit: this.document.pages ? 'page' : 'line',
      first: numberAt(start),
      last: numberAt(Math.max(start, end - 1)),
    }
  }

  /** The header of the table in whose rows `offset` lies. */
  headerAbove(offset: number): Span | undefined {
    if (!this.#tables) {
      const all = findTables(this.document)
      this.#tables = { all, bodyOffsets: all.map(({ header }) => header.end) }
    }
    const table = this.#tables.all[countUpTo(this.#tables.bodyOffsets, offset) - 1]
    return table && offset < table.end ? table.header : undefined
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

  /** The whole text comes unchanged. Anything less has a mark before each span that says where it is from. */
  show(spans: Span[]): string {
    if (spans[0]?.start === 0 && spans[0].end === this.text.length) return this.text
    return spans.map((span) => this.#markFor(span) + endLine(this.text.slice(span.start, span.end))).join('')
  }

  #markFor(span: Span): string {
    if (!this.document.pages) return `[${describePlace(this.placeOf(span))}]\n`
    const opensPage = this.pageOffsets[countUpTo(this.pageOffsets, span.start) - 1] === span.start
    return opensPage ? '' : `[page ${this.pageAt(span.start)}]\n`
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
