import type { Facade, Gap } from '../documents/document.ts'
import type { FileTally } from '../loading/file-tally.ts'
import type { LeftOut } from '../loading/problems.ts'
import type { Attempt, CutShort, ModelProblem } from '../models/models.ts'
import type { CheckedClaim } from '../reading/checking/check-answer.ts'
import type { Evidence } from '../reading/checking/evidence.ts'
import type { Basis } from '../reading/ranking/choose.ts'

/** Everything that a call has to say, as data. The agent's text is worded from it, and the card is drawn from it. */
export interface Report {
  answer: string
  seconds: number
  /** Absent where no model was asked. */
  model?: { nickname: string; name: string; thinking?: string }
  sourceChars: number
  /** Fewer after a partial read. */
  readChars: number
  /** What stands in place of `ok`. */
  shortfalls: Shortfall[]
  leftOut: LeftOut[]
  /** Each model that was passed over. */
  fallback: Attempt[]
  parts?: { read: number; needed: number; unread: Where[]; moreUnread: number; folded?: number; failure?: Attempt }
  files?: FileTally
  /** How many lines `find` matched. */
  foundLines?: number
  /** The pages that OCR read, and whether its limit left others unread. */
  ocr?: { source?: string; pages: number[]; hasMore: boolean }[]
  claims: Claim[]
  warnings: Warning[]
  /** Arguments that were given and have no effect. */
  ignored: { thinking: string[]; split: boolean }
}

/** `source` is absent where the call had only one. */
export type Where = Omit<Evidence, 'source'> & { source?: string }

export type Shortfall =
  | { kind: 'short-page'; minChars: number }
  | { kind: 'page-hidden' }
  | { kind: 'parts-unread'; share: number; basis?: Basis; searched: boolean }
  | { kind: 'input-dropped'; reportedTokens: number; sentTokens: number; limitChars?: number }
  | { kind: 'raw-notes'; why: ModelProblem | 'too-many-notes' }
  | { kind: 'cut-short'; why: CutShort; inNotes: boolean }
  | { kind: 'answer-cut'; chars: number; limit: number }

export type Claim = CheckedClaim<Where>

export type Warning =
  | { kind: 'unseen-pages'; source?: string; gaps: Gap[] }
  | { kind: 'guessed-encoding'; source?: string; encoding: string }
  | { kind: 'facade'; source?: string; facade: Facade }
  | { kind: 'no-notes' }
  | { kind: 'check-failed' }
