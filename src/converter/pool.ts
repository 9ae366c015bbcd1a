import PQueue from 'p-queue'
import { Failure } from '../common/failure.ts'
import { inScope } from '../common/scope.ts'
import { ConverterProcess } from './converter-process.ts'
import { ConverterFailure, type JobRequest, type JobRunner, type JobTable } from './protocol.ts'

export interface PoolLimits {
  jobSeconds: number
  memoryBytes: number
  idleSeconds: number
}

const LIMITS: PoolLimits = { jobSeconds: 60, memoryBytes: 2 * 2 ** 30, idleSeconds: 60 }
const MAX_PROCESSES = 3
/** Most jobs take less time than a process takes to warm up, so another starts only behind a job this slow. */
const SLOW_JOB_MS = 500

/** Runs jobs outside the host's process. Processes start on demand and stop when idle. */
export class ConverterPool<Jobs extends JobTable> implements JobRunner<Jobs> {
  readonly #entry: URL
  readonly #limits: PoolLimits
  readonly #queue = new PQueue({ concurrency: 1 })
  readonly #idle: { converter: ConverterProcess; timer: NodeJS.Timeout }[] = []
  #slowJobs = 0

  constructor(entry: URL, limits: Partial<PoolLimits> = {}) {
    this.#entry = entry
    this.#limits = { ...LIMITS, ...limits }
  }

  run<Name extends keyof Jobs & string>(
    name: Name,
    input: Parameters<Jobs[Name]>[0],
    signal: AbortSignal,
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    const value = this.#queue.add(() => this.#runNow({ name, input }, signal), { signal })
    return value as Promise<Awaited<ReturnType<Jobs[Name]>>>
  }

  /** Busy processes end with their jobs' signals. */
  stopIdle(): void {
    for (const { converter, timer } of this.#idle.splice(0)) {
      clearTimeout(timer)
      converter.stop()
    }
  }

  async #runNow(request: JobRequest, signal: AbortSignal): Promise<unknown> {
    const seconds = this.#limits.jobSeconds
    const deadline = { ms: seconds * 1000, failure: new ConverterFailure({ code: 'converter-timeout', seconds }) }
    const converter = this.#take()
    const endWatch = this.#widenIfSlow()
    let reusable = false
    try {
      const { outcome, retire } = await inScope([signal], () => converter.run(request), deadline)
      reusable = !retire && !signal.aborted
      if ('problem' in outcome) throw new Failure(outcome.problem)
      return outcome.value
    } finally {
      endWatch()
      if (reusable) this.#park(converter)
      else converter.stop()
    }
  }

  #take(): ConverterProcess {
    for (let parked = this.#idle.pop(); parked; parked = this.#idle.pop()) {
      clearTimeout(parked.timer)
      if (parked.converter.alive) return parked.converter
    }
    return new ConverterProcess(this.#entry, this.#limits.memoryBytes)
  }

  #park(converter: ConverterProcess): void {
    // Timers of equal length fire in order, so the one that fires belongs to the oldest entry.
    const timer = setTimeout(() => this.#idle.shift()?.converter.stop(), this.#limits.idleSeconds * 1000)
    this.#idle.push({ converter, timer: timer.unref() })
  }

  #widenIfSlow(): () => void {
    let slow = false
    const count = (change: number): void => {
      this.#slowJobs += change
      this.#queue.concurrency = Math.min(1 + this.#slowJobs, MAX_PROCESSES)
    }
    const timer = setTimeout(() => {
      slow = true
      count(1)
    }, SLOW_JOB_MS)
    return () => {
      clearTimeout(timer)
      if (slow) count(-1)
    }
  }
}
