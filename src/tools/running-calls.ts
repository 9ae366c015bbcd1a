import type { CallProgress, OnProgress, Progress } from '../common/progress.ts'
import { inScope } from '../common/scope.ts'
import type { CardData } from './report.ts'
import { forSaving } from './saved-data.ts'
import type { Execution } from './tool.ts'

/** Providers make the ids of calls, so two chats can have the same one. */
interface CallName {
  callId: string
  sessionId?: string
}

/** Knows what the page cannot learn from a result: what each running call is doing, and why one failed. */
export class RunningCalls {
  readonly #lifetime: AbortSignal
  readonly #running = new Set<CallName & { progress: Progress; startedMs: number }>()
  readonly #failures = new WeakMap<Execution, CardData>()

  constructor(lifetime: AbortSignal) {
    this.#lifetime = lifetime
  }

  /** Runs a tool's call. Whatever ends it early is thrown as the error that the agent sees. */
  run<Value>(
    execution: Execution,
    work: (signal: AbortSignal, onProgress: OnProgress) => Promise<Value>,
  ): Promise<Value> {
    const name = { callId: execution.callId, sessionId: execution.agent?.session.header.id }
    return inScope([execution.signal, this.#lifetime], (signal) => work(signal, this.follow(name, signal))).catch(
      async (thrown) => {
        const { toolError } = await import('./wording/errors.ts')
        const error = toolError(thrown)
        this.#failures.set(execution, { cause: forSaving(error.problem) })
        throw error
      },
    )
  }

  /** Records a call's progress until `signal` fires. The signal of `inScope` fires however the call ends. */
  follow(name: CallName, signal: AbortSignal): OnProgress {
    const call = { ...name, progress: { stage: 'opening' } as Progress, startedMs: performance.now() }
    this.#running.add(call)
    signal.addEventListener('abort', () => this.#running.delete(call), { once: true })
    return (progress) => {
      call.progress = progress
    }
  }

  progressOf({ callId, sessionId }: CallName): CallProgress | null {
    const [call, namesake] = [...this.#running].filter(
      (each) => each.callId === callId && (!sessionId || each.sessionId === sessionId),
    )
    return call && !namesake ? { ...call.progress, seconds: (performance.now() - call.startedMs) / 1000 } : null
  }

  failureOf(execution: Execution): CardData | undefined {
    return this.#failures.get(execution)
  }
}
