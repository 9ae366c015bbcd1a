import { routeKey } from '../settings/clashes.ts'
import type { ModelSetting } from '../settings/fields.ts'
import type { Helper } from './models.ts'

export interface Knowledge {
  /** In tokens, by the server's refusal or by where its count stops. */
  window?: number
  /** The largest request that is known to have arrived whole, by our estimate and by the server's count. */
  whole?: { estimated: number; counted: number }
}

/** No model is this small, so a smaller figure is about something else. */
export const MIN_CREDIBLE_WINDOW = 512

/** What each model's server has shown of its real window. Kept until the settings change or DSH restarts. */
export class KnownWindows {
  readonly #known = new Map<string, Knowledge>()

  of(setting: ModelSetting): Knowledge {
    const knowledge = this.#known.get(routeKey(setting)) ?? {}
    this.#known.set(routeKey(setting), knowledge)
    return knowledge
  }

  learn(setting: ModelSetting, window: number): void {
    if (window >= MIN_CREDIBLE_WINDOW) this.of(setting).window = window
  }

  informed(helper: Helper): Helper {
    return { ...helper, learntWindow: this.of(helper.setting).window }
  }

  forget(): void {
    this.#known.clear()
  }
}
