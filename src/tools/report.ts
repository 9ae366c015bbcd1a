import type { CheckedClaim } from '../checking/check-answer.ts'
import type { Evidence } from '../checking/evidence.ts'
import type { Gap, HiddenContent, PageUnit } from '../documents/document.ts'
import type { FileTally } from '../loading/file-tally.ts'
import type { LeftOut } from '../loading/problems.ts'
import type { Attempt, CutShort, ModelProblem } from '../models/models.ts'
import type { Basis } from '../reading/ranking/choose.ts'
import type { ColumnDoubt, LeftOutRows, TableFacts } from '../tables/dataset.ts'
import type { CallProblem } from './problems.ts'

/** What is saved beside a result for its card. Old conversations hold these keys, so none is ever renamed. */
export interface CardData {
  report?: Saved<SavedReport>
  excerpt?: Saved<ExcerptReport>
  cause?: Saved<CallProblem>
}

/** `isCut` is set if details were dropped to keep the data small. See saved-data.ts. */
export type Saved<Data> = Data & { isCut?: true }

export type SavedReport = Omit<Report, 'claims'> & { claims: SavedClaim[] }

/** A claim may be saved without its evidence, but never without its verdict. */
export type SavedClaim = Claim | Pick<Claim, 'text' | 'kind' | 'verdict' | keyof InRow>

/** Facts about the sources that both tools report. */
export interface SourceNotes {
  files?: FileTally
  /** How many lines `find` matched. */
  foundLines?: number
  /** The pages that OCR read, or in a document without any how many pictures, and whether its limit left others unread. */
  ocr?: { source?: string; pages: number[]; hasMore: boolean; pictures?: number }[]
  warnings: Warning[]
}

/** The report of `squeeze_read`. A folder or an archive has no pages or lines to count. */
export interface ExcerptReport extends SourceNotes {
  paging?: { unit: PageUnit; count: number }
  lineCount?: number
  /** Where the source's lines stand in the result's text. Without it, the card shows all of that text. */
  shown?: { start: number; end: number; hasMore: boolean }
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
  /** Why the status is not `ok`. */
  shortfalls: StatusReason[]
  leftOut: LeftOut[]
  /** Each model that was passed over. */
  fallback: Attempt[]
  parts?: {
    read: number
    needed: number
    unread: Where[]
    moreUnread: number
    folded?: number
    failure?: Attempt
    phrases?: string[]
  }
  claims: Claim[]
  /** The agent's query, or those of the helper's that worked. */
  queries?: QueryReport[]
  rows?: RowsReport
  changes?: ChangesReport
  links?: LinksReport
  /** A web page's content is its links, and the call did not follow them. */
  suggestsFollow?: true
  /** The working directory at the call, where the host lets it change. */
  directory?: string
  /** Arguments that were given and have no effect. */
  ignored: { thinking: string[]; split: boolean; find?: boolean }
}

export type UnreadLink = 'failed' | 'over-follow' | 'over-limit' | 'disallowed' | 'no-robots' | 'led-away'

/** What came of `follow`. It holds only counts, so it stays small however many links a page has. */
export interface LinksReport {
  read: number
  /** The pages of the same site that were linked to: those read and those unread. */
  total: number
  unread: { reason: UnreadLink; count: number }[]
  /** Links to other sites. */
  elsewhere: number
}

export interface RowsReport {
  total: number
  /** How many documents got a row. */
  read: number
  /** The names of those that were too long to read whole. */
  searched: string[]
  failed: { name: string; why: Attempt | 'no-form' }[]
}

/** The documents' names, and counts of passages. */
export type ChangesReport = Record<'before' | 'after', string> &
  Record<'changed' | 'added' | 'removed' | 'moved', number>

/** Of a claim in a table of fields: its document's name, and its cell in the answer, counted from 0 with the header. */
export interface InRow {
  inRowOf?: string
  cell?: { row: number; column: number }
}

export interface QueryReport {
  sql: string
  rowCount: number
  /** Those that it read. */
  tables: {
    name: string
    rowCount: number
    leftOut: LeftOutRows[]
    keptTotals?: TableFacts['keptTotals']
    doubts: { name: string; doubt: ColumnDoubt }[]
  }[]
}

export interface Where extends Omit<Evidence, 'source'> {
  /** Absent where the call had only one. */
  source?: string
  /** What a person can open: the source, or the archive or mail that holds it. Absent for material of our making. */
  origin?: { url: string } | { path: string; line?: number }
  /** Which material of our making it lies in: a query's result, some rows of long tables, or a list of changes. */
  derived?: 'result' | 'sample' | 'changes'
}

export type StatusReason =
  | { kind: 'short-page'; minChars: number }
  | { kind: 'page-hidden' }
  | { kind: 'not-all-searched' }
  | { kind: 'rows-incomplete' }
  | { kind: 'some-rows' }
  | { kind: 'only-queries' }
  | { kind: 'parts-unread'; share: number; basis?: Basis; searched: boolean; isWeak?: boolean; byHelper?: boolean }
  | { kind: 'input-dropped'; reportedTokens: number; sentTokens: number; limitChars?: number }
  | { kind: 'raw-notes'; why: ModelProblem | 'too-many-notes' }
  | { kind: 'cut-short'; why: CutShort; inNotes: boolean }
  | { kind: 'answer-cut'; chars: number; limit: number }

export type Claim = CheckedClaim<Where> & InRow

export type Warning =
  | { kind: 'unseen-pages'; source?: string; gaps: Gap[] }
  | { kind: 'guessed-encoding'; source?: string; encoding: string }
  /** A page that hid its content. Saved reports have these keys, so they stay. */
  | { kind: 'facade'; source?: string; facade: HiddenContent }
  | { kind: 'undecoded' | 'unread-pictures'; source?: string; count: number }
  | { kind: 'no-notes' }
  | { kind: 'check-failed' }

/** The source or arithmetic speaks against it. */
export const isContradicted = ({ verdict }: SavedClaim): boolean =>
  verdict === 'contradicted' || verdict === 'miscalculated'

export const isDoubtful = ({ verdict }: SavedClaim): boolean => verdict !== 'found' && verdict !== 'calculated'
