import { clip, messageOf } from '../../common/text.ts'
import { routeKey } from '../../settings/clashes.ts'
import { checkSettings, keyOf } from '../../settings/faults.ts'
import { SETTING_KEYS, type SettingKey } from '../../settings/fields.ts'
import type { Change, PageHost, SaveOutcome, Snapshot, Values } from '../page-host.ts'
import type { Phrase } from '../words/say.ts'
import { type Draft, type DraftValue, draftOf, errorOf, fromDraft, isSame, type ModelDraft } from './draft.ts'

export type Outcome = SaveOutcome | { kind: 'discarded' | 'unconfirmed' }

/** Unsaved edits, with the stored values that they were made to. */
export type Edits = Record<'stored' | 'draft', Values>

interface EditorState {
  snapshot: Snapshot
  /** The snapshot's values, in the form's terms. */
  stored: Draft
  draft: Draft
  /** Edited here and changed elsewhere too. The draft keeps the user's value, and saving waits for their choice. */
  conflicts: SettingKey[]
  /** Saving removes the user's value for these, rather than storing the default as one. */
  resets: SettingKey[]
  /** Stored with a bad value, and edited since. Saving writes these even if they look as they did. */
  mended: SettingKey[]
  /** The rows whose nickname or model the user has set, the latest last. */
  renamed: number[]
  /** Rows as they were before another model was chosen for them, the latest last. */
  replaced: ModelDraft[]
  /** How often the user has discarded. A model's test is keyed by it, so that discarding cancels the test. */
  discards: number
  saving: boolean
  outcome?: Outcome
}

const UNEDITED = { conflicts: [], resets: [], mended: [], renamed: [], replaced: [] } satisfies Partial<EditorState>
/** A save is tried again when another gets in between its reading and its writing. */
const SAVE_TRIES = 3
/** Enough of a bad value to show three models. */
const MAX_QUOTED_CHARS = 600

const isBad = (values: Values | undefined, key: SettingKey): boolean =>
  checkSettings({ [key]: values?.[key] }).faults.some((fault) => keyOf(fault) === key)

/** Compares values, not revisions, because DSH counts those from 0 again after a restart. */
function withSnapshot(state: EditorState, snapshot: Snapshot): EditorState {
  if (snapshot.status !== 'ready') return { ...state, snapshot }
  const stored = draftOf(snapshot.value)
  const changedElsewhere = SETTING_KEYS.filter((key) => !isSame(key, state.stored[key], stored[key]))
  const unedited = changedElsewhere.filter((key) => isSame(key, state.stored[key], state.draft[key]))
  const draft = withValuesOf(stored, unedited, state.draft)
  return withOpenConflicts({ ...state, snapshot, stored, draft, conflicts: [...state.conflicts, ...changedElsewhere] })
}

const withValuesOf = (from: Draft, keys: SettingKey[], draft: Draft): Draft => ({
  ...draft,
  ...Object.fromEntries(keys.map((key) => [key, from[key]])),
})

/** A conflict ends by itself once both sides have the same value. */
function withOpenConflicts(state: EditorState): EditorState {
  const { conflicts, stored, draft } = state
  return { ...state, conflicts: [...new Set(conflicts)].filter((key) => !isSame(key, stored[key], draft[key])) }
}

/** Holds the draft outside React, so that it outlasts a closed card or a change of page. */
export class Editor {
  readonly host: PageHost
  readonly #listeners = new Set<() => void>()
  #state: EditorState

  /** With `edits`, it goes on where an earlier editor ended. What was stored since then is a change made elsewhere. */
  constructor(host: PageHost, edits?: Edits) {
    this.host = host
    const snapshot = host.form.getSnapshot()
    const stored = draftOf(edits?.stored ?? snapshot.value)
    const draft = edits ? draftOf(edits.draft) : stored
    this.#state = withSnapshot({ ...UNEDITED, snapshot, stored, draft, discards: 0, saving: false }, snapshot)
  }

