import { Failure } from '../common/failure.ts'
import type { Exclusion } from './exclusions.ts'

export type AddressRule = 'metadata' | 'private' | 'public-to-private'

export type SourceProblem =
  | { code: 'no-filesystem' }
  | { code: 'file-denied'; detail: string }
  | { code: 'file-missing' }
  | { code: 'not-a-file' }
  | { code: 'glob-matches-nothing' }
  | { code: 'too-many-files' }
  | { code: 'named-twice' }
  | { code: 'excluded'; why: Exclusion }
  | { code: 'file-unreadable'; detail: string }
  | { code: 'file-too-big'; limitBytes: number; bytes?: number }
  | { code: 'address-refused'; rule: AddressRule; host: string }
  | { code: 'unreachable'; detail: string }
  | { code: 'http-status'; status: number }
  | { code: 'download-timeout'; seconds: number }
  | { code: 'download-too-big'; limitBytes: number }
  | { code: 'redirect-loop'; hops: number }
  | { code: 'bad-redirect'; location: string }

export class SourceFailure extends Failure<SourceProblem> {}
