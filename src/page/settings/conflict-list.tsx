import type { ReactElement } from 'react'
import { FIELDS } from '../../settings/fields.ts'
import type { Catalog } from '../page-host.ts'
import { type Say, useSay } from '../words/say.ts'
import { modelName } from './catalog.ts'
import type { Draft, ModelDraft, PlainKey } from './draft.ts'
import type { Editor } from './editor.ts'
import { type Conflict, conflictKey, type Editing, withStored } from './merge.ts'
import { type RowPart, rowWithId } from './merge-models.ts'

interface ConflictListProps {
  editor: Editor
  catalog: Catalog | undefined
  onSettled(): void
}

const PART_LABELS = {
  model: 'model.model',
  nickname: 'model.nickname',
  reasoningEffort: 'model.thinking',
  contextWindow: 'model.contextWindow',
  whenToUse: 'model.whenToUse',
} as const

/** Each place that was changed both here and elsewhere, with both values to choose from. */
export function ConflictList({ editor, catalog, onSettled }: ConflictListProps): ReactElement {
  const say = useSay()
  const state = editor.getState()
  const option = (conflict: Conflict, winner: 'draft' | 'stored'): ReactElement => {
    const result = winner === 'draft' ? state.draft : withStored(state, conflict)
    const choose = (): void => {
      editor.settle(conflict, winner)
      onSettled()
    }
    return (
      <div className="squeeze-option">
        <p>{say(`conflict.${winner}`, { value: valueAt(conflict, result, say, catalog) || say('value.empty') })}</p>
        <button type="button" onClick={choose}>
          {say(`conflict.${winner}.choose`)}
        </button>
      </div>
    )
  }
  return (
    <div className="squeeze-conflicts">
      {state.conflicts.map((conflict) => (
        <fieldset key={conflictKey(conflict)}>
          <legend>{placeOf(conflict, state, say)}</legend>
          {option(conflict, 'draft')}
          {option(conflict, 'stored')}
        </fieldset>
      ))}
    </div>
  )
}

function placeOf(conflict: Conflict, { draft, stored }: Editing, say: Say): string {
  if (conflict.kind === 'setting') return say(conflict.key)
  if (conflict.kind === 'order') return say('conflict.order')
  const nickname = rowWithId([...draft.models, ...stored.models], conflict.id)?.nickname ?? ''
  return conflict.kind === 'removal'
    ? say('conflict.helper', { nickname })
    : say('conflict.field', { nickname, label: say(PART_LABELS[conflict.part]) })
}

function valueAt(conflict: Conflict, draft: Draft, say: Say, catalog: Catalog | undefined): string {
  if (conflict.kind === 'setting') return settingText(conflict.key, draft[conflict.key], say)
  if (conflict.kind === 'order') return draft.models.map(({ nickname }) => nickname).join(', ')
  const row = rowWithId(draft.models, conflict.id)
  if (!row) return say('value.removed')
  const modelWith = (...parts: RowPart[]): string =>
    [modelName(catalog, row), ...labelledParts(row, parts, say)].join(' · ')
  if (conflict.kind === 'removal') return modelWith('reasoningEffort', 'contextWindow', 'whenToUse')
  return conflict.part === 'model' ? modelWith('reasoningEffort', 'contextWindow') : row[conflict.part]
}

const labelledParts = (row: ModelDraft, parts: RowPart[], say: Say): string[] =>
  parts
    .filter((part) => row[part] !== '')
    .map((part) => say('value.labelled', { label: say(PART_LABELS[part]), value: row[part] }))

function settingText(key: PlainKey, value: string | boolean, say: Say): string {
  const field = FIELDS[key]
  if (typeof value === 'boolean') return say(value ? 'value.on' : 'value.off')
  const choice = field.kind === 'choice' && field.choices.find((each) => each === value)
  return choice ? say(`choice.${choice}`) : value
}
