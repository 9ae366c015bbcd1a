import { type ReactElement, useCallback, useEffect } from 'react'
import type { ModelLimit, Route } from '../../tools/page-api.ts'
import type { PageHost } from '../page-host.ts'
import { useSay } from '../words/say.ts'
import { OriginalMessage } from './original-message.tsx'
import { useCheck } from './use-check.ts'
import { useLoaded } from './use-loaded.ts'
import { WindowMeasure } from './window-measure.tsx'

interface ModelCheckProps {
  host: PageHost
  /** Whether the host half has answered any other request. */
  isHostReachable: boolean
  route: Route
  providerName: string
  hasThinkingLevels: boolean
  contextFillPercent: number
  onWindow(tokens: number): void
}

/** A model's size limit and its Test button. A new React `key` drops the result, and cancels whatever still runs. */
export function ModelCheck({
  host,
  isHostReachable,
  route,
  providerName,
  hasThinkingLevels,
  contextFillPercent,
  onWindow,
}: ModelCheckProps): ReactElement | null {
  const say = useSay()
  const { provider, model, contextWindow } = route
  const { value: limit, reload } = useLoaded(
    useCallback(
      () => host.call('limit', { provider, model, contextWindow, contextFillPercent }),
      [host, provider, model, contextWindow, contextFillPercent],
    ),
  )
  useEffect(() => onLimitMayHaveChanged(host, reload), [host, reload])
  const { stage, result, start, stop } = useCheck(host, 'test', reload)
  if (!isHostReachable && limit === undefined) return null

  const failure = result && 'reason' in result ? result : undefined
  const mayThinkLess = hasThinkingLevels && (failure?.reason === 'only-thinking' || failure?.reason === 'out-of-budget')
  const seconds = result && 'seconds' in result ? result.seconds : undefined
  return (
    <div className="squeeze-check">
      <div>
        {limit && <LimitNotes limit={limit} isWindowSet={contextWindow !== undefined} />}
        <p role="status" className={stage ? 'squeeze-hint' : failure ? 'squeeze-error' : 'squeeze-success'}>
          {stage && say(`check.${stage}`, { provider: providerName })}
          {failure && say(`test.${failure.reason}`, { provider: providerName })}
          {mayThinkLess && ` ${say('test.lowerThinking')}`}
          {seconds !== undefined && say('test.passed', { seconds: seconds.toFixed(1) })}
        </p>
        <OriginalMessage text={failure?.detail} />
        {seconds !== undefined && (
          <WindowMeasure host={host} route={route} providerName={providerName} onEnd={reload} onUse={onWindow} />
        )}
      </div>
      <button type="button" onClick={stage ? stop : () => start(route)}>
        {say(stage ? 'check.stop' : 'model.test')}
      </button>
    </div>
  )
}

/** A save forgets what servers have shown, DSH's own figure can change, and a call elsewhere can learn a window. */
function onLimitMayHaveChanged(host: PageHost, listener: () => void): () => void {
  const stops = [host.form.subscribe(listener), host.onCatalogChanged(listener)]
  window.addEventListener('focus', listener)
  return () => {
    for (const stop of stops) stop()
    window.removeEventListener('focus', listener)
  }
}

function LimitNotes({ limit, isWindowSet }: { limit: ModelLimit; isWindowSet: boolean }): ReactElement {
  const say = useSay()
  const { window, hostWindow, guessed, limitChars } = limit
  return (
    <>
      {limitChars > 0 ? (
        <p className="squeeze-hint">{say('model.limit', { window, chars: limitChars })}</p>
      ) : (
        <p className="squeeze-warning">{say('model.noRoom', { window })}</p>
      )}
      {guessed && !isWindowSet && <p className="squeeze-warning">{say('model.guessed')}</p>}
      {hostWindow && window > hostWindow ? (
        <p className="squeeze-warning">{say('model.overHost', { hostWindow })}</p>
      ) : null}
    </>
  )
}
