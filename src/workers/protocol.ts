import { availableParallelism } from 'node:os'
import { Failure } from '../common/failure.ts'

/** Each takes a process with some hundred megabytes. */
export const CORES_FOR_ONE_DOCUMENT = Math.min(availableParallelism(), 4)

export type WorkerProblem =
  | { code: 'worker-timeout'; seconds: number }
  | { code: 'worker-memory'; bytes: number }
  | { code: 'worker-crashed'; detail: string }

export class WorkerFailure extends Failure<WorkerProblem> {}

/** No job depends on an earlier one, so that any process can run any job and a killed one loses nothing. */
export type JobTable = Record<string, (input: never, onStep: () => void, onPlace: OnPlace) => unknown>

/** Names the part of its input that a job turns to, so that the host knows what to blame if the process dies. */
export type OnPlace = (place: string) => void

export interface JobOptions {
  /** A job that is known to be long skips its trial, so it runs once and its steps can be counted. */
  isLong?: true
  onStep?(): void
  onPlace?: OnPlace
}

export interface JobRunner<Jobs extends JobTable> {
  run<Name extends keyof Jobs & string>(
    name: Name,
    input: Parameters<Jobs[Name]>[0],
    signal: AbortSignal,
    options?: JobOptions,
  ): Promise<Awaited<ReturnType<Jobs[Name]>>>
}

export interface JobRequest {
  name: string
  input: unknown
}

/** What a process tells while its job runs: once, that it has taken much CPU time, and each step and place. */
export type Notice = { notice: 'heavy' | 'step' | 'place'; place?: string }

export type NoticeListeners = Partial<Record<Notice['notice'], OnPlace>>

export interface JobReply {
  outcome: { value: unknown } | { problem: { code: string } }
  /** The process is spoilt, or holds on to too much memory, and should be replaced. */
  retire: boolean
}
