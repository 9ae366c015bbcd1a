import { useCallback, useEffect, useState } from 'react'
import { messageOf } from '../../common/text.ts'

export interface Loaded<Value> {
  value?: Value
  /** Set if loading failed. It may be empty. */
  error?: string
  reload(): void
}

/** Runs `load` whenever it changes, so it must be memoised. A late answer to an earlier one is dropped. */
export function useLoaded<Value>(load: () => Promise<Value>): Loaded<Value> {
  const [result, setResult] = useState<Omit<Loaded<Value>, 'reload'>>({})
  const [attempt, setAttempt] = useState(0)
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new attempt is what makes it run again
  useEffect(() => {
    let current = true
    load().then(
      (value) => current && setResult({ value }),
      (error) => current && setResult({ error: messageOf(error) }),
    )
    return () => {
      current = false
    }
  }, [load, attempt])
  return { ...result, reload: useCallback(() => setAttempt((count) => count + 1), []) }
}
