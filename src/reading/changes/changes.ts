import type { PackedDocument, Span } from '../../documents/document.ts'
import type { Source } from '../../documents/source.ts'

export interface ChangeRequest {
  before: Source
  after: Source
}

/** All four counts are 0 where nothing differs. */
export interface Changes {
  /** What the helper reads: each change under a heading of its own. */
  document: PackedDocument
  changed: number
  added: number
  removed: number
  moved: number
  /** The sorted spans of each source that `document` shows. */
  seen: [Span[], Span[]]
}

export type Comparison = Changes | { unrelated: true }
