import { routeKey } from '../settings/clashes.ts'
import type { ModelSetting, Settings } from '../settings/fields.ts'
import type { KnownWindows } from './known-windows.ts'
import type { Helper, ModelFacts, Models } from './models.ts'

/** Who may be asked, and what the host last said about each: a tool's description cannot wait for an answer. */
export class ModelList {
  readonly #models: Models
  readonly #windows: KnownWindows
  readonly #defaultModel: () => ModelSetting | undefined
  readonly #facts = new Map<string, ModelFacts>()

  constructor(models: Models, windows: KnownWindows, defaultModel: () => ModelSetting | undefined) {
    this.#models = models
    this.#windows = windows
    this.#defaultModel = defaultModel
  }

  /** Empty only where the user has chosen none and DSH has no default. */
  list(settings: Settings): readonly ModelSetting[] {
    const fallback = settings.models.length === 0 ? this.#defaultModel() : undefined
    return fallback ? [fallback] : settings.models
  }

  known(setting: ModelSetting): Helper | undefined {
    const facts = this.#facts.get(routeKey(setting))
    return facts && this.#windows.informed({ setting, facts })
  }

  /** Old facts stay until new ones come, so that the description does not flicker. */
  async refresh(settings: Settings, signal: AbortSignal): Promise<void> {
    const lookUp = async (setting: ModelSetting): Promise<unknown> =>
      this.#facts.set(routeKey(setting), await this.#models.factsOf(setting, signal))
    // A model that the host cannot describe is listed without a limit, and a call to it says why.
    await Promise.allSettled(this.list(settings).map(lookUp))
  }
}
