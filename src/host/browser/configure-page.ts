import type { HostLink, PageHost } from '../../page/page-host.ts'
import { configurePage } from '../../page/settings/entry-points.tsx'
import { PLUGIN_ID } from '../../settings/fields.ts'
import { type BrowserContext, commonPageHost, fillSlot, guarded, refreshForms, unwrap } from './context.ts'
import { openEditor } from './unsaved-edits.ts'

/** DSH 0.2: the bundle's page and its row's Configure page. On 0.1 there is no `configForms`, and this waits for ever. */
export function addConfigurePage(root: BrowserContext, link: HostLink): void {
  root.inject(['configForms', 'connection', 'remote', 'remote.session'], (ctx) =>
    guarded('the settings page', () => {
      const host = pageHost(ctx)
      link.host = host
      const page = configurePage(openEditor(ctx, host))
      fillSlot(ctx, 'plugins.bundle.config', PLUGIN_ID, page)
      fillSlot(ctx, 'plugins.row.config', `${PLUGIN_ID}#${PLUGIN_ID}`, page)
    }),
  )
}

function pageHost(ctx: BrowserContext): PageHost {
  const form = ctx.configForms.get(PLUGIN_ID)
  return {
    ...commonPageHost(ctx, '/api', `${PLUGIN_ID}/`),
    form,
    refresh: () => refreshForms(ctx.configForms),
    loadCatalog: async () => unwrap(await ctx.remote.session.modelCatalog()),
    async save(changes, revision) {
      if (await form.mutate(changes, revision)) return { kind: 'saved' }
      // The form gives no reason, but it has read the settings again by now.
      return form.getSnapshot().revision === revision ? { kind: 'refused', reason: '' } : { kind: 'conflict' }
    },
  }
}
