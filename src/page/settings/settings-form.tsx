import { type ReactElement, useCallback, useSyncExternalStore } from 'react'
import { type Phrase, useSay } from '../words/say.ts'
import type { Editor } from './editor.ts'
import { ModelList } from './model-list.tsx'
import { SavingsPanel } from './savings-panel.tsx'
import { type PlainKey, SettingField } from './setting-field.tsx'
import { useLoaded } from './use-loaded.ts'

const READING: PlainKey[] = ['checkAnswers', 'ocrPages', 'privateAddresses']
const CONVERSATION: PlainKey[] = ['exactReads', 'trimToolOutput', 'trimAboveChars', 'trimExcludeTools']
const LIMITS: PlainKey[] = [
  'contextFillPercent',
  'outputTokens',
  'callTimeoutSeconds',
  'fetchTimeoutSeconds',
  'maxUrls',
  'maxAnswerChars',
  'minPageChars',
  'shortPages',
  'maxParts',
]

export function SettingsForm({ editor }: { editor: Editor }): ReactElement {
  const say = useSay()
  const { host } = editor
  const { snapshot, saving } = useSyncExternalStore(editor.subscribe, editor.getState)
  const savings = useLoaded(useCallback(() => host.call('savings', {}), [host]))
  if (snapshot.status !== 'ready') return <p className="squeeze squeeze-hint">{say(snapshot.status)}</p>

  const fields = (names: PlainKey[]): ReactElement => (
    <div className="squeeze-grid">
      {names.map((name) => (
        <SettingField key={name} editor={editor} name={name} />
      ))}
    </div>
  )
  return (
    <form
      className="squeeze squeeze-form"
      onSubmit={(event) => {
        event.preventDefault()
        void editor.save()
      }}
    >
      {!snapshot.writable && (
        <p role="status" className="squeeze-warning">
          {say('readOnly')}
        </p>
      )}
      <fieldset disabled={!snapshot.writable || saving}>
        <ModelList editor={editor} hostReachable={savings.value !== undefined} />
        <section>
          <h3>{say('section.reading')}</h3>
          {fields(READING)}
        </section>
        <section>
          <h3>{say('section.conversation')}</h3>
          {fields(CONVERSATION)}
        </section>
        <details>
          <summary className={LIMITS.some((name) => editor.errorOf(name)) ? 'squeeze-error' : ''}>
            {say('section.limits')}
          </summary>
          {fields(LIMITS)}
        </details>
      </fieldset>
      {savings.value && (
        <SavingsPanel {...savings.value} onReset={() => host.call('reset-savings', {}).then(savings.reload)} />
      )}
      <SaveBar editor={editor} />
    </form>
  )
}

function SaveBar({ editor }: { editor: Editor }): ReactElement {
  const say = useSay()
  const { snapshot, saving } = editor.getState()
  const isDirty = editor.changes.length > 0
  const notice = noticeFor(editor)
  return (
    <div className="squeeze-save-bar" data-dirty={isDirty}>
      <p role="status" className={notice?.key === 'saved' ? 'squeeze-success' : 'squeeze-error'}>
        {notice && say(notice.key, notice.values)}
      </p>
      <button type="button" disabled={!isDirty || saving} onClick={() => editor.discard()}>
        {say('discard')}
      </button>
      <button type="submit" disabled={!isDirty || saving || !editor.isValid || !snapshot.writable}>
        {say(saving ? 'saving' : 'save')}
      </button>
    </div>
  )
}

function noticeFor(editor: Editor): Phrase | undefined {
  const { outcome, revision, snapshot, saving } = editor.getState()
  if (saving) return undefined
  if (outcome) return { key: outcome.kind, values: { reason: 'reason' in outcome ? outcome.reason : '' } }
  if (!editor.isValid) return { key: 'invalid' }
  return editor.changes.length > 0 && revision !== snapshot.revision ? { key: 'changedElsewhere' } : undefined
}
