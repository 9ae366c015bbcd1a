import type { MouseEvent, ReactElement } from 'react'
import { FIELDS, type SettingKey } from '../../settings/fields.ts'
import { useSay } from '../words/say.ts'
import { errorOf, type PlainKey } from './draft.ts'
import type { Editor } from './editor.ts'
import { focusSoon } from './focus.ts'
import { type ControlProps, Labelled } from './labelled.tsx'
import { AcceptButton } from './stored-faults.tsx'

export function ResetButton({ editor, name }: { editor: Editor; name: SettingKey }): ReactElement | null {
  const say = useSay()
  if (editor.isDefault(name)) return null
  const reset = ({ currentTarget }: MouseEvent): void => {
    focusSoon(currentTarget.closest('.squeeze-field, section'), 'input, select, [data-add]')
    editor.reset(name)
  }
  return (
    <button type="button" className="squeeze-link" title={say('resetField', { label: say(name) })} onClick={reset}>
      {say('reset')}
    </button>
  )
}

export function SettingField({ editor, name }: { editor: Editor; name: PlainKey }): ReactElement {
  const say = useSay()
  const field = FIELDS[name]
  const value = editor.getState().draft[name]
  const storedError = editor.storedError(name)
  const edit = ({ target }: { target: { value: string } }): void => editor.edit(name, target.value)

  const control = (props: ControlProps): ReactElement => {
    if (field.kind === 'switch') {
      return (
        <input
          {...props}
          type="checkbox"
          checked={value === true}
          onChange={({ target }) => editor.edit(name, target.checked)}
        />
      )
    }
    if (field.kind !== 'choice') {
      return (
        <input
          {...props}
          inputMode={field.kind === 'number' ? 'numeric' : 'text'}
          spellCheck={false}
          value={String(value)}
          onChange={edit}
        />
      )
    }
    return (
      <select {...props} value={String(value)} onChange={edit}>
        {field.choices.map((choice) => (
          <option key={choice} value={choice}>
            {say(`choice.${choice}`)}
          </option>
        ))}
      </select>
    )
  }

  return (
    <Labelled
      label={say(name)}
      hint={say(`${name}.hint`)}
      error={storedError ? (errorOf(name, value) ?? storedError) : editor.errorOf(name)}
      action={
        <>
          <AcceptButton editor={editor} name={name} />
          <ResetButton editor={editor} name={name} />
        </>
      }
      className={field.kind === 'switch' ? 'squeeze-switch' : ''}
    >
      {control}
    </Labelled>
  )
}
