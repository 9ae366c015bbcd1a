import { messageOf } from '../../common/text.ts'
import { SETTING_KEYS, type SettingKey } from '../../settings/fields.ts'
import type { Change, PageHost, SaveOutcome, Snapshot } from '../page-host.ts'
import type { Phrase } from '../words/say.ts'
import { type DraftValue, draftOf, errorOf, fromDraft, isSame, type ModelDraft } from './draft.ts'
import { type Conflict, conflictKey, type Editing, isSameDraft, merge, openConflicts, withStored } from './merge.ts'
import { identifyRows } from './merge-models.ts'

export type Outcome = SaveOutcome | { kind: 'discarded' }

interface EditorState extends Editing {
  snapshot: Snapshot
  /** Saving removes the user's value for these, rather than storing the default as one. */
  resets: SettingKey[]
  /** The rows whose nickname or model the user has set, the latest last. */
  renamed: number[]
  /** Whether changes made elsewhere have been merged into the user's. */
  hasMerged: boolean
  /** How often the user has discarded. What was started from a draft ends with it. */
  discards: number
  saving: boolean
  outcome?: Outcome
}

const UNEDITED = { conflicts: [], resets: [], renamed: [], hasMerged: false } satisfies Partial<EditorState>
/** A save is tried again when another gets in between its reading and its writing. */
const SAVE_TRIES = 3

/** Holds the draft outside React, so that it outlasts a closed card or a change of page. */
export class Editor {
  readonly host: PageHost
  readonly #listeners = new Set<() => void>()
  #state: EditorState

  constructor(host: PageHost) {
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

  /** What is already stored is never marked wrong: an earlier release may have allowed it. */
  errorOf(key: SettingKey): Phrase | undefined {
    return this.#isChanged(key) ? errorOf(key, this.getState().draft[key]) : undefined
  }

  isDefault(key: SettingKey): boolean {
    const { draft, snapshot } = this.getState()
    return isSame(key, draft[key], draftOf(snapshot.base)[key])
  }

  get changes(): Change[] {
    const { draft, resets } = this.getState()
    return SETTING_KEYS.filter((key) => this.#isChanged(key)).map((key) =>
      resets.includes(key) && this.isDefault(key)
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
    const { snapshot, stored, draft, resets } = this.getState()
    const defaults = draftOf(snapshot.base)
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

  #isChanged(key: SettingKey): boolean {
    const { stored, draft } = this.getState()
    return !isSame(key, stored[key], draft[key])
  }

  #update(patch: Partial<EditorState>): void {
    const state = { ...this.getState(), ...patch }
    this.#state = { ...state, conflicts: openConflicts(state) }
    for (const listener of this.#listeners) listener()
  }
}
