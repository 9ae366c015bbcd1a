import { messageOf } from '../../common/text.ts'
import { SETTING_KEYS, type SettingKey } from '../../settings/fields.ts'
import type { Change, PageHost, SaveOutcome, Snapshot } from '../page-host.ts'
import type { Phrase } from '../words/say.ts'
import { type DraftValue, errorOf, fromDraft, toDraft } from './draft.ts'

interface Edit {
  value: DraftValue
  /** Saving removes the user's value, rather than storing the default as one. */
  resets: boolean
}

export interface EditorState {
  snapshot: Snapshot
  edits: Partial<Record<SettingKey, Edit>>
  /** The revision at which editing began. */
  revision?: number
  saving: boolean
  outcome?: SaveOutcome
}

/** Holds the draft outside React, so that it outlasts a closed card or a change of page. */
export class Editor {
  readonly host: PageHost
  readonly #listeners = new Set<() => void>()
  #state: EditorState

  constructor(host: PageHost) {
    this.host = host
    this.#state = { snapshot: host.form.getSnapshot(), edits: {}, saving: false }
  }

  readonly getState = (): EditorState => {
    const snapshot = this.host.form.getSnapshot()
    if (snapshot !== this.#state.snapshot) this.#state = { ...this.#state, snapshot }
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

  valueOf(key: SettingKey): DraftValue {
    const { edits, snapshot } = this.getState()
    return edits[key]?.value ?? toDraft(key, snapshot.value?.[key])
  }

  /** What is already stored is never marked wrong: an earlier release may have allowed it. */
  errorOf(key: SettingKey): Phrase | undefined {
    return this.#state.edits[key] && errorOf(key, this.valueOf(key))
  }

  isDefault(key: SettingKey): boolean {
    return isSame(key, this.valueOf(key), this.#defaultOf(key))
  }

  get changes(): Change[] {
    const { edits, snapshot } = this.getState()
    return SETTING_KEYS.flatMap((key): Change[] => {
      const edit = edits[key]
      if (!edit || isSame(key, edit.value, toDraft(key, snapshot.value?.[key]))) return []
      return [
        edit.resets ? { op: 'unset', path: [key] } : { op: 'set', path: [key], value: fromDraft(key, edit.value) },
      ]
    })
  }

  get isValid(): boolean {
    return SETTING_KEYS.every((key) => !this.errorOf(key))
  }

  edit(key: SettingKey, value: DraftValue, resets = false): void {
    const { edits, revision, snapshot } = this.getState()
    const isFresh = this.changes.length === 0
    this.#update({
      edits: { ...edits, [key]: { value, resets } },
      revision: isFresh ? snapshot.revision : revision,
      outcome: undefined,
    })
  }

  reset(key: SettingKey): void {
    this.edit(key, this.#defaultOf(key), true)
  }

  discard(): void {
    this.#update({ edits: {}, outcome: undefined })
  }

  async save(): Promise<void> {
    const { changes } = this
    if (this.#state.saving || changes.length === 0 || !this.isValid) return
    // Once the user has been told of a conflict, saving again means to overrule it.
    const revision = this.#state.outcome?.kind === 'conflict' ? this.getState().snapshot.revision : this.#state.revision
    this.#update({ saving: true, revision })
    const outcome = await this.host
      .save(changes, revision)
      .catch((error): SaveOutcome => ({ kind: 'refused', reason: messageOf(error) }))
    this.#update({ saving: false, outcome, ...(outcome.kind === 'saved' && { edits: {} }) })
  }

  #defaultOf(key: SettingKey): DraftValue {
    return toDraft(key, this.getState().snapshot.base?.[key])
  }

  #update(patch: Partial<EditorState>): void {
    this.#state = { ...this.#state, ...patch }
    for (const listener of this.#listeners) listener()
  }
}

const isSame = (key: SettingKey, a: DraftValue, b: DraftValue): boolean =>
  JSON.stringify(fromDraft(key, a)) === JSON.stringify(fromDraft(key, b))
