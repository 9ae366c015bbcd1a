import { type ReactElement, useRef, useState } from 'react'
import { MIN_CONTEXT_WINDOW } from '../../settings/fields.ts'
import type { Route } from '../../tools/page-api.ts'
import type { PageHost } from '../page-host.ts'
import { useSay } from '../words/say.ts'
import { focusSoon } from './focus.ts'
import { OriginalMessage } from './original-message.tsx'
import { useCheck } from './use-check.ts'

interface WindowMeasureProps {
  host: PageHost
  route: Route
  providerName: string
  onEnd(): void
  onUse(tokens: number): void
}

/** Offered after a test that passed. It asks first, since it sends long requests. */
export function WindowMeasure({ host, route, providerName: provider, onEnd, onUse }: WindowMeasureProps): ReactElement {
  const say = useSay()
  const [isAsking, setAsking] = useState(false)
  const { stage, result, start, stop } = useCheck(host, 'measure', onEnd)
  const measured = result && 'tokens' in result ? result : undefined
  const failure = result && 'reason' in result ? result : measured?.stoppedBy

  const box = useRef<HTMLDivElement>(null)
  const thenRefocus = (act: () => void) => (): void => {
    act()
    focusSoon(box.current, '[data-main]')
  }
  const measure = (): void => {
    setAsking(false)
    start(route)
  }
  const status = (): string => {
    if (stage) return stage === 'waiting' ? say('check.waiting', { provider }) : say('measure.running')
    if (isAsking) return say('measure.ask')
    if (!measured) return ''
    const { tokens, isExact } = measured
    return say(tokens === 0 ? 'measure.unknown' : isExact ? 'measure.exact' : 'measure.atLeast', { tokens })
  }
  const isUsable = measured && measured.tokens >= MIN_CONTEXT_WINDOW && measured.tokens !== route.contextWindow

  return (
    <div ref={box}>
      <p role="status">{status()}</p>
      <p role="alert" className="squeeze-error">
        {failure && !isAsking && say(`test.${failure.reason}`, { provider })}
      </p>
      {!isAsking && <OriginalMessage text={failure?.detail} />}
      {isAsking && (
        <button type="button" className="squeeze-link" onClick={thenRefocus(measure)}>
          {say('measure.go')}
        </button>
      )}
      {isUsable && !isAsking && (
        <button type="button" className="squeeze-link" onClick={thenRefocus(() => onUse(measured.tokens))}>
          {say('measure.use')}
        </button>
      )}
      <button type="button" className="squeeze-link" data-main onClick={stage ? stop : () => setAsking(!isAsking)}>
        {say(stage ? 'check.stop' : isAsking ? 'measure.cancel' : 'measure.offer')}
      </button>
    </div>
  )
}
