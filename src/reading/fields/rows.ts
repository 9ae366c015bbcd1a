import type { CheckedClaim } from '../../checking/check-answer.ts'
import type { PackedDocument } from '../../documents/document.ts'
import type { Attempt, Helper } from '../../models/models.ts'

/** `field` is an index in the call's fields. */
export type FieldClaim = CheckedClaim & { field: number }

export interface FieldRow {
  source: number
  /** The helper saw only the passages that best match the fields. */
  wasSearched?: true
  /** Why the row has no values. */
  failure?: Attempt | 'no-form'
  claims: FieldClaim[] | 'failed'
}

export interface FieldsReading {
  rows: FieldRow[]
  table: PackedDocument
  /** The one that read the most rows. */
  helper: Helper
  skipped: Attempt[]
  /** Of the documents' own text, in the rows that were read. */
  readChars: number
}

/** For each field, its value or the items of its list. It has none where the document does not state it. */
export type Values = string[][]
