import { Failure } from '../common/failure.ts'
import type { CancelProblem } from '../common/scope.ts'
import type { LoadingProblem } from '../loading/problems.ts'
import type { ReadingProblem } from '../models/models.ts'
import type { SettingFault } from '../settings/faults.ts'
import type { QueryFault } from '../tables/query.ts'
import type { WorkerProblem } from '../workers/protocol.ts'

export type RequestProblem =
  | { code: 'unknown-arguments'; unknown: string[]; real: string[] }
  | { code: 'bad-argument'; name: string; expected: string }
  | { code: 'no-prompt' }
  | { code: 'diff-with'; other: string }
  | { code: 'needs-two-documents'; count: number }
  | { code: 'unrelated-documents' }
  | { code: 'too-many-rows'; count: number; limit: number }
  | { code: 'no-source'; real: string[] }
  | { code: 'bad-address'; address: string; fault: 'malformed' | 'scheme' | 'credentials' }
  | { code: 'too-many-sources'; count: number; limit: number }
  | { code: 'unknown-model'; nickname: string; nicknames: string[] }

export type SetupProblem = { code: 'no-models' } | { code: 'settings-clash' | 'bad-setting'; fault: SettingFault }

/** Why a call ended without a result. */
export type CallProblem =
  | RequestProblem
  | SetupProblem
  | LoadingProblem
  | ReadingProblem
  | WorkerProblem
  | CancelProblem
  | { code: 'bad-query'; why: QueryFault['why'] }
  | { code: 'unexpected' }

export class ToolFailure extends Failure<RequestProblem | SetupProblem> {}
