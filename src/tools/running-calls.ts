import type { CallProgress, OnProgress, Progress } from '../common/progress.ts'
import { inScope } from '../common/scope.ts'
import type { Execution } from '../host/context.ts'
import { asJson, type CardData } from './report.ts'
import { toolError } from './wording/errors.ts'

/** Runs the tools' calls, and knows what the card cannot learn from a result: what each is doing, and why one failed. */
export class RunningCalls {
  readonly #lifetime: AbortSignal
  readonly #running = new Map<Execution, { progress: Progress; startedMs: number }>()
  readonly #failures = new WeakMap<Execution, CardData>()

  constructor(lifetime: AbortSignal) {
    this.#lifetime = lifetime
  }

  async run<Value>(
    execution: Execution,
    work: (signal: AbortSignal, onProgress: OnProgress) => Promise<Value>,
  ): Promise<Value> {
    const call = { progress: { stage: 'opening' } as Progress, startedMs: performance.now() }
    const onProgress: OnProgress = (progress) => {
      call.progress = progress
    }
    this.#running.set(execution, call)
    try {
      return await inScope([execution.signal, this.#lifetime], (signal) => work(signal, onProgress))
    } catch (thrown) {
      const error = toolError(thrown)
      this.#failures.set(execution, asJson({ cause: error.problem }))
      throw error
    } finally {
      this.#running.delete(execution)
    }
  }

  /** Providers make the ids of calls, so two chats can have the same one. */
  progressOf({ callId, sessionId }: { callId: string; sessionId?: string }): CallProgress | null {
    const [call, namesake] = [...this.#running].flatMap(([execution, running]) =>
      execution.callId === callId && (!sessionId || execution.agent?.session.header.id === sessionId) ? running : [],
    )
    return call && !namesake ? { ...call.progress, seconds: (performance.now() - call.startedMs) / 1000 } : null
  }

  failureOf(execution: Execution): CardData | undefined {
    return this.#failures.get(execution)
  }
}
