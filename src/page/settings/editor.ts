import { clip, messageOf } from '../../common/text.ts'
import { checkSettings, keyOf, type SettingFault } from '../../settings/faults.ts'
import { SETTING_KEYS, type SettingKey } from '../../settings/fields.ts'
import type { Change, PageHost, SaveOutcome, Snapshot, Values } from '../page-host.ts'
import type { Phrase } from '../words/say.ts'
import { type Draft, type DraftValue, draftOf, errorOf, fromDraft, isSame, type ModelDraft } from './draft.ts'
import { type Conflict, conflictKey, type Editing, isSameDraft, merge, openConflicts, withStored } from './merge.ts'
import { identifyRows } from './merge-models.ts'

export interface SettingsHost extends PageHost {
  /** What the host half finds wrong with the stored settings. Rejects where it cannot be reached. */
  loadFaults(): Promise<SettingFault[]>
}

export type Outcome = SaveOutcome | { kind: 'discarded' }

interface EditorState extends Editing {
  snapshot: Snapshot
  /** Saving removes the user's value for these, rather than storing the default as one. */
  resets: SettingKey[]
  /** Stored with a bad value, and edited since. Saving writes these even if they look as they did. */
  mended: SettingKey[]
  /** The rows whose nickname or model the user has set, the latest last. */
  renamed: number[]
  /** Whether changes made elsewhere have been merged into the user's. */
  hasMerged: boolean
  /** How often the user has discarded. What was started from a draft ends with it. */
  discards: number
  saving: boolean
  outcome?: Outcome
}

const UNEDITED = { conflicts: [], resets: [], mended: [], renamed: [], hasMerged: false } satisfies Partial<EditorState>
/** A save is tried again when another gets in between its reading and its writing. */
const SAVE_TRIES = 3
/** Enough of a bad value to show three models. */
const MAX_QUOTED_CHARS = 600

const isBad = (values: Values | undefined, key: SettingKey): boolean =>
  checkSettings({ [key]: values?.[key] }).faults.some((fault) => keyOf(fault) === key)

/** Holds the draft outside React, so that it outlasts a closed card or a change of page. */
export class Editor {
  readonly host: SettingsHost
  readonly #listeners = new Set<() => void>()
  #state: EditorState

  constructor(host: SettingsHost) {
    this.host = host
    const snapshot = host.form.getSnapshot()
    const stored = draftOf(snapshot.value)
    this.#state = { ...UNEDITED, snapshot, stored, draft: stored, discards: 0, saving: false }
  }

  readonly getState = (): EditorState => {
    const snapshot = this.host.form.getSnapshot()
    const before = this.#state
    if (snapshot === before.snapshot) return before
    const merged = snapshot.status === 'ready' ? merge(before, draftOf(snapshot.value)) : before
    const isEdited = !isSameDraft(merged.stored, merged.draft)
    const hasMerged = isEdited && (before.hasMerged || !isSameDraft(before.stored, merged.stored))
    this.#state = { ...before, ...merged, snapshot, hasMerged }
    return this.#state
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    const stop = this.host.form.subscribe(listener)
    this.#listeners.add(listener)
    return () => {
      stop()
      this.#listeners.delete(listener)
    }
  }

  /** What keeps the draft from being saved. A setting that the user has left alone never does. */
  errorOf(key: SettingKey): Phrase | undefined {
    return this.#isChanged(key) ? errorOf(key, this.getState().draft[key]) : undefined
  }

