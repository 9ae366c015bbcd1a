import type { ReactElement } from 'react'
import { useSay } from '../words/say.ts'

/** What a server, DSH or the browser said. It is in their language, so it is folded beneath our own sentence. */
export function OriginalMessage({ text }: { text: string | undefined }): ReactElement | null {
  const say = useSay()
  if (!text) return null
  return (
    <details className="squeeze-original squeeze-hint">
      <summary>{say('original')}</summary>
      <p>{text}</p>
    </details>
  )
}
