/** Runs `step` again and again until `signal` fires, with a pause before each run, so that no two overlap. */
export function repeat(step: () => Promise<unknown>, pauseMs: number, signal: AbortSignal): void {
  const again = (): void => repeat(step, pauseMs, signal)
  setTimeout(() => signal.aborted || step().then(again, again), pauseMs)
}
