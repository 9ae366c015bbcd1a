import { setMaxListeners } from 'node:events'
import { Failure } from './failure.ts'

export type CancelProblem = { code: 'cancelled' } | { code: 'unloaded' }

export class CancelFailure extends Failure<CancelProblem> {}

interface Deadline {
  ms: number
  failure: Failure
}

/** A longer delay overflows, and Node then fires the timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1

/**
 * Runs `work` until a parent signal fires or the deadline passes, and rejects at that moment even if `work` does not
 * listen. However it ends, whatever `work` left running is told to stop, and no timer or listener stays behind.
 */
export async function inScope<Result>(
  parents: AbortSignal[],
  work: (signal: AbortSignal) => Promise<Result>,
  deadline?: Deadline,
): Promise<Result> {
  const scope = new AbortController()
  setMaxListeners(0, scope.signal)
  const followParents = (): void => {
    const parent = parents.find((signal) => signal.aborted)
    if (parent) scope.abort(parent.reason instanceof Failure ? parent.reason : new CancelFailure({ code: 'cancelled' }))
  }
  followParents()
  scope.signal.throwIfAborted()

  for (const parent of parents) parent.addEventListener('abort', followParents)
  const timer = deadline && setTimeout(() => scope.abort(deadline.failure), Math.min(deadline.ms, LONGEST_TIMER_MS))
  try {
    return await new Promise<Result>((resolve, reject) => {
      scope.signal.addEventListener('abort', () => reject(scope.signal.reason), { once: true })
      work(scope.signal).then(resolve, reject)
    })
  } finally {
    clearTimeout(timer)
    for (const parent of parents) parent.removeEventListener('abort', followParents)
    scope.abort(new CancelFailure({ code: 'cancelled' }))
  }
}

export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return inScope(
    [signal],
    (scoped) =>
      new Promise((resolve) => {
        const timer = setTimeout(resolve, ms)
        scoped.addEventListener('abort', () => clearTimeout(timer))
      }),
  )
}
