import { SETTING_KEYS } from '../../settings/fields.ts'
import { type Draft, isSame, type PlainKey } from './draft.ts'
import { identifyRows, type ModelConflict, mergeModels, yieldTo } from './merge-models.ts'

export type Conflict = { kind: 'setting'; key: PlainKey } | ModelConflict

export interface Editing {
  /** What the draft is a change to: the stored settings as this page last saw them. */
  stored: Draft
  draft: Draft
  /** Places that both sides changed. The draft holds the user's own value until they choose. */
  conflicts: Conflict[]
}

const PLAIN_KEYS = SETTING_KEYS.filter((key) => key !== 'models')

/** Carries the user's changes over to what is stored now. It goes by values, since revisions start again with DSH. */
export function merge({ stored: base, draft: mine, conflicts: earlier }: Editing, latest: Draft): Editing {
  const stored = { ...latest, models: identifyRows(latest.models, base.models, mine.models) }
  const models = mergeModels(base.models, mine.models, stored.models)
  const draft = { ...mine, models: models.value }
  const conflicts = [...earlier, ...models.conflicts]
  for (const key of PLAIN_KEYS) {
    if (isSame(key, base[key], stored[key])) continue
    if (isSame(key, base[key], mine[key])) draft[key] = stored[key]
    else conflicts.push({ kind: 'setting', key })
  }
  return { stored, draft, conflicts: openConflicts({ stored, draft, conflicts }) }
}

/** The draft, with the conflict settled in favour of what is stored. */
export function withStored({ stored, draft }: Editing, conflict: Conflict): Draft {
  return conflict.kind === 'setting'
    ? { ...draft, [conflict.key]: stored[conflict.key] }
    : { ...draft, models: yieldTo(stored.models, conflict, draft.models) }
}

export const conflictKey = (conflict: Conflict): string => JSON.stringify(conflict)

/** Each once, and only while the choice would make a difference. */
export function openConflicts(editing: Editing): Conflict[] {
  const distinct = new Map(editing.conflicts.map((conflict) => [conflictKey(conflict), conflict]))
  return [...distinct.values()].filter((conflict) => !isSameDraft(editing.draft, withStored(editing, conflict)))
}

export const isSameDraft = (a: Draft, b: Draft): boolean => SETTING_KEYS.every((key) => isSame(key, a[key], b[key]))
