import { type ReactElement, useCallback, useState } from 'react'
import { messageOf } from '../../common/text.ts'
import type { Route, TestResult } from '../../settings/page-api.ts'
import type { PageHost } from '../page-host.ts'
import { useSay } from '../words/say.ts'
import { useLoaded } from './use-loaded.ts'
import { WindowMeasure } from './window-measure.tsx'

interface ModelCheckProps extends Route {
  host: PageHost
  contextFillPercent: number
  onWindow(tokens: number): void
}

/** A model's size limit and its Test button. Give it a new key for another model, so that no old result shows. */
export function ModelCheck({
  host,
  provider,
  model,
  reasoningEffort,
  contextWindow,
  contextFillPercent,
  onWindow,
}: ModelCheckProps): ReactElement {
  const say = useSay()
  const { value: limit } = useLoaded(
    useCallback(
      () => host.call('limit', { provider, model, contextWindow, contextFillPercent }),
      [host, provider, model, contextWindow, contextFillPercent],
    ),
  )
  const [test, setTest] = useState<TestResult | 'running'>()
  const runTest = async (): Promise<void> => {
    if (test === 'running') return
    setTest('running')
    const result = host.call('test', { provider, model, reasoningEffort, contextWindow })
    setTest(await result.catch((error): TestResult => ({ reason: 'transient', detail: messageOf(error) })))
  }
  const result = test === 'running' ? undefined : test

  return (
    <div className="squeeze-check">
      <div>
        {limit && (
          <p className="squeeze-hint">{say('model.limit', { window: limit.window, chars: limit.limitChars })}</p>
        )}
        {limit?.guessed && !contextWindow && <p className="squeeze-warning">{say('model.guessed')}</p>}
        {limit?.hostWindow && limit.window > limit.hostWindow ? (
          <p className="squeeze-warning">{say('model.overHost', { hostWindow: limit.hostWindow })}</p>
        ) : null}
        <p role="status" className={result && 'reason' in result ? 'squeeze-error' : 'squeeze-success'}>
          {result &&
            ('reason' in result
              ? say(`test.${result.reason}`, { detail: result.detail })
              : say('test.passed', { seconds: result.seconds.toFixed(1) }))}
        </p>
        {result && 'seconds' in result && (
          <WindowMeasure host={host} route={{ provider, model, reasoningEffort, contextWindow }} onUse={onWindow} />
        )}
      </div>
      <button type="button" aria-busy={test === 'running'} onClick={runTest}>
        {say(test === 'running' ? 'model.testing' : 'model.test')}
      </button>
    </div>
  )
}
