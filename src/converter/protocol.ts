import { Failure } from '../common/failure.ts'

export type ConverterProblem =
  | { code: 'converter-timeout'; seconds: number }
  | { code: 'converter-memory'; bytes: number }
  | { code: 'converter-crashed'; detail: string }

export class ConverterFailure extends Failure<ConverterProblem> {}

/** Jobs keep no state, so that any process can run any job and a killed one loses nothing. */
export type JobTable = Record<string, (input: never) => unknown>

export interface JobRunner<Jobs extends JobTable> {
  run<Name extends keyof Jobs & string>(
    name: Name,
    input: Parameters<Jobs[Name]>[0],
    signal: AbortSignal,
  ): Promise<Awaited<ReturnType<Jobs[Name]>>>
}

export interface JobRequest {
  name: string
  input: unknown
}

export interface JobReply {
  outcome: { value: unknown } | { problem: { code: string } }
  /** The process is spoilt, or holds on to too much memory, and should be replaced. */
  retire: boolean
}
