import { type Clash, findClashes } from './clashes.ts'
import {
  FIELDS,
  type Field,
  MAX_MODELS,
  MIN_CONTEXT_WINDOW,
  type ModelSetting,
  mapFields,
  NICKNAME_PATTERN,
  PARALLEL,
  SETTING_KEYS,
  type SettingKey,
  type Settings,
} from './fields.ts'

/** Settings as they are stored, where a person may have written anything. */
export type StoredValues = Partial<Record<string, unknown>>

/** Something stored that cannot be used. An `index` counts the stored models, the bad ones too. */
export type SettingFault =
  /** The plugin's whole section, as when it is a list or a text. */
  | { kind: 'section' }
  /** No model is listed, and this key, which is no setting, looks like an attempt to list one. */
  | { kind: 'misplaced'; name: string }
  | { kind: 'value'; key: SettingKey }
  | { kind: 'model'; index: number; part: keyof ModelSetting | 'entry' | 'surplus'; nickname?: string }
  | ({ kind: 'clash' } & Clash)

/** `models` holds the usable entries alone, so its first is the user's default only if `faults` does not say otherwise. */
export type CheckedSettings = Settings & { readonly faults: readonly SettingFault[] }

/** What stands in for a bad value, where the default is the less safe side. */
const SAFE_SIDE: StoredValues = { privateAddresses: 'refuse' } satisfies Partial<Settings>
/** With the whole section unreadable, these take their safe side, whatever an earlier or lower value says. */
const GUARDS: SettingKey[] = ['models', 'fallback', 'privateAddresses', 'trimToolOutput']

export const isRecord = (value: unknown): value is StoredValues =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** YAML reads a key with nothing after it as null. */
const isUnset = (value: unknown): boolean => value === undefined || value === null
const isText = (value: unknown): value is string => typeof value === 'string'
const isWithin = (value: unknown, min: number, max = Number.MAX_VALUE): boolean =>
  typeof value === 'number' && value >= min && value <= max

const MODEL_RULES: Record<keyof ModelSetting, (value: unknown) => boolean> = {
  nickname: (value) => isText(value) && NICKNAME_PATTERN.test(value),
  provider: (value) => isText(value) && value !== '',
  model: (value) => isText(value) && value !== '',
  reasoningEffort: (value) => isUnset(value) || isText(value),
  whenToUse: (value) => isUnset(value) || isText(value),
  contextWindow: (value) => isUnset(value) || isWithin(value, MIN_CONTEXT_WINDOW),
  parallel: (value) => isUnset(value) || isWithin(value, PARALLEL.min, PARALLEL.max),
}

function fits(field: Field, value: unknown): boolean {
  switch (field.kind) {
    case 'number':
      return isWithin(value, field.min, field.max)
    case 'switch':
      return typeof value === 'boolean'
    case 'choice':
      return isText(value) && field.choices.includes(value)
    case 'names':
      return Array.isArray(value) && value.every(isText)
    case 'models':
      return Array.isArray(value)
  }
}

/** Keeps every valid value, puts a safe one in place of each of the others, and says which those were. */
export function checkSettings(stored: StoredValues = {}, isSectionReadable = true): CheckedSettings {
  const badKeys = SETTING_KEYS.filter((key) => !fits(FIELDS[key], stored[key] ?? FIELDS[key].default))
  const replaced = isSectionReadable ? badKeys : [...badKeys, ...GUARDS]
  const values = mapFields((field, key): unknown => {
    const value = (replaced.includes(key) ? SAFE_SIDE[key] : stored[key]) ?? field.default
    return typeof value === 'number' ? Math.floor(value) : value
  })
  // Trimming would write to disk the output of the very tools that the user meant to keep from it.
  if (badKeys.includes('trimExcludeTools')) values.trimToolOutput = false

  const entries = values.models as unknown[]
  const { models, faults } = checkModels(entries)
  faults.push(...badKeys.map((key): SettingFault => ({ kind: 'value', key })))
  if (!isSectionReadable) faults.unshift({ kind: 'section' })
  else if (entries.length === 0) faults.push(...findMisplacedModels(stored))
  return { ...(values as Settings), models, faults }
}

function checkModels(entries: unknown[]): { models: ModelSetting[]; faults: SettingFault[] } {
  const faults: SettingFault[] = []
  const usable = new Map<number, ModelSetting>()
  for (const [index, entry] of entries.entries()) {
    if (!isRecord(entry)) {
      faults.push({ kind: 'model', index, part: 'entry' })
      continue
    }
    const parts = Object.keys(MODEL_RULES) as (keyof ModelSetting)[]
    const part = index < MAX_MODELS ? parts.find((name) => !MODEL_RULES[name](entry[name])) : 'surplus'
    if (part) faults.push({ kind: 'model', index, part, ...(isText(entry.nickname) && { nickname: entry.nickname }) })
    else usable.set(index, Object.fromEntries(Object.entries(entry).filter(([, value]) => !isUnset(value))) as never)
  }
  const models = [...usable.values()]
  const indexes = [...usable.keys()]
  for (const { index, on } of findClashes(models)) faults.push({ kind: 'clash', index: indexes[index] as number, on })
  return { models, faults }
}

/** Such as `model:` for `models:`, or an entry that is indented too little. Other unknown keys do no harm. */
function findMisplacedModels(stored: StoredValues): SettingFault[] {
  const namesModel = (name: string, value: unknown): boolean =>
    /^(?:models?|provider)$/i.test(name) || [value].flat().some((entry) => isRecord(entry) && 'model' in entry)
  const name = Object.keys(stored).find((key) => !(key in FIELDS) && namesModel(key, stored[key]))
  return name === undefined ? [] : [{ kind: 'misplaced', name }]
}

/** The setting to mend. A section that cannot be read counts against `models`, since it may list some. */
export const keyOf = (fault: SettingFault): SettingKey => (fault.kind === 'value' ? fault.key : 'models')

export const modelFaults = ({ faults }: CheckedSettings): SettingFault[] =>
  faults.filter((fault) => keyOf(fault) === 'models')

/** Why a call that names no model cannot be made. A later entry that is bad costs only itself. */
export const faultOfDefaultModel = (settings: CheckedSettings): SettingFault | undefined =>
  modelFaults(settings).find((fault) => fault.kind !== 'model' || fault.index === 0)
