import { type ReactElement, useEffect, useRef } from 'react'
import type { WordKey } from '../words/dictionaries.ts'
import { useSay } from '../words/say.ts'
import { ConflictChoice } from './conflict-choice.tsx'
import type { Editor } from './editor.ts'
import { focusSoon, uncoverFocus } from './focus.ts'
import { OriginalMessage } from './original-message.tsx'

interface Notice {
  key: WordKey
  reason?: string
  tone: 'success' | 'hint' | 'warning' | 'error'
}

const OUTCOME_TONES = {
  saved: 'success',
  discarded: 'hint',
  conflict: 'error',
  refused: 'error',
  unconfirmed: 'warning',
} as const

/** Its buttons are only marked as disabled, so that the one that was pressed keeps the focus. */
export function SaveBar({ editor }: { editor: Editor }): ReactElement {
  const say = useSay()
  const state = editor.getState()
  const { saving, conflicts } = state
  const isDirty = editor.changes.length > 0
  const notice = noticeFor(editor)

  const bar = useRef<HTMLDivElement>(null)
  // biome-ignore lint/correctness/useExhaustiveDependencies: any change of state may make the bar appear or grow
  useEffect(() => {
    const element = bar.current
    if (!element) return undefined
    uncoverFocus(element)
    // To scroll between a mouse button's press and its release would lose the click.
    const onFocus = (): void => void (document.activeElement?.matches(':focus-visible') && uncoverFocus(element))
    document.addEventListener('focusin', onFocus)
    return () => document.removeEventListener('focusin', onFocus)
  }, [state])

  return (
    <div ref={bar} className="squeeze-save-bar" data-pinned={isDirty || saving || notice !== undefined}>
      <div className="squeeze-save-notice">
        <p role="status" className={notice && `squeeze-${notice.tone}`}>
          {notice && say(notice.key)}
        </p>
        <OriginalMessage text={notice?.reason} />
      </div>
      {conflicts.length > 0 && (
        <ConflictChoice editor={editor} onChosen={() => focusSoon(bar.current, '[type="submit"]')} />
      )}
      <button type="button" aria-disabled={!isDirty || saving} onClick={() => editor.discard()}>
        {say('discard')}
      </button>
      <button type="submit" aria-disabled={!editor.canSave || saving}>
        {say(saving ? 'saving' : 'save')}
      </button>
    </div>
  )
}

function noticeFor(editor: Editor): Notice | undefined {
  const { outcome, conflicts, saving } = editor.getState()
  if (saving) return undefined
  if (conflicts.length > 0) return { key: 'conflict.choose', tone: 'warning' }
  if (!editor.isValid) return { key: 'invalid', tone: 'error' }
  if (!outcome) return editor.changes.length > 0 ? { key: 'pending', tone: 'hint' } : undefined
  const reason = 'reason' in outcome ? outcome.reason : ''
  return { key: outcome.kind, reason, tone: OUTCOME_TONES[outcome.kind] }
}