  /** Quotes the stored value if it is not valid, until the user edits it. */
  storedError(key: SettingKey): Phrase | undefined {
    const { value } = this.getState().snapshot
    if (!isBad(value, key) || this.#isChanged(key)) return undefined
    return { key: 'error.stored', values: { value: clip(JSON.stringify(value?.[key]), MAX_QUOTED_CHARS) } }
  }

  isDefault(key: SettingKey): boolean {
    return isSame(key, this.getState().draft[key], this.#defaultOf(key)[key])
  }

  get changes(): Change[] {
    const { draft, resets, snapshot } = this.getState()
    return SETTING_KEYS.filter((key) => this.#isChanged(key)).map((key) =>
      resets.includes(key) && this.isDefault(key) && !isBad(snapshot.base, key)
        ? { op: 'unset', path: [key] }
        : { op: 'set', path: [key], value: fromDraft(key, draft[key]) },
    )
  }

  get isValid(): boolean {
    return SETTING_KEYS.every((key) => !this.errorOf(key))
  }

  get canSave(): boolean {
    const { conflicts, snapshot } = this.getState()
    return snapshot.writable && conflicts.length === 0 && this.changes.length > 0 && this.isValid
  }

  edit(key: SettingKey, value: DraftValue): void {
    if (this.storedError(key)) this.#update({ mended: [...this.getState().mended, key] })
    this.#update({ draft: { ...this.getState().draft, [key]: value }, outcome: undefined })
  }

  editModel(id: number, patch: Partial<ModelDraft>): void {
    const { draft, renamed } = this.getState()
    if ('nickname' in patch) this.#update({ renamed: [...renamed.filter((other) => other !== id), id] })
    this.edit(
      'models',
      draft.models.map((row) => (row.id === id ? { ...row, ...patch } : row)),
    )
  }

  reset(key: SettingKey): void {
    const { stored, draft, resets } = this.getState()
    const defaults = this.#defaultOf(key)
    this.#update({ resets: [...resets, key] })
    this.edit(key, key === 'models' ? identifyRows(defaults.models, stored.models, draft.models) : defaults[key])
  }

  settle(conflict: Conflict, winner: 'draft' | 'stored'): void {
    const state = this.getState()
    this.#update({
      draft: winner === 'stored' ? withStored(state, conflict) : state.draft,
      conflicts: state.conflicts.filter((other) => conflictKey(other) !== conflictKey(conflict)),
      outcome: undefined,
    })
  }

  discard(): void {
    const { stored, discards, saving } = this.getState()
    if (saving || this.changes.length === 0) return
    this.#update({ ...UNEDITED, draft: stored, discards: discards + 1, outcome: { kind: 'discarded' } })
  }

  async save(): Promise<void> {
    if (this.getState().saving || !this.canSave) return
    this.#update({ saving: true, outcome: undefined })
    const outcome = await this.#write().catch((error): Outcome => ({ kind: 'refused', reason: messageOf(error) }))
    // What was typed meanwhile has not been saved.
    const isOvertaken = outcome?.kind === 'saved' && this.changes.length > 0
    this.#update({ saving: false, outcome: isOvertaken ? undefined : outcome })
  }

  /** Undefined where a merge has left something for the user to settle first. */
  async #write(): Promise<SaveOutcome | undefined> {
    for (let tries = 0; tries < SAVE_TRIES; tries++) {
      // The revision alone would not show a missed change: after a restart, DSH can come to the same number again.
      await this.host.refresh()
      const { snapshot, draft } = this.getState()
      if (this.changes.length === 0) return { kind: 'saved' }
      if (!this.canSave) return undefined
      const outcome = await this.host.save(this.changes, snapshot.revision)
      // Whatever DSH shows after this snapshot is then merged with what was written.
      if (outcome.kind === 'saved') this.#update({ ...UNEDITED, snapshot, stored: draft })
      if (outcome.kind !== 'conflict') return outcome
    }
    return { kind: 'conflict' }
  }

  /** The row's config, which a reset returns to, can hold a bad value too. */
  #defaultOf(key: SettingKey): Draft {
    const { base } = this.getState().snapshot
    return draftOf(isBad(base, key) ? {} : base)
  }

  #isChanged(key: SettingKey): boolean {
    const { stored, draft, mended, snapshot } = this.getState()
    return !isSame(key, stored[key], draft[key]) || (mended.includes(key) && isBad(snapshot.value, key))
  }

  #update(patch: Partial<EditorState>): void {
    const state = { ...this.getState(), ...patch }
    this.#state = { ...state, conflicts: openConflicts(state) }
    for (const listener of this.#listeners) listener()
  }
}
