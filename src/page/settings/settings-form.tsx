import { type ReactElement, useCallback, useEffect, useSyncExternalStore } from 'react'
import { useSay } from '../words/say.ts'
import type { PlainKey } from './draft.ts'
import type { Editor } from './editor.ts'
import { ModelList } from './model-list.tsx'
import { SaveBar } from './save-bar.tsx'
import { SavingsPanel } from './savings-panel.tsx'
import { SettingField } from './setting-field.tsx'
import { FaultSummary, useHiddenFault } from './stored-faults.tsx'
import { useLoaded } from './use-loaded.ts'
import { useSavings } from './use-savings.ts'
import { useSinglePress } from './use-single-press.ts'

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
  'maxRows',
]

export function SettingsForm({ editor }: { editor: Editor }): ReactElement {
  const say = useSay()
  const { host } = editor
  const { snapshot } = useSyncExternalStore(editor.subscribe, editor.getState)
  const catalog = useLoaded(useCallback(() => host.loadCatalog(), [host]))
  useEffect(() => host.onCatalogChanged(catalog.reload), [host, catalog.reload])
  const savings = useSavings(host)
  const hiddenFault = useHiddenFault(editor)
  const singlePress = useSinglePress()
  if (snapshot.status !== 'ready') return <p className="squeeze squeeze-hint">{say(snapshot.status)}</p>

  const openIfStoredError = (details: HTMLDetailsElement | null): void => {
    if (details && LIMITS.some((name) => editor.storedError(name))) details.open = true
  }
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
      {...singlePress}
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
      <FaultSummary editor={editor} hidden={hiddenFault} />
      <fieldset disabled={!snapshot.writable || hiddenFault?.kind === 'section'}>
        <ModelList
          editor={editor}
          catalog={catalog}
          isHostReachable={savings.report !== undefined}
          hasHiddenFault={hiddenFault !== undefined}
        />
        <section>
          <h3>{say('section.reading')}</h3>
          {fields(READING)}
        </section>
        <section>
          <h3>{say('section.conversation')}</h3>
          {fields(CONVERSATION)}
        </section>
        <details ref={openIfStoredError}>
          <summary className={LIMITS.some((name) => editor.errorOf(name)) ? 'squeeze-error' : ''}>
            {say('section.limits')}
          </summary>
          {fields(LIMITS)}
        </details>
      </fieldset>
      <div ref={savings.ref}>
        {savings.report && <SavingsPanel {...savings.report} isStale={savings.isStale} onReset={savings.reset} />}
      </div>
      <SaveBar editor={editor} />
    </form>
  )
}
