import { findClashes } from '../settings/clashes.ts'
import { mapFields, PLUGIN_ID, type SettingKey, type Settings, withDefaults } from '../settings/fields.ts'
import { plainConfig } from './config.ts'
import { type Dispose, type HostContext, withService } from './context.ts'

export type RowConfig = Partial<Record<SettingKey, { get(): unknown }>>

type Values = Partial<Record<SettingKey, unknown>>

interface Scope {
  get(): Values
  watch(listener: () => void): Dispose
  update(patch: Values): Promise<unknown>
}

/** DSH 0.1: the plugin registers a namespace, whose stored values lie over the row's config. */
interface NamespaceSettings {
  register(namespace: string, schema: unknown, options: { base: Values; validate(values: Values): void }): Scope
}

/** DSH 0.2: the row's config is the store. */
interface RowSettings {
  configure?(options: { auto: boolean }, fiber: unknown): Dispose
  update(rowId: string, patch: Values): Promise<unknown>
}

/** The settings as they stand now, on either line of DSH. */
export class LiveSettings {
  readonly #config: RowConfig
  readonly #listeners: (() => void)[] = []
  #scope: Scope | undefined
  #write: ((patch: Values) => Promise<unknown>) | undefined

  constructor(ctx: HostContext, config: RowConfig = {}) {
    this.#config = config
    ctx.on('loader/volatile-update', () => this.#announce())
    withService<NamespaceSettings | RowSettings>(ctx, 'settings', 'changing settings', (service, child) => {
      if ('register' in service && typeof service.register === 'function') this.#adoptNamespace(service, child)
      else this.#adoptRow(service as RowSettings, child, ctx.fiber)
      child.effect(() => () => {
        this.#scope = undefined
        this.#write = undefined
      })
    })
  }

  /** A snapshot. A call takes one and keeps to it. */
  current(): Settings {
    return withDefaults(this.#scope?.get() ?? this.#rowValues())
  }

  /** Calls `listener` now, and after every change. */
  follow(listener: () => void): void {
    this.#listeners.push(listener)
    listener()
  }

  async update(patch: Partial<Settings>): Promise<void> {
    if (!this.#write) throw new Error('this profile has no settings service')
    await this.#write(patch)
  }

  #adoptNamespace(service: NamespaceSettings, child: HostContext): void {
    const scope = service.register(PLUGIN_ID, plainConfig(), { base: this.#rowValues(), validate: refuseClashes })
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

  #rowValues(): Values {
    return structuredClone(mapFields((field, key) => this.#config[key]?.get() ?? field.default))
  }

  #announce(): void {
    for (const listener of this.#listeners) listener()
  }
}

function refuseClashes(values: Values): void {
  const [clash] = findClashes(withDefaults(values).models)
  if (clash) throw new Error(`helper model ${clash.index + 1} has the same ${clash.on} as an earlier one`)
}
