import type { SettingKey } from '../settings/fields.ts'
import type { PageApi } from '../tools/page-api.ts'

export type Values = Partial<Record<SettingKey, unknown>>

export interface Snapshot {
  status: 'loading' | 'ready' | 'unavailable'
  value?: Values
  /** What a setting returns to when it is reset. */
  base?: Values
  /** The settings that the user has changed. */
  user?: Values
  revision?: number
  writable: boolean
}

export interface Form {
  getSnapshot(): Snapshot
  subscribe(listener: () => void): () => void
}

export type Change = { op: 'set'; path: [SettingKey]; value: unknown } | { op: 'unset'; path: [SettingKey] }

export type SaveOutcome = { kind: 'saved' | 'conflict' } | { kind: 'refused'; reason: string }

export interface CatalogModel {
  id: string
  name: string
  reasoning?: { efforts: { id: string; name: string }[] }
}

export interface Catalog {
  groups: { id: string; name: string; models: CatalogModel[] }[]
  /** Providers whose models could not be listed. */
  failures?: { id?: string; name?: string }[]
}

/** All that the page needs of DSH, the same on 0.1 and 0.2. */
export interface PageHost {
  form: Form
  /** Has the form read the stored settings again. Rejects if it cannot. */
  refresh(): Promise<void>
  /** Applies all of the changes or none. */
  save(changes: Change[], revision: number | undefined): Promise<SaveOutcome>
  loadCatalog(): Promise<Catalog>
  onCatalogChanged(listener: () => void): () => void
  /** Rejects where the host half cannot be reached. `signal` cancels the operation there too. */
  call<Name extends keyof PageApi>(
    name: Name,
    payload: PageApi[Name]['payload'],
    signal?: AbortSignal,
  ): Promise<PageApi[Name]['result']>
}

/** How a card reaches the plugin's server side. `host` is set once DSH's connection is ready, which may be never. */
export interface HostLink {
  host?: Pick<PageHost, 'call'>
}
