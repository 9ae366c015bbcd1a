import type { ModelSetting } from './fields.ts'

export interface Clash {
  /** The later of the two entries. */
  index: number
  on: 'nickname' | 'model'
}

export const routeKey = ({ provider, model }: Pick<ModelSetting, 'provider' | 'model'>): string =>
  JSON.stringify([provider, model])

/** The one rule that spans entries, which a schema cannot express. */
export function findClashes(models: readonly Pick<ModelSetting, 'nickname' | 'provider' | 'model'>[]): Clash[] {
  return models.flatMap((model, index) => {
    const earlier = models.slice(0, index)
    const clashes: Clash[] = []
    if (earlier.some(({ nickname }) => nickname === model.nickname)) clashes.push({ index, on: 'nickname' })
    if (earlier.some((other) => routeKey(other) === routeKey(model))) clashes.push({ index, on: 'model' })
    return clashes
  })
}
