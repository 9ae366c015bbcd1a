import { useCallback, useEffect, useRef, useState } from 'react'
import type { SavingsReport } from '../../tools/page-api.ts'
import type { PageHost } from '../page-host.ts'
import { repeat } from '../repeat.ts'

interface LiveSavings {
  /** The latest counts received. */
  report?: SavingsReport
  /** Whether the last request failed. */
  isStale: boolean
  /** For the element that shows the counts. They are refreshed only while it is on screen. */
  ref(element: Element | null): void
  reset(): Promise<void>
}

const REFRESH_PAUSE_MS = 2000
/** A route that has never answered is taken for closed after this many requests. */
const TRIES_BEFORE_CLOSED = 3

/** Loads the savings, and keeps them up to date for as long as they can be seen. */
export function useSavings(host: PageHost): LiveSavings {
  const [{ report, failures }, setState] = useState<{ report?: SavingsReport; failures: number }>({ failures: 0 })
  const [element, ref] = useState<Element | null>(null)
  const isLive = useIsSeen(element) && (report !== undefined || failures < TRIES_BEFORE_CLOSED)

  const requests = useRef(0)
  const load = useCallback(async (): Promise<void> => {
    const request = ++requests.current
    const latest = await host.call('savings', {}).catch(() => undefined)
    // A late answer could bring back counts from before a reset.
    if (request !== requests.current) return
    setState((last) => (latest ? { report: latest, failures: 0 } : { ...last, failures: last.failures + 1 }))
  }, [host])

  useEffect(() => void load(), [load])
  useEffect(() => {
    if (!isLive) return undefined
    const seen = new AbortController()
    void load().then(() => repeat(load, REFRESH_PAUSE_MS, seen.signal))
    return () => seen.abort()
  }, [isLive, load])

  return { report, isStale: failures > 0, ref, reset: () => host.call('reset-savings', {}).then(load) }
}

/** Whether the element is on screen, in a tab that is visible. */
function useIsSeen(element: Element | null): boolean {
  const [isSeen, setSeen] = useState(false)
  useEffect(() => {
    if (!element) return undefined
    let isOnScreen = false
    const update = (): void => setSeen(isOnScreen && document.visibilityState === 'visible')
    const observer = new IntersectionObserver((entries) => {
      isOnScreen = entries.at(-1)?.isIntersecting ?? false
      update()
    })
    observer.observe(element)
    document.addEventListener('visibilitychange', update)
    return () => {
      observer.disconnect()
      document.removeEventListener('visibilitychange', update)
      setSeen(false)
    }
  }, [element])
  return isSeen
}
