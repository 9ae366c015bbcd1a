import type { Catalog, CatalogModel } from '../page-host.ts'

interface Route {
  provider: string
  model: string
}

export const findModel = (catalog: Catalog | undefined, { provider, model }: Route): CatalogModel | undefined =>
  catalog?.groups.find(({ id }) => id === provider)?.models.find(({ id }) => id === model)

export const providerName = (catalog: Catalog | undefined, provider: string): string =>
  catalog?.groups.find(({ id }) => id === provider)?.name ?? provider

/** With its provider, since two providers can have models of one name. */
export const modelName = (catalog: Catalog | undefined, route: Route): string =>
  `${providerName(catalog, route.provider)} / ${findModel(catalog, route)?.name ?? route.model}`
