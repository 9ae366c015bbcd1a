import { inScope } from '../common/scope.ts'

interface Request {
  arrival: number
  /** The most requests that may run while this one does, itself included. */
  parallel: number
  start(): void
}

/** Judges a failure before any other request starts. Gives the milliseconds that all must wait, to try it again. */
export type PauseAfter = (error: unknown) => number | undefined

/**
 * One provider's requests, started in order of arrival. Each brings its own limit on how many may run together, which a
 * queue with a single concurrency cannot express.
 */
export class Turns {
  readonly #waiting: Request[] = []
  readonly #running = new Set<Request>()
  readonly #pauses = new Set<NodeJS.Timeout>()
  /** One after a pause, and one more with each answer, since a whole burst would only be refused again. */
  #allowed = Infinity
  #arrivals = 0

  /** A request that is tried again after a pause keeps its place. */
  run<Result>(
    parallel: number,
    signal: AbortSignal,
    work: () => Promise<Result>,
    pauseAfter?: PauseAfter,
  ): Promise<Result> {
    const request: Request = { arrival: this.#arrivals++, parallel, start() {} }
    return inScope([signal], async (scoped) => {
      scoped.addEventListener('abort', () => this.#leave(request))
      for (;;) {
        await this.#wait(request)
        scoped.throwIfAborted()
        try {
          const result = await work()
          if (this.#pauses.size === 0) this.#allowed++
          return result
        } catch (error) {
          scoped.throwIfAborted()
          const ms = pauseAfter?.(error)
          if (ms === undefined) throw error
          this.#pause(ms)
          this.#running.delete(request)
        }
      }
    })
  }

  #wait(request: Request): Promise<void> {
    return new Promise((resolve) => {
      request.start = resolve
      this.#waiting.splice(this.#waiting.findLastIndex(({ arrival }) => arrival < request.arrival) + 1, 0, request)
      this.#advance()
    })
  }

  #leave(request: Request): void {
    this.#running.delete(request)
    if (this.#waiting.includes(request)) this.#waiting.splice(this.#waiting.indexOf(request), 1)
    this.#advance()
  }

  #pause(ms: number): void {
    this.#allowed = 1
    const timer = setTimeout(() => {
      this.#pauses.delete(timer)
      this.#advance()
    }, ms)
    this.#pauses.add(timer)
  }

  #advance(): void {
    for (let next = this.#waiting[0]; next && this.#hasRoomFor(next); next = this.#waiting[0]) {
      this.#waiting.shift()
      this.#running.add(next)
      next.start()
    }
    // A pause outlasts a cancelled call, but keeps the process alive only while a request waits for it.
    for (const timer of this.#pauses) {
      if (this.#waiting.length > 0) timer.ref()
      else timer.unref()
    }
  }

  #hasRoomFor(request: Request): boolean {
    const limits = [request, ...this.#running].map(({ parallel }) => parallel)
    return this.#pauses.size === 0 && this.#running.size < Math.min(this.#allowed, ...limits)
  }
}
