import { drawCommandReply, echoCommand } from './src/host/browser/command-echo.ts'
import { addConfigurePage } from './src/host/browser/configure-page.ts'
import { type BrowserContext, guarded } from './src/host/browser/context.ts'
import { addSettingsCard } from './src/host/browser/settings-card.ts'
import { addToolCards } from './src/host/browser/tool-cards.ts'
import type { HostLink } from './src/page/page-host.ts'
import { addStyles } from './src/page/styles.ts'
import { en, zh } from './src/page/words/dictionaries.ts'
import { PLUGIN_ID } from './src/settings/fields.ts'

/** Only what both DSH 0.1 and 0.2 have: a missing service here would stop the web app from booting. */
export const inject = ['slots', 'locale']

export function apply(ctx: BrowserContext): void {
  guarded('its part of the web app', () => {
    ctx.effect(() => ctx.locale.register(PLUGIN_ID, { en, zh }))
    ctx.effect(addStyles)
    const link: HostLink = {}
    addToolCards(ctx, link)
    addSettingsCard(ctx, link)
    addConfigurePage(ctx, link)
    echoCommand(ctx)
    drawCommandReply(ctx)
  })
}
