import { type MouseEvent, type ReactElement, useEffect, useState } from 'react'
import type { SettingFault } from '../../settings/faults.ts'
import { SETTING_KEYS, type SettingKey } from '../../settings/fields.ts'
import { useSay } from '../words/say.ts'
import { errorOf } from './draft.ts'
import type { Editor } from './editor.ts'
import { focusSoon } from './focus.ts'

/** A fault that the form's own values cannot show, because DSH hands the page only the keys that it knows. */
export type HiddenFault = Extract<SettingFault, { kind: 'section' | 'misplaced' }>

/** Asks again when the user comes back to the window, since DSH 0.1 does not announce a section that it cannot read. */
export function useHiddenFault(editor: Editor): HiddenFault | undefined {
  const [fault, setFault] = useState<HiddenFault>()
  const { snapshot } = editor.getState()
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new snapshot means that something else is stored
  useEffect(() => {
    let isCurrent = true
    const load = async (): Promise<void> => {
      // The page works without a route to the host half.
      const faults = await editor.host.call('faults', {}).catch((): readonly SettingFault[] => [])
      if (isCurrent) setFault(faults.find((each) => each.kind === 'section' || each.kind === 'misplaced'))
    }
    void load()
    window.addEventListener('focus', load)
    return () => {
      isCurrent = false
      window.removeEventListener('focus', load)
    }
  }, [editor, snapshot])
  return fault
}

export function FaultSummary({ editor, hidden }: { editor: Editor; hidden?: HiddenFault }): ReactElement | null {
  const say = useSay()
  const names = SETTING_KEYS.filter((key) => editor.storedError(key)).map((key) => say(key))
  if (!hidden && names.length === 0) return null
  return (
    <div role="alert" className="squeeze-error">
      {hidden && <p>{say(`stored.${hidden.kind}`, 'name' in hidden ? { name: hidden.name } : {})}</p>}
      {names.length > 0 && <p>{say('stored.invalid', { names: names.join(', ') })}</p>}
    </div>
  )
}

/** For a bad value that the form shows as a good one, such as a number in quotes, so that there is nothing to edit. */
export function AcceptButton({ editor, name }: { editor: Editor; name: SettingKey }): ReactElement | null {
  const say = useSay()
  const shown = editor.getState().draft[name]
  if (!editor.storedError(name) || errorOf(name, shown)) return null
  const accept = ({ currentTarget }: MouseEvent): void => {
    focusSoon(currentTarget.closest('.squeeze-field, section'), 'input, select')
    editor.edit(name, shown)
  }
  return (
    <button type="button" className="squeeze-link" onClick={accept}>
      {say('stored.accept')}
    </button>
  )
}
