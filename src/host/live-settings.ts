import { type CheckedSettings, checkSettings, isRecord, type StoredValues } from '../settings/faults.ts'
import { FIELDS, mapFields, PLUGIN_ID, type SettingKey, type Settings } from '../settings/fields.ts'
import { plainConfig } from './config.ts'
import { type Dispose, type HostContext, withService } from './context.ts'

export type RowConfig = Partial<Record<SettingKey, { get(): unknown }>>

interface Scope {
  get(): StoredValues
  watch(listener: () => void): Dispose
  update(patch: StoredValues): Promise<unknown>
}

/** DSH 0.1: the plugin registers a namespace, whose stored values lie over the row's config. */
interface NamespaceSettings {
  register(namespace: string, schema: unknown, options: { base: StoredValues }): Scope
  /** The parsed file. It is no promised part of the service, but nothing else shows a section that is no object. */
  document?: StoredValues
}

/** DSH 0.2: the row's config is the store. */
interface RowSettings {
  configure?(options: { auto: boolean }, fiber: unknown): Dispose
  update(rowId: string, patch: StoredValues): Promise<unknown>
}

/** The settings as they stand now, on either line of DSH. */
export class LiveSettings {
  readonly #config: RowConfig | undefined
  readonly #listeners: (() => void)[] = []
  /** Kept when the service goes, or the user's models would go with it. */
  #scope: Scope | undefined
  #namespaces: NamespaceSettings | undefined
  #write: ((patch: StoredValues) => Promise<unknown>) | undefined

  constructor(ctx: HostContext, config?: RowConfig) {
    this.#config = config
    ctx.on('loader/volatile-update', () => this.#announce())
    withService<NamespaceSettings | RowSettings>(ctx, 'settings', 'changing settings', (service, child) => {
      if ('register' in service && typeof service.register === 'function') this.#adoptNamespace(service, child)
      else this.#adoptRow(service as RowSettings, child, ctx.fiber)
      child.effect(() => () => {
        this.#write = undefined
      })
    })
  }

  /** A snapshot. A call takes one and keeps to it. */
  current(): CheckedSettings {
    return checkSettings(this.#scope?.get() ?? this.#rowValues(), this.#isReadable())
  }

  /** Calls `listener` now, and after every change. */
  follow(listener: () => void): void {
    this.#listeners.push(listener)
    listener()
  }

  async update(patch: Partial<Settings>): Promise<void> {
    if (!this.#write) throw new Error('this profile has no settings service')
    if (!this.#isReadable()) throw new Error('the stored settings cannot be read')
    await this.#write(patch)
  }

  #adoptNamespace(service: NamespaceSettings, child: HostContext): void {
    this.#namespaces = service
    const scope = register(service, this.#rowValues())
    child.effect(() => scope.watch(() => this.#announce()))
    this.#scope = scope
    this.#write = (patch) => scope.update(patch)
    this.#announce()
  }

  #adoptRow(service: RowSettings, child: HostContext, fiber: unknown): void {
    this.#write = (patch) => service.update(PLUGIN_ID, patch)
    // Our own page takes the place of a generated one.
    child.effect(() => service.configure?.({ auto: false }, fiber) ?? (() => {}))
  }

  #rowValues(): StoredValues {
    const row = this.#config ?? {}
    const unknownKeys = Object.fromEntries(Object.entries(row).filter(([key]) => !(key in FIELDS)))
    return structuredClone({ ...unknownKeys, ...mapFields((field, key) => row[key]?.get() ?? field.default) })
  }

  #isReadable(): boolean {
    // `Config` leaves a row without fields only if it is no object.
    if (this.#config && !this.#config.models) return false
    if (!this.#namespaces) return true
    if (hasBadSection(this.#namespaces)) return false
    // Where the service refused us, it may hold models that we cannot see. The row's own are still the user's choice.
    return this.#scope !== undefined || checkSettings(this.#rowValues()).models.length > 0
  }

  #announce(): void {
    for (const listener of this.#listeners) listener()
  }
}

const hasBadSection = ({ document }: NamespaceSettings): boolean =>
  document?.[PLUGIN_ID] !== undefined && !isRecord(document[PLUGIN_ID])

/**
 * DSH 0.1 refuses a namespace whose section is no object, and would then show no page and miss the mending of the file.
 * So such a section is set aside, in memory alone, for the moment of registering.
 */
function register(service: NamespaceSettings, base: StoredValues): Scope {
  const { document } = service
  if (hasBadSection(service)) service.document = { ...document, [PLUGIN_ID]: undefined }
  try {
    return service.register(PLUGIN_ID, plainConfig(base), { base })
  } finally {
    if (service.document !== document) service.document = document
  }
}
