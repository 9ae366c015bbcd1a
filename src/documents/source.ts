import { type Size, sizeOf } from '../models/size.ts'
import type { PackedDocument, Range, Span } from './document.ts'
import { type Filter, select } from './selection.ts'
import { DocumentView, spanChars } from './view.ts'

/** What the ending of a path or address asks for, as in "a.pdf#pages=3&lines=1-20". */
export interface Selection {
  pages?: Range[]
  lines?: Range[]
}

/** One document of a call, and what the call asked to have read of it. */
export interface Source {
  label: string
  /** The file or address to open, where the label names a piece of it, such as "#pages=3" or a message. */
  path?: string
  /** What that ending asks for. It is already part of `document` and `filter`. */
  selection?: Selection
  /** The label of the archive or mail that it came out of. */
  container?: string
  /** The folder, glob or archive that the call named, of which it is one file. */
  collection?: string
  fromWeb?: boolean
  /** We made it, so there is no file to open. */
  isDerived?: true
  document: PackedDocument
  filter: Filter
}

export interface Measure {
  /** Characters of the source's own text. */
  chars: number
  /** The room that it takes as it is shown. */
  size: Size
  foundLines?: number
}

export interface OpenSource {
  label: string
  view: DocumentView
  spans: Span[]
  foundLines?: number
}

const SURROUNDING_LINES = 4

export const isWhole = ({ filter }: Source): boolean => filter.lines === undefined && filter.find === undefined

export function openSource({ label, document, filter }: Source): OpenSource {
  const view = DocumentView.unpack(document)
  const { spans, foundLines } = select(view, filter, SURROUNDING_LINES)
  return { label, view, spans: view.withHeaders(spans), foundLines }
}

export function measureSource(source: Source): Measure {
  const { view, spans, foundLines } = openSource(source)
  return { chars: spanChars(spans), size: sizeOf(view.show(spans)), foundLines }
}
