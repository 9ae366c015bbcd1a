import { createElement, type ReactElement, useState, useSyncExternalStore } from 'react'
import { SayContext, sayWith, type Translate } from '../words/say.ts'
import type { Editor } from './editor.ts'
import { SettingsForm } from './settings-form.tsx'

interface SlotProps {
  t: Translate
  view?: 'summary' | 'page'
}

type EntryPoint = (props: SlotProps) => ReactElement

type EditorProps = SlotProps & { editor: Editor }

const withEditor =
  (Component: (props: EditorProps) => ReactElement, editor: Editor): EntryPoint =>
  (props) =>
    createElement(Component, { ...props, editor })

/** For a host that draws the title and the frame itself. */
export const configurePage = (editor: Editor): EntryPoint => withEditor(ConfigurePage, editor)

/** For a host that lists collapsible cards and leaves all of each to its plugin. */
export const settingsCard = (editor: Editor): EntryPoint => withEditor(SettingsCard, editor)

function ConfigurePage({ editor, t, view }: EditorProps): ReactElement {
  return (
    <SayContext.Provider value={sayWith(t)}>
      {view === 'summary' ? t('summary') : <SettingsForm editor={editor} />}
    </SayContext.Provider>
  )
}

function SettingsCard({ editor, t }: EditorProps): ReactElement {
  const [open, setOpen] = useState(false)
  useSyncExternalStore(editor.subscribe, editor.getState)
  return (
    <li className="squeeze-card" data-open={open}>
      <button type="button" className="squeeze-card-head" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span>
          <strong>squeeze</strong>
          <small>{t('summary')}</small>
        </span>
        {editor.changes.length > 0 && <span className="squeeze-badge">{t('unsaved')}</span>}
        <svg viewBox="0 0 14 14" width="14" height="14" aria-hidden="true">
          <path d="M2.5 5 7 9.5 11.5 5" fill="none" stroke="currentColor" strokeWidth="1.2" />
        </svg>
      </button>
      <SayContext.Provider value={sayWith(t)}>{open && <SettingsForm editor={editor} />}</SayContext.Provider>
    </li>
  )
}
