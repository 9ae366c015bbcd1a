import { findClashes } from '../../settings/clashes.ts'
import { checkSettings, isRecord, type StoredValues } from '../../settings/faults.ts'
import {
  FIELDS,
  type Field,
  MAX_MODELS,
  MIN_CONTEXT_WINDOW,
  type ModelSetting,
  mapFields,
  NICKNAME_PATTERN,
  type NumberField,
  PARALLEL,
  type SettingKey,
} from '../../settings/fields.ts'
import type { Values } from '../page-host.ts'
import type { Phrase } from '../words/say.ts'

/** A model as it stands in the form. `id` stays with a row when rows move. */
export type ModelDraft = Record<keyof ModelSetting, string> & { id: number }

/** A setting as it stands in the form, where numbers and names are still text. */
export type DraftValue = string | boolean | ModelDraft[]

export type PlainKey = Exclude<SettingKey, 'models'>

export type Draft = Record<PlainKey, string | boolean> & { models: ModelDraft[] }

export type ModelErrors = Partial<Record<'nickname' | 'model' | 'contextWindow' | 'parallel', Phrase>>

/** Whatever is stored, as text for a field. */
export const storedText = (value: unknown): string =>
  typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '')

export function modelDraft(id: number, stored: StoredValues = {}): ModelDraft {
  return {
    id,
    nickname: storedText(stored.nickname),
    provider: storedText(stored.provider),
    model: storedText(stored.model),
    reasoningEffort: storedText(stored.reasoningEffort),
    whenToUse: storedText(stored.whenToUse),
    contextWindow: storedText(stored.contextWindow),
    parallel: storedText(stored.parallel),
  }
}

export const unusedId = (rows: ModelDraft[]): number => Math.max(-1, ...rows.map(({ id }) => id)) + 1

/** A bad value is shown as it was written. A switch or a choice cannot do that, and shows the value used instead. */
export function draftOf(values: Values = {}): Draft {
  return mapFields((field, key): DraftValue => {
    const value = values[key] ?? field.default
    if (field.kind === 'number') return storedText(value)
    if (field.kind === 'names') return [value].flat().map(storedText).join(', ')
    if (field.kind !== 'models') return checkSettings({ [key]: value })[key] as string | boolean
    return [value].flat().map((entry, index) => modelDraft(index, isRecord(entry) ? entry : {}))
  }) as Draft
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

/** Whether the two would be stored alike. Mistyped numbers, which all read as NaN, are told apart by their text. */
export function isSame(key: SettingKey, a: DraftValue, b: DraftValue): boolean {
  const meaningOf = (draft: DraftValue): string => {
    const typed = Array.isArray(draft) ? draft.map(({ contextWindow, parallel }) => [contextWindow, parallel]) : draft
    return JSON.stringify(fromDraft(key, draft), (_, value) => (Number.isNaN(value) ? `?${typed}` : value))
  }
  return meaningOf(a) === meaningOf(b)
}

export function modelSetting({
  nickname,
  provider,
  model,
  reasoningEffort,
  whenToUse,
  contextWindow,
  parallel,
}: ModelDraft): ModelSetting {
  return {
    nickname: nickname.trim(),
    provider,
    model,
    ...(reasoningEffort && { reasoningEffort }),
    ...(whenToUse.trim() && { whenToUse: whenToUse.trim() }),
    ...(contextWindow.trim() && { contextWindow: wholeNumber(contextWindow) }),
    ...(parallel.trim() && { parallel: wholeNumber(parallel) }),
  }
}

export function errorOf(key: SettingKey, draft: DraftValue): Phrase | undefined {
  const field: Field = FIELDS[key]
  if (Array.isArray(draft))
    return [listError(draft), ...modelErrors(draft).flatMap((errors) => Object.values(errors))].find(Boolean)
  return field.kind === 'number' ? numberError(String(draft), field) : undefined
}

export const listError = (drafts: ModelDraft[]): Phrase | undefined =>
  drafts.length > MAX_MODELS ? { key: 'error.tooManyModels', values: { max: MAX_MODELS } } : undefined

/** Of two rows that clash, the one that comes later in `renamed` is marked. */
export function modelErrors(drafts: ModelDraft[], renamed: number[] = []): ModelErrors[] {
  const byAge = drafts.toSorted((a, b) => renamed.indexOf(a.id) - renamed.indexOf(b.id))
  const clashes = findClashes(byAge.map(modelSetting))
  return drafts.map((draft) => {
    const { nickname, model } = modelSetting(draft)
    const clashesOn = (part: string): boolean => clashes.some(({ index, on }) => byAge[index] === draft && on === part)
    const window = draft.contextWindow.trim()
    const errors: ModelErrors = { contextWindow: window ? numberError(window, { min: MIN_CONTEXT_WINDOW }) : undefined }
    if (draft.parallel.trim()) errors.parallel = numberError(draft.parallel, PARALLEL)
    if (model === '' || draft.provider === '') errors.model = { key: 'error.noModel' }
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
