import { type ReactElement, useRef, useState } from 'react'
import { formatCount } from '../../common/text.ts'
import { dayOf, keptOutChars, NO_COUNTS, type Savings } from '../../savings/savings.ts'
import type { SavingsReport } from '../../tools/page-api.ts'
import { useSay } from '../words/say.ts'

const CHART_DAYS = 14
const COUNTS = ['calls', 'charsRead', 'charsDiscounted', 'charsReturned', 'charsTrimmed'] as const

interface SavingsPanelProps extends SavingsReport {
  isStale: boolean
  onReset(): Promise<void>
}

export function SavingsPanel({ savings, kept, isStale, onReset }: SavingsPanelProps): ReactElement {
  const say = useSay()
  const [step, setStep] = useState<'idle' | 'confirming' | 'failed'>('idle')
  const resetButton = useRef<HTMLButtonElement>(null)
  const reset = (): Promise<void> => {
    resetButton.current?.focus()
    return onReset().then(
      () => setStep('idle'),
      () => setStep('failed'),
    )
  }
  return (
    <section>
      <div className="squeeze-line">
        <h3>{say('section.savings')}</h3>
        {step === 'confirming' && (
          <button type="button" className="squeeze-link squeeze-error" onClick={reset}>
            {say('savings.confirm')}
          </button>
        )}
        <button
          ref={resetButton}
          type="button"
          className="squeeze-link"
          onClick={() => setStep(step === 'confirming' ? 'idle' : 'confirming')}
        >
          {say(step === 'confirming' ? 'savings.cancel' : 'savings.reset')}
        </button>
      </div>
      {step === 'failed' && (
        <p role="alert" className="squeeze-error">
          {say('savings.resetFailed')}
        </p>
      )}
      {isStale && <p className="squeeze-warning">{say('savings.stale')}</p>}
      <p className="squeeze-figure">{say('savings.keptOut', { chars: keptOutChars(savings.total) })}</p>
      <p className="squeeze-hint">{kept ? say('savings.since', { day: savings.since }) : say('savings.thisRun')}</p>
      {keptOutChars(savings.total) > 0 && <Chart days={savings.days} />}
      <dl className="squeeze-counts">
        {COUNTS.map((name) => (
          <div key={name}>
            <dt>{say(`savings.${name}`)}</dt>
            <dd>{formatCount(savings.total[name] ?? 0)}</dd>
          </div>
        ))}
        {savings.models.map(({ provider, model, inputTokens, outputTokens }) => (
          <div key={`${provider}/${model}`} className="squeeze-wide">
            <dt>{`${provider} / ${model}`}</dt>
            <dd>{say('savings.tokens', { input: inputTokens, output: outputTokens })}</dd>
          </div>
        ))}
      </dl>
    </section>
  )
}

function Chart({ days }: Pick<Savings, 'days'>): ReactElement {
  const say = useSay()
  const bars = Array.from({ length: CHART_DAYS }, (_, index) => {
    const date = new Date()
    date.setDate(date.getDate() - (CHART_DAYS - 1 - index))
    const day = dayOf(date)
    return { day, chars: keptOutChars(days[day] ?? NO_COUNTS) }
  })
  const most = Math.max(1, ...bars.map(({ chars }) => chars))
  return (
    <figure className="squeeze-chart">
      <ol>
        {bars.map(({ day, chars }) => {
          const label = `${day}: ${formatCount(chars)}`
          return (
            <li
              key={day}
              title={label}
              aria-label={label}
              style={{ height: `${(100 * chars) / most}%` }}
              data-empty={chars === 0}
            />
          )
        })}
      </ol>
      <figcaption className="squeeze-hint">{say('savings.chart', { days: CHART_DAYS })}</figcaption>
    </figure>
  )
}
