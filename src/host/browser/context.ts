import type { ComponentType } from 'react'
import type { Catalog, Change, Form, PageHost } from '../../page/page-host.ts'
import { PLUGIN_ID } from '../../settings/fields.ts'

export type Reply<Value> = { ok: true; value: Value } | { ok: false; error?: { code?: string; message?: string } }

/** The tab's copy of all the settings, from which each form is drawn. A failed `load` resolves, and leaves `error`. */
interface SettingsMirror {
  load?(): Promise<void>
  getSnapshot(): { error?: string | null }
}

interface FormService {
  describe?(): SettingsMirror
}

/** A service may be read only inside an `inject` that names it. */
export interface BrowserContext {
  slots: {
    inject(name: string, register: () => unknown): unknown
    register(options: { name: string; key: string; locale: string }, component: ComponentType<never>): unknown
  }
  locale: { register(namespace: string, dictionaries: object): () => void }
  connection: {
    rpc: {
      call(
        channel: string,
        endpoint: string,
        payload: unknown,
        signal?: AbortSignal,
      ): Promise<Reply<{ result?: unknown; error?: string }>>
    }
    /** DSH 0.1. */
    api: {
      settings: { mutate(request: object): Promise<{ result: Reply<unknown> }> }
      llm: { models(request: object): Promise<{ result: Reply<Catalog> }> }
    }
  }
  remote: {
    $on(event: string, listener: () => void): () => void
    /** DSH 0.2. */
    session: { modelCatalog(): Promise<Reply<Catalog>> }
  }
  /** DSH 0.1. */
  settingsScope: FormService & { bind(options: { namespace: string }): Form }
  /** DSH 0.2. */
  configForms: FormService & {
    get(rowId: string): Form & { mutate(changes: Change[], revision?: number): Promise<boolean> }
  }
  inject(names: string[], use: (child: BrowserContext) => void): unknown
  effect(start: () => () => void): unknown
  on(event: string, listener: () => void): () => void
}

export function unwrap<Value>(reply: Reply<Value>): Value {
  if (reply.ok) return reply.value
  throw new Error(reply.error?.message ?? reply.error?.code)
}

/** A slot that this version of DSH does not declare simply never fires. */
export function fillSlot(ctx: BrowserContext, name: string, key: string, component: ComponentType<never>): void {
  ctx.slots.inject(name, () => ctx.slots.register({ name, key, locale: PLUGIN_ID }, component))
}

/** A plugin that throws while it starts stops the whole web app from booting. */
export function guarded(feature: string, start: () => void): void {
  try {
    start()
  } catch (error) {
    console.warn(`dsh-squeeze: ${feature} is off: ${String(error)}`)
  }
}

/** Reads the settings again. DSH does not promise `load`. Without it, a save is guarded by its revision alone. */
export async function refreshForms(service: FormService): Promise<void> {
  const mirror = service.describe?.()
  if (!mirror?.load) return
  await mirror.load()
  const { error } = mirror.getSnapshot()
  if (error) throw new Error(error)
}

/** The part of `PageHost` in which DSH 0.1 and 0.2 differ only by an address. */
export function commonPageHost(
  ctx: BrowserContext,
  channel: string,
  endpointPrefix: string,
): Pick<PageHost, 'call' | 'onCatalogChanged'> {
  async function call(name: string, payload: unknown, signal?: AbortSignal): Promise<never> {
    const { result, error } = unwrap(await ctx.connection.rpc.call(channel, endpointPrefix + name, payload, signal))
    if (error !== undefined) throw new Error(error)
    return result as never
  }
  return {
    call,
    onCatalogChanged(listener) {
      const stops = [ctx.remote.$on('llm/adapters-updated', listener), ctx.on('connection/reset', listener)]
      return () => {
        for (const stop of stops) stop()
      }
    },
  }
}
