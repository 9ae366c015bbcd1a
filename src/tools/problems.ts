import { Failure } from '../common/failure.ts'
import type { DocumentProblem } from '../documents/problems.ts'
import type { Clash } from '../settings/clashes.ts'
import type { SourceProblem } from '../sources/problems.ts'
import type { WorkerProblem } from '../workers/protocol.ts'

export type RequestProblem =
  | { code: 'unknown-arguments'; unknown: string[]; real: string[] }
  | { code: 'bad-argument'; name: string; expected: string }
  | { code: 'no-prompt' }
  | { code: 'no-source'; real: string[] }
  | { code: 'bad-address'; address: string; fault: 'malformed' | 'scheme' | 'credentials' }
  | { code: 'too-many-sources'; count: number; limit: number }
  | { code: 'needs-one-source'; count: number }
  | { code: 'unknown-model'; nickname: string; nicknames: string[] }

export type SetupProblem = { code: 'no-models' } | { code: 'settings-clash'; clash: Clash }

/** Why one source cannot be read. */
export type LoadProblem =
  SourceProblem | DocumentProblem | WorkerProblem | { code: 'short-page'; chars: number; minChars: number }

export interface LeftOut {
  label: string
  problem: LoadProblem
}

export type ToolProblem =
  | RequestProblem
  | SetupProblem
  | { code: 'nothing-to-read'; leftOut: LeftOut[] }
  | { code: 'too-much-text'; limitBytes: number }

export class ToolFailure extends Failure<ToolProblem> {}
