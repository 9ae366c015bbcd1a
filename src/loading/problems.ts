import { Failure } from '../common/failure.ts'
import type { DocumentProblem } from '../documents/problems.ts'
import type { SourceProblem } from '../sources/problems.ts'
import type { WorkerProblem } from '../workers/protocol.ts'
import type { FileTally } from './file-tally.ts'

/** Why one source cannot be read. */
export type LoadProblem =
  | SourceProblem
  | DocumentProblem
  | WorkerProblem
  | { code: 'short-page'; chars: number; minChars: number }
  | { code: 'no-readable-file'; files: FileTally }
  | { code: 'no-matching-file'; find: string | string[]; files: FileTally; isSearch?: boolean }

export interface LeftOut {
  label: string
  problem: LoadProblem
}

export type LoadingProblem =
  | { code: 'nothing-to-read'; leftOut: LeftOut[] }
  | { code: 'needs-one-source'; count: number; example?: string }
  | { code: 'bad-argument'; source: string; ending: 'malformed' | 'on-many-files' }
  | { code: 'too-much-text'; limitBytes: number }

export class LoadingFailure extends Failure<LoadingProblem> {}

/** Lets a cancellation or a bug through. */
export function loadProblemOf(error: unknown, signal: AbortSignal): LoadProblem {
  signal.throwIfAborted()
  if (!(error instanceof Failure) || error instanceof LoadingFailure) throw error
  return error.problem as LoadProblem
}
