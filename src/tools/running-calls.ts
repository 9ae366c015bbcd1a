import type { CallProgress, OnProgress, Progress } from '../common/progress.ts'

/** What each running call is doing. DSH has no channel for progress, so the card asks by the call's id. */
export class RunningCalls {
  readonly #calls = new Map<string, { progress: Progress; startedMs: number }>()

  /** The call is forgotten when `signal` fires, as its scope does however it ends. */
  follow(callId: string, signal: AbortSignal): OnProgress {
    const call = { progress: { stage: 'opening' } as Progress, startedMs: performance.now() }
    this.#calls.set(callId, call)
    // Providers make the ids, and two chats can have the same one.
    signal.addEventListener('abort', () => this.#calls.get(callId) === call && this.#calls.delete(callId), {
      once: true,
    })
    return (progress) => {
      call.progress = progress
    }
  }

  progressOf(callId: string): CallProgress | null {
    const call = this.#calls.get(callId)
    return call ? { ...call.progress, seconds: (performance.now() - call.startedMs) / 1000 } : null
  }
}
