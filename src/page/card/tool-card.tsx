import type { ReactElement } from 'react'
import { sayWith, type Translate } from '../words/say.ts'
import { type CallBlock, summariseCall } from './tool-call.ts'

export function ToolCard({ block, t }: { block: CallBlock; t: Translate }): ReactElement {
  const say = sayWith(t)
  const {
    state,
    sources,
    question,
    body,
    model,
    seconds,
    readChars,
    returnedChars = 0,
    caveat,
    statusLines,
  } = summariseCall(block)
  const sizes = readChars ? say('card.sizes', { read: readChars, returned: returnedChars }) : ''
  return (
    <div className="squeeze squeeze-call" data-state={state}>
      <div className="squeeze-line">
        <strong>squeeze</strong>
        <span className="squeeze-sources" title={sources.join('\n')}>
          {sources.join(', ')}
        </span>
        {state !== 'done' && (
          <span role="status" className="squeeze-badge">
            {say(`card.${state}`)}
          </span>
        )}
      </div>
      <p className="squeeze-question">{question}</p>
      {state !== 'running' && <p className={`squeeze-answer ${state === 'failed' ? 'squeeze-error' : ''}`}>{body}</p>}
      <p className="squeeze-warning">{caveat}</p>
      {statusLines.map((line) => (
        <p key={line} className={/^(?:CHECKED|PARTS|Note):/.test(line) ? 'squeeze-hint' : 'squeeze-warning'}>
          {line}
        </p>
      ))}
      <p className="squeeze-hint">{[model, seconds, sizes].filter(Boolean).join(' · ')}</p>
    </div>
  )
}
