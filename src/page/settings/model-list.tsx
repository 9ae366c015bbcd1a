import { type ReactElement, useRef } from 'react'
import { routeKey } from '../../settings/clashes.ts'
import { FIELDS, MAX_MODELS } from '../../settings/fields.ts'
import type { Catalog } from '../page-host.ts'
import { useSay } from '../words/say.ts'
import { findModel, providerName } from './catalog.ts'
import { fromDraft, listError, type ModelDraft, modelDraft, modelErrors, modelSetting, unusedId } from './draft.ts'
import type { Editor } from './editor.ts'
import { focusSoon } from './focus.ts'
import { ModelCheck } from './model-check.tsx'
import { ModelFields } from './model-fields.tsx'
import { OriginalMessage } from './original-message.tsx'
import { ResetButton, SettingField } from './setting-field.tsx'
import { AcceptButton } from './stored-faults.tsx'
import type { Loaded } from './use-loaded.ts'

interface ModelListProps {
  editor: Editor
  catalog: Loaded<Catalog>
  isHostReachable: boolean
  /** The stored settings may list models that the form cannot show. */
  hasHiddenFault: boolean
}

export function ModelList({
  editor,
  catalog: { value: catalog, error, reload },
  isHostReachable,
  hasHiddenFault,
}: ModelListProps): ReactElement {
  const say = useSay()
  const { draft: settings, renamed, discards } = editor.getState()
  const drafts = settings.models
  const errors = modelErrors(drafts, renamed)
  const tooMany = listError(drafts)
  const storedError = editor.storedError('models')
  const fill =
    (editor.errorOf('contextFillPercent') ?? editor.storedError('contextFillPercent'))
      ? undefined
      : fromDraft('contextFillPercent', settings.contextFillPercent)
  const providers = [...new Set(drafts.map(({ provider }) => provider).filter(Boolean))]
  const providerNames = providers.map((provider) => providerName(catalog, provider))

  const section = useRef<HTMLElement>(null)
  const rearrange = (models: ModelDraft[], focused: ModelDraft | undefined): void => {
    editor.edit('models', models)
    focusSoon(section.current, focused ? `[data-row="${focused.id}"] select` : '[data-add]', 'select')
  }
  const add = (): void => {
    const added = modelDraft(unusedId(drafts))
    rearrange([...drafts, added], added)
  }

  const row = (draft: ModelDraft, index: number): ReactElement => {
    const others = drafts.filter((other) => other !== draft)
    const title = say('model.title', { number: index + 1 })
    const moveButton = (label: string, to: number): ReactElement => (
      <button
        type="button"
        className="squeeze-link"
        disabled={to < 0 || to >= drafts.length}
        onClick={() => rearrange(others.toSpliced(to, 0, draft), draft)}
      >
        {label}
      </button>
    )
    return (
      <fieldset key={draft.id} className="squeeze-model" data-row={draft.id} aria-label={title}>
        <div className="squeeze-line">
          <strong>
            {title} {index === 0 && <span className="squeeze-badge">{say('model.default')}</span>}
          </strong>
          {drafts.length > 1 && moveButton(say('model.up'), index - 1)}
          {drafts.length > 1 && moveButton(say('model.down'), index + 1)}
          <button type="button" className="squeeze-link" onClick={() => rearrange(others, undefined)}>
            {say('model.remove')}
          </button>
        </div>
        <ModelFields
          draft={draft}
          errors={errors[index] ?? {}}
          catalog={catalog}
          otherNicknames={others.map(({ nickname }) => nickname)}
          earlierRow={(route) => editor.earlierRow(route)}
          onChange={(patch) => editor.editModel(draft.id, patch)}
        />
        {draft.model !== '' && (
          <ModelCheck
            key={[routeKey(draft), draft.reasoningEffort, discards].join()}
            host={editor.host}
            isHostReachable={isHostReachable}
            route={modelSetting({
              ...draft,
              ...(errors[index]?.contextWindow && { contextWindow: '' }),
              ...(errors[index]?.parallel && { parallel: '' }),
            })}
            providerName={providerName(catalog, draft.provider)}
            hasThinkingLevels={Boolean(findModel(catalog, draft)?.reasoning?.efforts.length)}
            onWindow={(tokens) => editor.editModel(draft.id, { contextWindow: String(tokens) })}
            contextFillPercent={Number(fill ?? FIELDS.contextFillPercent.default)}
          />
        )}
      </fieldset>
    )
  }

  return (
    <section ref={section}>
      <div className="squeeze-line">
        <h3>{say('models')}</h3>
        <AcceptButton editor={editor} name="models" />
        <ResetButton editor={editor} name="models" />
      </div>
      <p className="squeeze-hint">{say(drafts.length > 0 || hasHiddenFault ? 'models.hint' : 'models.none')}</p>
      {storedError && <p className="squeeze-error">{say('stored.models', storedError.values)}</p>}
      {(error !== undefined || Boolean(catalog?.failures?.length)) && (
        <p role="alert" className="squeeze-warning">
          {catalog
            ? say('models.listPartial', {
                names: (catalog.failures ?? []).map(({ id, name }) => name ?? id).join(', '),
              })
            : say('models.listFailed')}{' '}
          <button type="button" className="squeeze-link" onClick={reload}>
            {say('models.retry')}
          </button>
        </p>
      )}
      <OriginalMessage text={error} />
      {tooMany && <p className="squeeze-error">{say(tooMany.key, tooMany.values)}</p>}
      {drafts.map(row)}
      {drafts.length < MAX_MODELS && (
        <button type="button" data-add onClick={add}>
          {say('models.add')}
        </button>
      )}
      <SettingField editor={editor} name="fallback" />
      {settings.fallback === true && providers.length > 1 && (
        <p className="squeeze-warning">{say('fallback.providers', { names: providerNames.join(', ') })}</p>
      )}
    </section>
  )
}
