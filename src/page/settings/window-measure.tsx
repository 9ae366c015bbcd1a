import { type ReactElement, useState } from 'react'
import { messageOf } from '../../common/text.ts'
import { MIN_CONTEXT_WINDOW } from '../../settings/fields.ts'
import type { MeasureResult, Route } from '../../settings/page-api.ts'
import type { PageHost } from '../page-host.ts'
import { useSay } from '../words/say.ts'

interface WindowMeasureProps {
  host: PageHost
  route: Route
  onUse(tokens: number): void
}

/** Offered after a test that passed. It asks first, since it sends long requests. */
export function WindowMeasure({ host, route, onUse }: WindowMeasureProps): ReactElement {
  const say = useSay()
  const [state, setState] = useState<'offered' | 'asking' | 'running' | MeasureResult>('offered')
  const measure = async (): Promise<void> => {
    setState('running')
    setState(
      await host
        .call('measure', route)
        .catch((error): MeasureResult => ({ reason: 'transient', detail: messageOf(error) })),
    )
  }
  const button = (label: string, onClick: () => void): ReactElement => (
    <button type="button" className="squeeze-link" onClick={onClick}>
      {label}
    </button>
  )

  if (state === 'offered') return <p>{button(say('measure.offer'), () => setState('asking'))}</p>
  if (state === 'running') return <p role="status">{say('measure.running')}</p>
  if (state === 'asking') {
    return (
      <p>
        {say('measure.ask')} {button(say('measure.go'), measure)}{' '}
        {button(say('measure.cancel'), () => setState('offered'))}
      </p>
    )
  }
  if ('reason' in state)
    return (
      <p role="alert" className="squeeze-error">
        {say(`test.${state.reason}`, { detail: state.detail })}
      </p>
    )
  const { tokens, isExact } = state
  return (
    <p role="status">
      {say(tokens === 0 ? 'measure.unknown' : isExact ? 'measure.exact' : 'measure.atLeast', { tokens })}{' '}
      {tokens >= MIN_CONTEXT_WINDOW &&
        tokens !== route.contextWindow &&
        button(say('measure.use'), () => onUse(tokens))}
    </p>
  )
}
