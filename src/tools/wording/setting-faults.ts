import { formatCount } from '../../common/text.ts'
import { type CheckedSettings, keyOf, type SettingFault } from '../../settings/faults.ts'
import { FIELDS, type Field, MAX_MODELS, MIN_CONTEXT_WINDOW, PARALLEL } from '../../settings/fields.ts'
import { listed, quoted, SETTINGS_PAGE } from './phrases.ts'

const MODEL_FAULTS: Record<Extract<SettingFault, { kind: 'model' }>['part'], string> = {
  entry: 'must have the keys `nickname`, `provider` and `model`',
  surplus: `is past the limit of ${MAX_MODELS}`,
  nickname: 'needs a `nickname` of up to 20 lower-case letters, digits or hyphens, starting with a letter',
  provider: "needs a `provider`, which is DSH's id as text",
  model: "needs a `model`, which is DSH's id as text",
  reasoningEffort: 'has a `reasoningEffort` that is not text',
  whenToUse: 'has a `whenToUse` that is not text',
  contextWindow: `has a \`contextWindow\` that is not a number from ${formatCount(MIN_CONTEXT_WINDOW)}`,
  parallel: `has a \`parallel\` that is not a number from ${PARALLEL.min} to ${PARALLEL.max}`,
}

function expected(field: Field): string {
  switch (field.kind) {
    case 'number':
      return `a number from ${formatCount(field.min)}${field.max === undefined ? '' : ` to ${formatCount(field.max)}`}`
    case 'switch':
      return 'true or false'
    case 'choice':
      return listed([...field.choices], 'or')
    case 'names':
      return 'a list of tool names'
    case 'models':
      return 'a list of helper models'
  }
}

export function describeFault(fault: SettingFault): string {
  switch (fault.kind) {
    case 'section':
      return 'the stored settings cannot be read as keys with values'
    case 'misplaced':
      return `the stored key ${quoted(fault.name, 40)} is no setting, and helper models belong in \`models\``
    case 'value':
      return `the setting \`${fault.key}\` must be ${expected(FIELDS[fault.key])}`
    case 'model':
      return `helper model ${fault.index + 1} in the setting \`models\` ${MODEL_FAULTS[fault.part]}`
    case 'clash':
      return `helper model ${fault.index + 1} in the setting \`models\` has the same ${fault.on} as an earlier one`
  }
}

export const whereToMend = (fault: SettingFault): string =>
  fault.kind === 'section'
    ? "the dsh-squeeze entry of the profile's cordis.patch.yml, or of settings.yaml on DSH 0.1"
    : SETTINGS_PAGE

function effectOf(fault: SettingFault, settings: CheckedSettings): string {
  const key = keyOf(fault)
  if (key === 'trimExcludeTools') return 'nothing is trimmed'
  if (key !== 'models') return `it counts as ${settings[key]}`
  return fault.kind === 'model' ? 'that model is not used, and none takes its place' : 'nothing is sent to any model'
}

/** A line for the user about each fault. */
export const faultLines = (settings: CheckedSettings): string[] =>
  settings.faults.map(
    (fault) =>
      `Not valid: ${describeFault(fault)}. Correct it in ${whereToMend(fault)}. Until then, ${effectOf(fault, settings)}.`,
  )
