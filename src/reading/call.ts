import type { Source } from '../documents/source.ts'
import type { ChainCall } from '../models/model-chain.ts'
import type { Attempt, CutShort, Helper, ModelProblem } from '../models/models.ts'
import type { Answer } from '../models/provider-queues.ts'
import type { Size } from '../models/size.ts'
import type { TableJobs } from '../tables/jobs.ts'
import type { QueryResult } from '../tables/query.ts'
import type { JobRunner } from '../workers/protocol.ts'
import type { ReadingJobs } from './jobs.ts'
import type { Coverage } from './parts/coverage.ts'
import type { Extent } from './parts/split.ts'
import type { Question } from './prompt.ts'
import type { Basis } from './ranking/choose.ts'

export interface ReadingCall extends ChainCall {
  sources: Source[]
  /** The room that the sources' text takes. */
  size: Size
  /** Of the sources' own text, without the marks around its passages. Limits are stated in these. */
  chars: number
  question: Question
  split: boolean
  search?: string[]
  workers: JobRunner<ReadingJobs & TableJobs>
}

export interface PartsReport extends Coverage {
  read: number
  needed: number
  /** Set where passages had to be chosen. */
  basis?: Basis
  /** The words that chose them found next to nothing. */
  isWeak?: boolean
  /** Those that the helper gave to search with. */
  phrases?: string[]
  /** They, and not the agent's words, chose the passages that the answer is from. */
  isByHelper?: boolean
  /** How many records of a log were shown only by one like them. */
  folded?: number
  /** No part gave a note. */
  noNotes?: boolean
  /** Why the first part that no model read was given up. */
  failure?: Attempt
  /** Why some part's notes ended early. */
  notesCut?: CutShort
  /** Why the answer is only the notes. */
  uncombined?: ModelProblem | 'too-many-notes'
}

export interface Query {
  sql: string
  result: QueryResult
}

export interface Reading {
  answer: Answer
  helper: Helper
  skipped: Attempt[]
  parts?: PartsReport
  /** What the helper read, where that is not the call's own sources. */
  sources?: Source[]
  /** What it was shown of each. It saw all of a source that has no entry. */
  seen?: Extent
  /** Our own lines among what it was shown. */
  remarks?: string[]
  /** The characters of `sources`, where they are fewer than the call's. */
  chars?: number
  queries?: Query[]
  /** Figures that the helper was told, such as a table's number of rows. */
  counts?: number[]
  /** It answered from only some of a table's rows, or wrote queries and no answer. */
  queryTrouble?: 'some-rows' | 'only-queries'
  /** Where the server dropped input: how much of this material it takes. */
  limitChars?: number
}
