import { type ReactElement, type ReactNode, useId } from 'react'
import { type Phrase, useSay } from '../words/say.ts'

export interface ControlProps {
  id: string
  'aria-describedby': string
  'aria-invalid': boolean
}

interface LabelledProps {
  label: string
  hint?: string
  error?: Phrase
  /** Shown at the end of the label's line. */
  action?: ReactNode
  className?: string
  children(control: ControlProps): ReactNode
}

/** A control with its label, and its error or hint beneath, tied together for screen readers. */
export function Labelled({ label, hint, error, action, className = '', children }: LabelledProps): ReactElement {
  const say = useSay()
  const id = useId()
  return (
    <div className={`squeeze-field ${className}`}>
      <div className="squeeze-line">
        <label htmlFor={id}>{label}</label>
        {action}
      </div>
      {children({ id, 'aria-describedby': `${id}-note`, 'aria-invalid': error !== undefined })}
      <p id={`${id}-note`} className={error ? 'squeeze-error' : 'squeeze-hint'} aria-live="polite">
        {error ? say(error.key, error.values) : hint}
      </p>
    </div>
  )
}
