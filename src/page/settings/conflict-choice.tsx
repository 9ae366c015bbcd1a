import type { ReactElement } from 'react'
import { FIELDS, type SettingKey } from '../../settings/fields.ts'
import { type Say, useSay } from '../words/say.ts'
import type { DraftValue, ModelDraft } from './draft.ts'
import type { Editor } from './editor.ts'

/** Shows what is stored for each setting that was also changed elsewhere. The form above shows the user's values. */
export function ConflictChoice({ editor, onChosen }: { editor: Editor; onChosen(): void }): ReactElement {
  const say = useSay()
  const { conflicts, stored } = editor.getState()
  const button = (winner: 'draft' | 'stored'): ReactElement => {
    const choose = (): void => {
      editor.resolveConflicts(winner)
      onChosen()
    }
    return (
      <button type="button" onClick={choose}>
        {say(`conflict.keep.${winner}`)}
      </button>
    )
  }
  return (
    <>
      <div className="squeeze-conflicts">
        {conflicts.map((key) => (
          <p key={key}>
            {say('conflict.stored', { label: say(key), value: sayValue(key, stored[key], say) || say('value.empty') })}
          </p>
        ))}
      </div>
      {button('draft')}
      {button('stored')}
    </>
  )
}

function sayValue(key: SettingKey, value: DraftValue, say: Say): string {
  if (Array.isArray(value)) return value.map(describeModel).join('; ')
  if (typeof value === 'boolean') return say(value ? 'value.on' : 'value.off')
  const field = FIELDS[key]
  const choice = field.kind === 'choice' && field.choices.find((each) => each === value)
  return choice ? say(`choice.${choice}`) : value
}

const describeModel = ({
  nickname,
  provider,
  model,
  reasoningEffort,
  contextWindow,
  parallel,
  whenToUse,
}: ModelDraft): string =>
  `${nickname} (${[`${provider} / ${model}`, reasoningEffort, contextWindow, parallel && `×${parallel}`, whenToUse].filter(Boolean).join(', ')})`
