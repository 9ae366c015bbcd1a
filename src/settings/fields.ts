export interface ModelSetting {
  nickname: string
  provider: string
  model: string
  reasoningEffort?: string
  whenToUse?: string
  contextWindow?: number
  /** How many requests its provider may have at once while this model is asked. */
  parallel?: number
}

export interface NumberField {
  kind: 'number'
  default: number
  min: number
  max?: number
}

export type Field =
  | NumberField
  | { kind: 'switch'; default: boolean }
  | { kind: 'choice'; default: string; choices: readonly string[] }
  | { kind: 'names'; default: readonly string[] }
  | { kind: 'models'; default: readonly ModelSetting[] }

/** Package name, row id, settings namespace and client module id. */
export const PLUGIN_ID = 'dsh-squeeze'
export const MAX_MODELS = 3
/** The tool's description shows this much of a model's note, since it is paid for on every request. */
export const MAX_NOTE_CHARS = 500
export const NICKNAME_PATTERN = /^[a-z][a-z0-9-]{0,19}$/
/** Below this, nothing is left for material once the instructions and the answer have their room. */
export const MIN_CONTEXT_WINDOW = 2048

export const PARALLEL = { default: 1, min: 1, max: 16 } as const

export const parallelOf = ({ parallel = PARALLEL.default }: ModelSetting): number => Math.floor(parallel)

export const FIELDS = {
  models: { kind: 'models', default: [] },
  fallback: { kind: 'switch', default: false },
  contextFillPercent: { kind: 'number', default: 80, min: 10, max: 95 },
  outputTokens: { kind: 'number', default: 16000, min: 1000 },
  callTimeoutSeconds: { kind: 'number', default: 600, min: 30 },
  fetchTimeoutSeconds: { kind: 'number', default: 30, min: 5 },
  maxUrls: { kind: 'number', default: 20, min: 1, max: 50 },
  maxAnswerChars: { kind: 'number', default: 6000, min: 500 },
  minPageChars: { kind: 'number', default: 300, min: 0 },
  shortPages: { kind: 'choice', default: 'return', choices: ['return', 'refuse'] },
  privateAddresses: { kind: 'choice', default: 'allow', choices: ['allow', 'refuse'] },
  maxParts: { kind: 'number', default: 8, min: 1, max: 64 },
  maxRows: { kind: 'number', default: 50, min: 1, max: 500 },
  ocrPages: { kind: 'number', default: 20, min: 0, max: 200 },
  checkAnswers: { kind: 'switch', default: true },
  exactReads: { kind: 'switch', default: false },
  trimToolOutput: { kind: 'switch', default: false },
  trimAboveChars: { kind: 'number', default: 8000, min: 1000 },
  trimExcludeTools: { kind: 'names', default: [] },
} as const satisfies Record<string, Field>

export type SettingKey = keyof typeof FIELDS

interface ValueByKind {
  number: number
  switch: boolean
  names: readonly string[]
  models: readonly ModelSetting[]
}

type ValueOf<F extends Field> = F extends { choices: readonly (infer Choice)[] }
  ? Choice
  : ValueByKind[Exclude<F['kind'], 'choice'>]

export type Settings = { readonly [Key in SettingKey]: ValueOf<(typeof FIELDS)[Key]> }

export const SETTING_KEYS = Object.keys(FIELDS) as SettingKey[]

export function mapFields<Value>(valueFor: (field: Field, key: SettingKey) => Value): Record<SettingKey, Value> {
  return Object.fromEntries(SETTING_KEYS.map((key) => [key, valueFor(FIELDS[key], key)])) as Record<SettingKey, Value>
}
