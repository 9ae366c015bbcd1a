import { type ReactElement, useEffect, useState } from 'react'
import type { CallProgress } from '../../common/progress.ts'
import { repeat } from '../repeat.ts'
import { type Say, useSay } from '../words/say.ts'

interface ProgressProps {
  /** Rejects where the host half cannot be reached. */
  ask(signal: AbortSignal): Promise<CallProgress | null>
  /** When the call began, by the server's clock. The browser's may differ, so this is used only if `ask` fails. */
  startedMs?: number
}

const POLL_MS = 500
/** The server may be closed to this computer for good, or away for a moment. So each failure slows the asking, to this. */
const MAX_POLLS_SKIPPED = 7
/** A lost connection may leave a request waiting for minutes. */
const PATIENCE_MS = 4000

/** It exists only while its call runs, and so does the polling. `ask` must be memoised. */
export function Progress({ ask, startedMs }: ProgressProps): ReactElement {
  const say = useSay()
  const [{ progress, nowMs }, setSeen] = useState({ progress: null as CallProgress | null, nowMs: Date.now() })
  useEffect(() => {
    let failures = 0
    let toSkip = 0
    const shown = new AbortController()
    const poll = async (): Promise<void> => {
      let latest: CallProgress | null = null
      if (toSkip-- <= 0 && !document.hidden) {
        try {
          latest = await ask(AbortSignal.timeout(PATIENCE_MS))
          failures = 0
        } catch {
          toSkip = Math.min(2 ** ++failures - 1, MAX_POLLS_SKIPPED)
        }
      }
      setSeen({ progress: latest, nowMs: Date.now() })
    }
    repeat(poll, POLL_MS, shown.signal)
    return () => shown.abort()
  }, [ask])

  const seconds = Math.floor(progress?.seconds ?? (nowMs - (startedMs ?? nowMs)) / 1000)
  return (
    <p className="squeeze-progress">
      <span role="status">{sayStage(progress, say)}</span>
      {seconds > 0 && <span className="squeeze-aside">{say('fact.seconds', { seconds })}</span>}
    </p>
  )
}

function sayStage(progress: CallProgress | null, say: Say): string {
  if (!progress) return say('stage.unknown')
  if ('total' in progress) return say(`stage.${progress.stage}`, { done: progress.done, total: progress.total })
  if (!('model' in progress)) return say(`stage.${progress.stage}`)
  const { stage, model, part } = progress
  const doing = say(`stage.${stage}`, { model })
  return part && part.count > 1 ? say('stage.part', { ...part, doing }) : doing
}
