import { findClashes } from '../../settings/clashes.ts'
import {
  FIELDS,
  type Field,
  MIN_CONTEXT_WINDOW,
  type ModelSetting,
  NICKNAME_PATTERN,
  type NumberField,
  type SettingKey,
} from '../../settings/fields.ts'
import type { Phrase } from '../words/say.ts'

/** A model as it stands in the form. `id` stays with a row when rows move. */
export type ModelDraft = Record<keyof ModelSetting, string> & { id: number }

/** A setting as it stands in the form, where numbers and names are still text. */
export type DraftValue = string | boolean | ModelDraft[]

export type ModelErrors = Partial<Record<'nickname' | 'model' | 'contextWindow', Phrase>>

export function modelDraft(id: number, model: Partial<ModelSetting> = {}): ModelDraft {
  const { nickname = '', provider = '', model: name = '', reasoningEffort, whenToUse, contextWindow } = model
  return {
    id,
    nickname,
    provider,
    model: name,
    reasoningEffort: reasoningEffort ?? '',
    whenToUse: whenToUse ?? '',
    contextWindow: String(contextWindow ?? ''),
  }
}

export function toDraft(key: SettingKey, stored: unknown): DraftValue {
  const field: Field = FIELDS[key]
  const value = stored ?? field.default
  if (field.kind === 'models') return (value as ModelSetting[]).map((model, index) => modelDraft(index, model))
  if (field.kind === 'names') return (value as string[]).join(', ')
  return field.kind === 'switch' ? Boolean(value) : String(value)
}

/** The value to store. It is sound only if the draft has no error. */
export function fromDraft(key: SettingKey, draft: DraftValue): unknown {
  const { kind } = FIELDS[key]
  if (Array.isArray(draft)) return draft.map(modelSetting)
  if (kind === 'names')
    return [
      ...new Set(
        String(draft)
          .split(/[\s,，、;]+/)
          .filter(Boolean),
      ),
    ]
  return kind === 'number' ? wholeNumber(String(draft)) : draft
}

export function modelSetting({
  nickname,
  provider,
  model,
  reasoningEffort,
  whenToUse,
  contextWindow,
}: ModelDraft): ModelSetting {
  return {
    nickname: nickname.trim(),
    provider,
    model,
    ...(reasoningEffort && { reasoningEffort }),
    ...(whenToUse.trim() && { whenToUse: whenToUse.trim() }),
    ...(contextWindow.trim() && { contextWindow: wholeNumber(contextWindow) }),
  }
}

export function errorOf(key: SettingKey, draft: DraftValue): Phrase | undefined {
  const field: Field = FIELDS[key]
  if (Array.isArray(draft))
    return modelErrors(draft)
      .flatMap((errors) => Object.values(errors))
      .find(Boolean)
  return field.kind === 'number' ? numberError(String(draft), field) : undefined
}

export function modelErrors(drafts: ModelDraft[]): ModelErrors[] {
  const models = drafts.map(modelSetting)
  const clashes = findClashes(models)
  return models.map(({ nickname, model }, index) => {
    const clashesOn = (part: string): boolean => clashes.some((clash) => clash.index === index && clash.on === part)
    const window = drafts[index]?.contextWindow.trim()
    const errors: ModelErrors = { contextWindow: window ? numberError(window, { min: MIN_CONTEXT_WINDOW }) : undefined }
    if (model === '') errors.model = { key: 'error.noModel' }
    else if (clashesOn('model')) errors.model = { key: 'error.modelTaken' }
    // A new row gets its nickname with its model.
    if (nickname === '' && model === '') return errors
    if (!NICKNAME_PATTERN.test(nickname)) errors.nickname = { key: 'error.nickname' }
    else if (clashesOn('nickname')) errors.nickname = { key: 'error.nicknameTaken' }
    return errors
  })
}

export function suggestNickname(modelId: string, taken: string[]): string {
  const words = modelId
    .toLowerCase()
    .replace(/^.*\//, '')
    .replace(/[^a-z0-9]+/g, '-')
  const base =
    words
      .replace(/^[^a-z]+/, '')
      .slice(0, 18)
      .replace(/(?<!-)-+$/, '') || 'helper'
  return [base, `${base}-2`].find((nickname) => !taken.includes(nickname)) ?? `${base}-3`
}

/** Takes "16,000" and full-width digits too. NaN for anything that is not a whole number. */
function wholeNumber(typed: string): number {
  const digits = typed
    .normalize('NFKC')
    .trim()
    .replace(/[, ](?=\d{3}(?!\d))/g, '')
  return /^\d{1,15}$/.test(digits) ? Number(digits) : Number.NaN
}

function numberError(typed: string, { min, max }: Pick<NumberField, 'min' | 'max'>): Phrase | undefined {
  const value = wholeNumber(typed)
  if (value >= min && value <= (max ?? Infinity)) return undefined
  return max === undefined ? { key: 'error.atLeast', values: { min } } : { key: 'error.range', values: { min, max } }
}
