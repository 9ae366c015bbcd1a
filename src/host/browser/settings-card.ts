import type { HostLink, PageHost } from '../../page/page-host.ts'
import { settingsCard } from '../../page/settings/entry-points.tsx'
import { PLUGIN_ID } from '../../settings/fields.ts'
import { type BrowserContext, commonPageHost, fillSlot, guarded, refreshForms, unwrap } from './context.ts'
import { openEditor } from './unsaved-edits.ts'

/** DSH 0.1: a card under Settings → Plugins. On 0.2 there is no `settingsScope`, and this waits for ever. */
export function addSettingsCard(root: BrowserContext, link: HostLink): void {
  root.inject(['settingsScope', 'connection', 'remote'], (ctx) =>
    guarded('the settings card', () => {
      const host = pageHost(ctx)
      link.host = host
      fillSlot(ctx, 'settings.plugin.item', PLUGIN_ID, settingsCard(openEditor(ctx, host)))
    }),
  )
}

function pageHost(ctx: BrowserContext): PageHost {
  const { api } = ctx.connection
  return {
    ...commonPageHost(ctx, `/${PLUGIN_ID}`, ''),
    form: ctx.settingsScope.bind({ namespace: PLUGIN_ID }),
    refresh: () => refreshForms(ctx.settingsScope),
    loadCatalog: async () => unwrap((await api.llm.models({})).result),
    // The scope's own `set` writes one key at a time, and hides a refusal.
    async save(ops, expectedRevision) {
      const { result } = await api.settings.mutate({ ns: PLUGIN_ID, ops, expectedRevision })
      if (result.ok) return { kind: 'saved' }
      return result.error?.code === 'settings-conflict'
        ? { kind: 'conflict' }
        : { kind: 'refused', reason: result.error?.message ?? '' }
    },
  }
}