  readonly getState = (): EditorState => {
    const snapshot = this.host.form.getSnapshot()
    if (snapshot === this.#state.snapshot) return this.#state
    this.#state = withSnapshot(this.#state, snapshot)
    // A save whose reply was lost shows in the stored values, sooner or later.
    const { outcome } = this.#state
    if (outcome && outcome.kind !== 'discarded' && this.changes.length === 0)
      this.#state = { ...this.#state, ...UNEDITED, outcome: { kind: 'saved' } }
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

  get edits(): Edits | undefined {
    const { stored, draft } = this.getState()
    return this.changes.length > 0 ? { stored, draft } : undefined
  }

  /** The row that last had this model, in the draft or as stored. */
  earlierRow(route: Pick<ModelDraft, 'provider' | 'model'>): ModelDraft | undefined {
    const { stored, replaced } = this.getState()
    return [...stored.models, ...replaced].findLast((row) => routeKey(row) === routeKey(route))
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
    const { draft, renamed, replaced } = this.getState()
    if ('model' in patch) this.#update({ replaced: [...replaced, ...draft.models.filter((row) => row.id === id)] })
    if ('nickname' in patch) this.#update({ renamed: [...renamed.filter((other) => other !== id), id] })
    this.edit(
      'models',
      draft.models.map((row) => (row.id === id ? { ...row, ...patch } : row)),
    )
  }

  reset(key: SettingKey): void {
    this.#update({ resets: [...this.getState().resets, key] })
    this.edit(key, this.#defaultOf(key)[key])
  }

  /** Edits to other settings stay, whichever side wins. */
  resolveConflicts(winner: 'draft' | 'stored'): void {
    const state = this.getState()
    this.#update({
      draft: withValuesOf(state[winner], state.conflicts, state.draft),
      conflicts: [],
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
    const last = this.getState().outcome
    this.#update({ saving: true, outcome: undefined })
    // While the settings cannot be read, an earlier save stays in doubt.
    const outcome = await this.#write().catch(
      (error): Outcome => (last?.kind === 'unconfirmed' ? last : { kind: 'refused', reason: messageOf(error) }),
    )
    // What was typed meanwhile has not been saved.
    const hasNewEdits = outcome?.kind === 'saved' && this.changes.length > 0
    this.#update({ saving: false, outcome: hasNewEdits ? undefined : outcome })
  }

  /** Gives undefined if reading the settings again shows a conflict, which the user must resolve first. */
  async #write(): Promise<Outcome | undefined> {
    for (let tries = 0; tries < SAVE_TRIES; tries++) {
      // The revision alone would not show a missed change: after a restart, DSH can come to the same number again.
      await this.host.refresh()
      const { snapshot, draft } = this.getState()
      if (this.changes.length === 0) return { kind: 'saved' }
      if (!this.canSave) return undefined
      const outcome = await this.#send(snapshot.revision)
      if (outcome.kind !== 'saved' && this.changes.length === 0) return { kind: 'saved' }
      // DSH's next snapshot is compared with what was written, so that our own save is not taken for a conflict.
      if (outcome.kind === 'saved') this.#update({ ...UNEDITED, snapshot, stored: draft })
      if (outcome.kind !== 'conflict') return outcome
    }
    return { kind: 'conflict' }
  }

  /** A request that fails may still have arrived, so the settings are read again. */
  #send(revision: number | undefined): Promise<Outcome> {
    return this.host.save(this.changes, revision).catch((error) =>
      this.host.refresh().then(
        (): Outcome => ({ kind: 'refused', reason: messageOf(error) }),
        (): Outcome => ({ kind: 'unconfirmed' }),
      ),
    )
  }

  /** A reset returns to the profile's config, or to our own default if that config has a bad value. */
  #defaultOf(key: SettingKey): Draft {
    const { base } = this.getState().snapshot
    return draftOf(isBad(base, key) ? {} : base)
  }

  #isChanged(key: SettingKey): boolean {
    const { stored, draft, mended, snapshot } = this.getState()
    return !isSame(key, stored[key], draft[key]) || (mended.includes(key) && isBad(snapshot.value, key))
  }

  #update(patch: Partial<EditorState>): void {
    this.#state = withOpenConflicts({ ...this.getState(), ...patch })
    for (const listener of this.#listeners) listener()
  }
}
