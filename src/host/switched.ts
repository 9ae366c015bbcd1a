import type { Settings } from '../settings/fields.ts'
import { type Dispose, type HostContext, warn } from './context.ts'
import type { LiveSettings } from './live-settings.ts'

type Switch = { [Key in keyof Settings]: Settings[Key] extends boolean ? Key : never }[keyof Settings]

/** Keeps a feature registered exactly while its switch is on, so that it costs nothing while off. */
export function whileOn(ctx: HostContext, settings: LiveSettings, key: Switch, start: () => Dispose): void {
  let stop: Dispose | undefined
  settings.follow(() => {
    if (settings.current()[key] === (stop !== undefined)) return
    try {
      stop?.()
      stop = stop ? undefined : start()
    } catch (error) {
      warn(ctx, `${key} could not be switched: ${String(error)}`)
    }
  })
}
