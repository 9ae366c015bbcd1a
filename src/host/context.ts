/** The parts of DSH that the plugin uses, as structural types: nothing is imported from the host at run time. */
import type { ToolDefinition } from '../tools/tool.ts'

export type Dispose = () => void

export interface HostContext {
  tools: { register<Value>(definition: ToolDefinition<Value>): Dispose }
  llm: unknown
  fiber: unknown
  logger: { warn(message: string): void }
  /** Undefined when the host has no such service. */
  get<Service>(name: string): Service | undefined
  /** Runs `use` whenever all the services are there, and undoes its effects when one goes. */
  inject(names: string[], use: (child: HostContext) => void): unknown
  effect(start: () => () => unknown): unknown
  on(event: string, listener: (...args: never[]) => unknown, options?: { prepend: boolean }): Dispose
}

export const warn = (ctx: HostContext, message: string): void => ctx.logger.warn(`dsh-squeeze: ${message}`)

/** Sets up a feature that needs one optional service. If the service is not as we know it, only the feature is lost. */
export function withService<Service>(
  ctx: HostContext,
  name: string,
  feature: string,
  start: (service: Service, child: HostContext) => void,
): void {
  ctx.inject([name], (child) => {
    try {
      start((child as unknown as Record<string, Service>)[name] as Service, child)
    } catch (error) {
      warn(ctx, `${feature} is off, because DSH's ${name} service refused it: ${String(error)}`)
    }
  })
}
