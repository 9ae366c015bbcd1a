import { type Size, sizeOf } from '../models/size.ts'
import { CODE_NAME } from './code-names.ts'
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
  collection?: string
  isCode?: boolean
  view: DocumentView
  spans: Span[]
  foundLines?: number
}

const SURROUNDING_LINES = 4

export const isWhole = ({ filter }: Source): boolean => filter.lines === undefined && filter.find === undefined

export const openSource = (source: Source): OpenSource => open(source, source.filter.find !== undefined)

/** For cutting into passages, of which those of code carry their line numbers. */
export const openForPassages = (source: Source): OpenSource => open(source, true)

function open({ path, collection, label, document, filter }: Source, isExtract: boolean): OpenSource {
  const isCode = document.isVerbatim === true && [label, path ?? ''].some((name) => CODE_NAME.test(name))
  const view = DocumentView.unpack(document, isCode && isExtract)
  const { spans, foundLines } = select(view, filter, SURROUNDING_LINES)
  return { label, collection, isCode, view, spans: view.withHeaders(spans), foundLines }
}

export function measureSource(source: Source): Measure {
  const { view, spans, foundLines } = openSource(source)
  return { chars: spanChars(spans), size: sizeOf(view.show(spans)), foundLines }
}
