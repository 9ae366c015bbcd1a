import { useEffect, useRef, useState } from 'react'
import type { PageApi, Route, TestFailure } from '../../tools/page-api.ts'
import type { PageHost } from '../page-host.ts'
import { repeat } from '../repeat.ts'

type CheckStage = 'starting' | 'waiting' | 'answering'

export interface Check<Result> {
  /** Set while it runs. */
  stage?: CheckStage
  result?: Result | TestFailure
  start(route: Route): void
  stop(): void
}

const PROGRESS_PAUSE_MS = 400

/**
 * A request to a model from the page. It ends with its component, so that it holds up no real call. `onEnd` follows a
 * stopped one too, which may have learnt a limit by then.
 */
export function useCheck<Name extends 'test' | 'measure'>(
  host: PageHost,
  name: Name,
  onEnd: () => void,
): Check<PageApi[Name]['result']> {
  const [state, setState] = useState<Pick<Check<PageApi[Name]['result']>, 'stage' | 'result'>>({})
  const running = useRef<AbortController>()
  useEffect(() => () => running.current?.abort(), [])

  const start = async (route: Route): Promise<void> => {
    const run = new AbortController()
    running.current = run
    const { signal } = run
    const callId = `${name}-${crypto.getRandomValues(new Uint32Array(2)).join('-')}`
    const follow = async (): Promise<void> => {
      const stage = (await host.call('progress', { callId }, signal))?.stage
      if (!signal.aborted && (stage === 'waiting' || stage === 'answering')) setState({ stage })
    }
    setState({ stage: 'starting' })
    repeat(follow, PROGRESS_PAUSE_MS, signal)
    const result = await host
      .call(name, { ...route, callId }, signal)
      .catch((): TestFailure => ({ reason: 'no-host', detail: '' }))
    if (!signal.aborted) setState({ result })
    run.abort()
    onEnd()
  }
  const stop = (): void => {
    running.current?.abort()
    setState({})
  }
  return { ...state, start, stop }
}
