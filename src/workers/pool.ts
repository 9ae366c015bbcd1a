import PQueue from 'p-queue'
import { Failure } from '../common/failure.ts'
import { inScope } from '../common/scope.ts'
import { bytesIn } from './channel.ts'
import {
  CORES_FOR_ONE_DOCUMENT,
  type JobOptions,
  type JobRequest,
  type JobRunner,
  type JobTable,
  type NoticeListeners,
  type OnPlace,
  WorkerFailure,
} from './protocol.ts'
import { WorkerProcess } from './worker-process.ts'

interface PoolLimits {
  jobSeconds: number
  memoryBytes: number
  idleSeconds: number
}

const LIMITS: PoolLimits = { jobSeconds: 60, memoryBytes: 2 * 2 ** 30, idleSeconds: 60 }
/** One more than a single document takes, so that it cannot fill the lane. */
export const LONG_JOBS_AT_ONCE = Math.max(3, CORES_FOR_ONE_DOCUMENT + 1)
/** Most jobs take less time than a process takes to warm up, so a job counts as long only after this. */
const TRIAL_STEP_MS = 500
/** Where the long lane is full the machine is busy, and a job may be slow only for want of CPU. */
const BUSY_TRIAL_MS = { heavy: 2500, light: 15_000 }

/**
 * Runs jobs outside the host's process. Processes start on demand and stop when idle.
 *
 * No size tells how long a job will take, so each starts in the short lane, the smallest first. One that proves long
 * moves to the long lane, or if that is full is stopped and waits for it. Short jobs thus never wait for long ones.
 */
export class WorkerPool<Jobs extends JobTable> implements JobRunner<Jobs> {
  readonly #entry: URL
  readonly #limits: PoolLimits
  readonly #shortLane = new PQueue({ concurrency: 1 })
  readonly #longLane = new PQueue({ concurrency: LONG_JOBS_AT_ONCE })
  readonly #idle: { worker: WorkerProcess; timer: NodeJS.Timeout }[] = []

  constructor(entry: URL, limits: Partial<PoolLimits> = {}) {
    this.#entry = entry
    this.#limits = { ...LIMITS, ...limits }
  }

  async run<Name extends keyof Jobs & string>(
    name: Name,
    input: Parameters<Jobs[Name]>[0],
    signal: AbortSignal,
    { isLong, onStep, onPlace }: JobOptions = {},
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    const request = { name, input }
    const { value } = isLong
      ? {
          value: this.#longLane.add(() => this.#runNow(request, [signal], { step: onStep, place: onPlace }), {
            signal,
          }),
        }
      : await this.#shortLane.add(() => this.#tryAsShort(request, signal, onPlace), {
          signal,
          priority: -Math.floor(bytesIn(input) / 2 ** 20),
        })
    return value as Promise<Awaited<ReturnType<Jobs[Name]>>>
  }

  /** Busy processes end with their jobs' signals. */
  stopIdle(): void {
    for (const { worker, timer } of this.#idle.splice(0)) {
      clearTimeout(timer)
      worker.stop()
    }
  }

  /** Resolves when the job leaves the short lane, which may be before it has its value. */
  async #tryAsShort(request: JobRequest, signal: AbortSignal, place?: OnPlace): Promise<{ value: Promise<unknown> }> {
    const trial = new AbortController()
    let trialMs = BUSY_TRIAL_MS.light
    let value = this.#runNow(request, [signal, trial.signal], {
      place,
      heavy() {
        trialMs = BUSY_TRIAL_MS.heavy
      },
    })
    for (let waitedMs = 0; waitedMs < trialMs; waitedMs += TRIAL_STEP_MS) {
      if (await settlesWithin(value, TRIAL_STEP_MS)) return { value }
      if (this.#longLane.pending < LONG_JOBS_AT_ONCE) {
        void this.#longLane.add(() => value.catch(() => {}))
        return { value }
      }
    }
    trial.abort()
    value = this.#longLane.add(() => this.#runNow(request, [signal], { place }), { signal })
    // A caller that has been cancelled meanwhile never looks at it.
    value.catch(() => {})
    return { value }
  }

  async #runNow(request: JobRequest, signals: AbortSignal[], listeners: NoticeListeners = {}): Promise<unknown> {
    const seconds = this.#limits.jobSeconds
    const deadline = { ms: seconds * 1000, failure: new WorkerFailure({ code: 'worker-timeout', seconds }) }
    const worker = this.#take(request)
    let reusable = false
    try {
      const { outcome, retire } = await inScope(signals, () => worker.run(request, listeners), deadline)
      reusable = !retire && !signals.some(({ aborted }) => aborted)
      if ('problem' in outcome) throw new Failure(outcome.problem)
      return outcome.value
    } finally {
      if (reusable) this.#park(worker)
      else worker.stop()
    }
  }

  /** Prefers the process that last ran this job on as many bytes, since it may still hold what it made of them. */
  #take({ name, input }: JobRequest): WorkerProcess {
    const bytes = bytesIn(input)
    while (this.#idle.length > 0) {
      const alike = this.#idle.findLastIndex(({ worker }) => worker.latestBytes.get(name) === bytes)
      // Where there is none, -1 takes the one that was parked last.
      const [parked] = this.#idle.splice(bytes > 0 ? alike : -1, 1)
      clearTimeout(parked?.timer)
      if (parked?.worker.alive) return parked.worker
    }
    return new WorkerProcess(this.#entry, this.#limits.memoryBytes)
  }

  #park(worker: WorkerProcess): void {
    // Timers of equal length fire in order, so the one that fires belongs to the oldest entry.
    const timer = setTimeout(() => this.#idle.shift()?.worker.stop(), this.#limits.idleSeconds * 1000)
    this.#idle.push({ worker, timer: timer.unref() })
  }
}

function settlesWithin(work: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false)
    const settled = (): void => {
      clearTimeout(timer)
      resolve(true)
    }
    work.then(settled, settled)
  })
}
