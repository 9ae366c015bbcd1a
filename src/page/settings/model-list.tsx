import { type ReactElement, useCallback, useEffect, useRef } from 'react'
import { routeKey } from '../../settings/clashes.ts'
import { FIELDS, MAX_MODELS } from '../../settings/fields.ts'
import { useSay } from '../words/say.ts'
import { fromDraft, type ModelDraft, modelDraft, modelErrors, modelSetting } from './draft.ts'
import type { Editor } from './editor.ts'
import { ModelCheck } from './model-check.tsx'
import { ModelFields } from './model-fields.tsx'
import { ResetButton, SettingField } from './setting-field.tsx'
import { useLoaded } from './use-loaded.ts'

export function ModelList({ editor, hostReachable }: { editor: Editor; hostReachable: boolean }): ReactElement {
  const say = useSay()
  const { host } = editor
  const { value: catalog, error, reload } = useLoaded(useCallback(() => host.loadCatalog(), [host]))
  useEffect(() => host.onCatalogChanged(reload), [host, reload])

  const drafts = editor.valueOf('models') as ModelDraft[]
  const errors = modelErrors(drafts)
  const fill = editor.errorOf('contextFillPercent')
    ? undefined
    : fromDraft('contextFillPercent', editor.valueOf('contextFillPercent'))
  const providers = [...new Set(drafts.map(({ provider }) => provider).filter(Boolean))]
  const providerNames = providers.map((provider) => catalog?.groups.find(({ id }) => id === provider)?.name ?? provider)

  // The button that was pressed may go or be disabled, which would drop the keyboard's place.
  const section = useRef<HTMLElement>(null)
  const rearrange = (models: ModelDraft[], focused: ModelDraft | undefined): void => {
    editor.edit('models', models)
    const selector = focused ? `[data-row="${focused.id}"] select` : '[data-add]'
    setTimeout(() => section.current?.querySelector<HTMLElement>(selector)?.focus())
  }
  const add = (): void => {
    const added = modelDraft(Math.max(-1, ...drafts.map(({ id }) => id)) + 1)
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
          onChange={(patch) => editor.edit('models', drafts.with(index, { ...draft, ...patch }))}
        />
        {hostReachable && draft.model !== '' && !errors[index]?.contextWindow && (
          <ModelCheck
            onWindow={(tokens) =>
              editor.edit('models', drafts.with(index, { ...draft, contextWindow: String(tokens) }))
            }
            key={routeKey(draft) + draft.reasoningEffort}
            {...modelSetting(draft)}
            host={host}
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
        <ResetButton editor={editor} name="models" />
      </div>
      <p className="squeeze-hint">{say(drafts.length > 0 ? 'models.hint' : 'models.none')}</p>
      {(error !== undefined || Boolean(catalog?.failures?.length)) && (
        <p role="alert" className="squeeze-warning">
          {catalog
            ? say('models.listPartial', {
                names: (catalog.failures ?? []).map(({ id, name }) => name ?? id).join(', '),
              })
            : say('models.listFailed', { reason: error ?? '' })}{' '}
          <button type="button" className="squeeze-link" onClick={reload}>
            {say('models.retry')}
          </button>
        </p>
      )}
      {drafts.map(row)}
      {drafts.length < MAX_MODELS && (
        <button type="button" data-add onClick={add}>
          {say('models.add')}
        </button>
      )}
      <SettingField editor={editor} name="fallback" />
      {editor.valueOf('fallback') === true && providers.length > 1 && (
        <p className="squeeze-warning">{say('fallback.providers', { names: providerNames.join(', ') })}</p>
      )}
    </section>
  )
}
