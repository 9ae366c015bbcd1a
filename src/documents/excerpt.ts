import { characterBoundary, clip } from '../common/text.ts'
import { asksForCutText, withCutText } from './cut-text.ts'
import { type PackedDocument, type Span, unpackDocument } from './document.ts'
import { DocumentFailure } from './problems.ts'
import { type Filter, select } from './selection.ts'
import { DocumentView, type Place } from './view.ts'

/** All count from 1. */
export interface Position {
  /** Among the files of a folder or an archive. */
  file?: number
  line: number
  column: number
}

export interface ExcerptRequest {
  document: PackedDocument
  filter: Filter
  outline: boolean
  from?: Position
  maxRows: number
  maxBytes: number
}

export interface Excerpt {
  /** Each is `N: text`. */
  rows: string[]
  lineCount: number
  /** In the whole selection, shown here or not. */
  foundLines?: number
  /** The pages that the rows lie on. */
  pages?: Place
  next?: Position
}

const SURROUNDING_LINES = 2
const OUTLINE_ROW_CHARS = 160

/** As many numbered lines of the selection as fit, and where the rest begins. */
export function takeExcerpt(request: ExcerptRequest): Excerpt {
  const document = unpackDocument(request.document)
  const view = new DocumentView(asksForCutText(document, request.filter) ? withCutText(document) : document)
  const { lines, text } = view
  const { spans, foundLines } = select(view, request.filter, request.outline ? 0 : SURROUNDING_LINES)
  const wanted = request.outline ? openingLinesIn(view, spans) : spans
  const excerpt: Excerpt = { rows: [], lineCount: lines.count, foundLines }
  const firstOffset = offsetOf(view, request.from)
  let shown: Span | undefined
  let roomBytes = request.maxBytes

  for (const { line, start, end } of linePieces(view, wanted, firstOffset)) {
    const opening = `${line}: ${start > Math.max(lines.startOf(line), firstOffset) ? '…' : ''}`
    const closing = end < lines.endOf(line) ? '…' : ''
    // No row longer than the room is ever shown, so none is built.
    const content = text.slice(start, Math.min(end, start + request.maxBytes + 1)).replace(lines.terminatorAtEnd, '')
    const row = opening + (request.outline ? clip(content, OUTLINE_ROW_CHARS) : content + closing)
    const rowBytes = Buffer.byteLength(row) + 1
    const fits = rowBytes <= roomBytes && excerpt.rows.length < request.maxRows
    if (!fits && shown) {
      excerpt.next = { line, column: start - lines.startOf(line) + 1 }
      break
    }
    shown = { start: shown?.start ?? start, end }
    if (!fits) {
      const { read } = new TextEncoder().encodeInto(content, new Uint8Array(roomBytes - Buffer.byteLength(opening) - 1))
      excerpt.rows.push(opening + content.slice(0, read))
      excerpt.next = { line, column: start + read - lines.startOf(line) + 1 }
      break
    }
    excerpt.rows.push(row)
    roomBytes -= rowBytes
  }
  const place = shown && view.placeOf(shown)
  if (place && place.unit !== 'line') excerpt.pages = place
  return excerpt
}

function openingLinesIn({ lines, document }: DocumentView, selected: Span[]): Span[] {
  let index = 0
  const starts = [...new Set(document.sections.map(({ start }) => start))]
  // Minified JSON has all its sections on one line.
  return starts
    .map((start, at) => {
      const line = lines.lineAt(start)
      const isFirst = (starts[at - 1] ?? -1) < lines.startOf(line)
      return {
        start: isFirst ? lines.startOf(line) : start,
        end: Math.min(lines.endOf(line), starts[at + 1] ?? Infinity),
      }
    })
    .filter(({ start }) => {
      while ((selected[index]?.end ?? Infinity) <= start) index++
      return (selected[index]?.start ?? Infinity) <= start
    })
}

function offsetOf({ lines, text }: DocumentView, from: Position | undefined): number {
  if (!from) return 0
  if (from.line > lines.count) throw new DocumentFailure({ code: 'lines-out-of-range', lineCount: lines.count })
  return characterBoundary(text, Math.min(lines.startOf(from.line) + from.column - 1, lines.endOf(from.line)))
}

function* linePieces({ lines }: DocumentView, spans: Span[], firstOffset: number): Generator<Span & { line: number }> {
  for (const span of spans) {
    for (let start = Math.max(span.start, firstOffset); start < span.end; ) {
      const line = lines.lineAt(start)
      const end = Math.min(span.end, lines.endOf(line))
      yield { line, start, end }
      start = end
    }
  }
}
