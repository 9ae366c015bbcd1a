import type { ReactElement } from 'react'
import { routeKey } from '../../settings/clashes.ts'
import { MAX_NOTE_CHARS, PARALLEL } from '../../settings/fields.ts'
import type { Catalog } from '../page-host.ts'
import { useSay } from '../words/say.ts'
import { findModel, modelName } from './catalog.ts'
import { type ModelDraft, type ModelErrors, suggestNickname } from './draft.ts'
import { type ControlProps, Labelled } from './labelled.tsx'

interface ModelFieldsProps {
  draft: ModelDraft
  errors: ModelErrors
  /** Undefined while loading, and when loading failed. */
  catalog: Catalog | undefined
  otherNicknames: string[]
  earlierRow(route: Pick<ModelDraft, 'provider' | 'model'>): ModelDraft | undefined
  onChange(patch: Partial<ModelDraft>): void
}

export function ModelFields({
  draft,
  errors,
  catalog,
  otherNicknames,
  earlierRow,
  onChange,
}: ModelFieldsProps): ReactElement {
  const say = useSay()
  const listed = findModel(catalog, draft)
  const efforts = listed?.reasoning?.efforts ?? []
  const savedName = modelName(catalog, draft)
  const isGone = catalog && !catalog.failures?.some(({ id }) => id === draft.provider)

  const choose = (key: string): void => {
    if (key === routeKey(draft)) return
    const [provider, model] = JSON.parse(key) as [string, string]
    const keepsEffort = findModel(catalog, { provider, model })?.reasoning?.efforts.some(
      ({ id }) => id === draft.reasoningEffort,
    )
    const isOwnNickname = draft.nickname !== '' && draft.nickname !== suggestNickname(draft.model, otherNicknames)
    // Arrow keys choose every model on their way, so one that is chosen again gets back what it had.
    const { reasoningEffort, contextWindow, parallel } = earlierRow({ provider, model }) ?? {
      reasoningEffort: keepsEffort ? draft.reasoningEffort : '',
      contextWindow: '',
      // What a cloud provider takes at once would swamp a local server.
      parallel: provider === draft.provider || draft.provider === '' ? draft.parallel : '',
    }
    const nickname = isOwnNickname ? draft.nickname : suggestNickname(model, otherNicknames)
    onChange({ provider, model, nickname, reasoningEffort, contextWindow, parallel })
  }
  const textInput =
    (name: 'nickname' | 'whenToUse' | 'contextWindow' | 'parallel', placeholder?: string) => (props: ControlProps) => (
      <input
        {...props}
        spellCheck={false}
        placeholder={placeholder}
        value={draft[name]}
        onChange={({ target }) => onChange({ [name]: target.value })}
      />
    )

  return (
    <div className="squeeze-grid">
      <Labelled label={say('model.model')} error={errors.model} className="squeeze-wide">
        {(props) => (
          <select {...props} value={routeKey(draft)} onChange={({ target }) => choose(target.value)}>
            {!listed && (
              <option value={routeKey(draft)} disabled={draft.model === ''}>
                {draft.model === '' ? say('model.choose') : isGone ? say('model.gone', { name: savedName }) : savedName}
              </option>
            )}
            {catalog?.groups.map((group) => (
              <optgroup key={group.id} label={group.name}>
                {group.models.map(({ id }) => (
                  <option key={id} value={routeKey({ provider: group.id, model: id })}>
                    {modelName(catalog, { provider: group.id, model: id })}
                  </option>
                ))}
              </optgroup>
            ))}
          </select>
        )}
      </Labelled>
      <Labelled label={say('model.nickname')} error={errors.nickname}>
        {textInput('nickname')}
      </Labelled>
      <Labelled label={say('model.thinking')}>
        {(props) => (
          <select
            {...props}
            value={draft.reasoningEffort}
            onChange={({ target }) => onChange({ reasoningEffort: target.value })}
          >
            <option value="">{say('model.thinkingDefault')}</option>
            {efforts.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
            {draft.reasoningEffort !== '' && !efforts.some(({ id }) => id === draft.reasoningEffort) && (
              <option value={draft.reasoningEffort}>
                {listed ? say('model.thinkingGone', { name: draft.reasoningEffort }) : draft.reasoningEffort}
              </option>
            )}
          </select>
        )}
      </Labelled>
      <Labelled label={say('model.contextWindow')} error={errors.contextWindow}>
        {textInput('contextWindow', say('model.contextWindowEmpty'))}
      </Labelled>
      <Labelled label={say('model.parallel')} hint={say('model.parallelHint')} error={errors.parallel}>
        {textInput('parallel', String(PARALLEL.default))}
      </Labelled>
      <Labelled
        label={say('model.whenToUse')}
        hint={draft.whenToUse.length > MAX_NOTE_CHARS ? say('model.noteLong', { max: MAX_NOTE_CHARS }) : undefined}
        className="squeeze-wide"
      >
        {textInput('whenToUse', say('model.whenToUseExample'))}
      </Labelled>
    </div>
  )
}
