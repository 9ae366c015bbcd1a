import type { CheckedClaim } from '../checking/check-answer.ts'
import type { Evidence } from '../checking/evidence.ts'
import { oneLine } from '../common/text.ts'
import type { Gap, HiddenContent, PageUnit } from '../documents/document.ts'
import type { FileTally } from '../loading/file-tally.ts'
import type { LeftOut } from '../loading/problems.ts'
import type { Attempt, CutShort, ModelProblem } from '../models/models.ts'
import type { Basis } from '../reading/ranking/choose.ts'
import type { CallProblem } from './problems.ts'

/** What is saved beside a result for its card. It lies in the conversation's log, so it repeats no more than the result. */
export interface CardData {
  report?: Report
  excerpt?: ExcerptReport
  cause?: CallProblem
}

/** What there is to say of the sources, whoever reads them. */
export interface SourceNotes {
  files?: FileTally
  /** How many lines `find` matched. */
  foundLines?: number
  /** The pages that OCR read, and whether its limit left others unread. */
  ocr?: { source?: string; pages: number[]; hasMore: boolean }[]
  warnings: Warning[]
}

/** Of `squeeze_read`. A folder or an archive has no pages or lines to count. */
export interface ExcerptReport extends SourceNotes {
  paging?: { unit: PageUnit; count: number }
  lineCount?: number
}

/** Everything that a call has to say, as data. The agent's text is worded from it, and the card is drawn from it. */
export interface Report extends SourceNotes {
  answer: string
  seconds: number
  /** Absent where no model was asked. */
  model?: { nickname: string; name: string; thinking?: string }
  sourceChars: number
  /** Fewer after a partial read. */
  readChars: number
  /** What stands in place of `ok`. */
  shortfalls: StatusReason[]
  leftOut: LeftOut[]
  /** Each model that was passed over. */
  fallback: Attempt[]
  parts?: { read: number; needed: number; unread: Where[]; moreUnread: number; folded?: number; failure?: Attempt }
  claims: Claim[]
  /** Arguments that were given and have no effect. */
  ignored: { thinking: string[]; split: boolean }
}

export interface Where extends Omit<Evidence, 'source'> {
  /** Absent where the call had only one. */
  source?: string
  /** What a person can open: the source, or the archive or mail that holds it. */
  origin: { url: string } | { path: string; line?: number }
}

export type StatusReason =
  | { kind: 'short-page'; minChars: number }
  | { kind: 'page-hidden' }
  | { kind: 'not-all-searched' }
  | { kind: 'parts-unread'; share: number; basis?: Basis; searched: boolean }
  | { kind: 'input-dropped'; reportedTokens: number; sentTokens: number; limitChars?: number }
  | { kind: 'raw-notes'; why: ModelProblem | 'too-many-notes' }
  | { kind: 'cut-short'; why: CutShort; inNotes: boolean }
  | { kind: 'answer-cut'; chars: number; limit: number }

export type Claim = CheckedClaim<Where>

export type Warning =
  | { kind: 'unseen-pages'; source?: string; gaps: Gap[] }
  | { kind: 'guessed-encoding'; source?: string; encoding: string }
  /** A page that hid its content. Saved reports have these keys, so they stay. */
  | { kind: 'facade'; source?: string; facade: HiddenContent }
  | { kind: 'no-notes' }
  | { kind: 'check-failed' }

const MAX_DETAIL_CHARS = 160

/** DSH refuses a value that holds `undefined`. A server's own words can be long, and can echo what it was sent. */
export const asJson = <Value>(value: Value): Value =>
  JSON.parse(JSON.stringify(value, (key, each) => (key === 'detail' && each ? oneLine(each, MAX_DETAIL_CHARS) : each)))
