import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { text as readText } from 'node:stream/consumers'
import { build } from 'esbuild'
import { afterAll, beforeAll, expect, inject, onTestFinished } from 'vitest'
import { launchBrowser } from '../../scripts/dsh/browser.ts'
import { startPlugin, startSite } from './fixtures.ts'
import { ScriptedProviders } from './scripted-providers.ts'
import { respond } from './site.ts'

export const BUNDLE_PAGE = 'plugins.bundle.config dsh-squeeze'
export const ROW_PAGE = 'plugins.row.config dsh-squeeze#dsh-squeeze'

/** Colours of our own for the tokens that both lines have, so that the page falls back for the others. */
const THEME = `:root {
  color-scheme: light dark;
  background: var(--dsw-alias-bg-layer-1);
  --dsw-alias-bg-layer-1: light-dark(#fff, #2b2b2b);
  --dsw-alias-label-primary: light-dark(#111, #fafafa);
  --dsw-alias-label-secondary: light-dark(#636363, #d0d0d0);
  --dsw-alias-label-tertiary: light-dark(#858585, #b0b0b0);
  --dsw-alias-state-error-primary: light-dark(#e22, #e55);
}`

let browser
let standIn
beforeAll(async () => {
  browser = await launchBrowser()
  const entryPoints = [join(import.meta.dirname, 'web-app-0-2.tsx')]
  standIn = (await build({ entryPoints, bundle: true, write: false, jsx: 'automatic' })).outputFiles[0].text
})
afterAll(() => browser.close())

/** The settings that all tabs share. A save reaches the host half. Each tab is told of a change, unless it is in `deaf`. */
async function shareSettings(context, plugin) {
  let stored = { user: {}, revision: 0 }
  const settings = {
    deaf: new Set(),
    read: () => stored,
    async write(user, revision = stored.revision + 1) {
      stored = { user, revision }
      const tabs = context.pages().filter((tab) => !settings.deaf.has(tab))
      await Promise.all(tabs.map((tab) => tab.evaluate(() => window.dsh.mirror.load())))
    },
  }
  await context.exposeFunction('describeSettings', settings.read)
  await context.exposeFunction('mutateSettings', async (ops, expectedRevision) => {
    if (expectedRevision !== stored.revision) return false
    const user = { ...stored.user }
    for (const { op, path, value } of ops) {
      if (op === 'set') user[path[0]] = value
      else delete user[path[0]]
    }
    if (plugin) await plugin.configure(user)
    await settings.write(user)
    return stored
  })
  return settings
}

/** The built client.js in a stand-in for DSH 0.2's web app, with the built host half behind its routes. */
export async function openPage({ hostHalf = true, ...options } = {}) {
  const script = (code) => respond(200, { 'content-type': 'text/javascript; charset=utf-8' }, code)
  const routes = {
    '/': '<!doctype html><link rel="stylesheet" href="/theme.css"><main></main><script src="/app.js"></script><script src="/client.js"></script>',
    '/theme.css': respond(200, { 'content-type': 'text/css' }, THEME),
    '/app.js': script(standIn),
    '/client.js': script(await readFile(join(inject('packed').folder, 'dist/client.js'))),
  }
  const register = ({ path, fetch }) => {
    routes[path] = async (request, response) => {
      const left = new AbortController()
      response.on('close', () => left.abort())
      const body = await readText(request)
      const reply = await fetch(new Request('http://host/', { method: 'POST', body, signal: left.signal }))
      response.end(await reply.text())
    }
  }
  const providers = new ScriptedProviders()
  const reply = async (request) => {
    const { code, status, text, usage, finish } = await providers.reply(request)
    if (code) return { failure: { code, status, message: text } }
    return { text, finish: finish && 'max-tokens', usage: { inputTokens: usage?.prompt_tokens } }
  }
  const plugin =
    hostHalf &&
    (await startPlugin({
      reply,
      windows: { one: { window: 1_000_000 }, cramped: { window: 4096 } },
      ...options,
      services: { ...options.services, connection: { fetch: { register } } },
    }))

  const { origin } = await startSite(routes)
  const context = await browser.newContext()
  const settings = await shareSettings(context, plugin)
  const errors = []
  context.on('weberror', (error) => errors.push(error.error()))
  onTestFinished(() => context.close().then(() => expect(errors).toEqual([])))
  const showIn = (tab, slot, props = { view: 'page' }) =>
    tab.evaluate((args) => window.dsh.show(...args), [slot, props])
  const newTab = async () => {
    const tab = await context.newPage()
    await tab.goto(origin)
    await tab.waitForFunction((slot) => window.dsh?.isFilled(slot), ROW_PAGE)
    await showIn(tab, ROW_PAGE)
    return tab
  }

  const page = await newTab()
  const show = (slot, props) => showIn(page, slot, props)
  const host = {
    providers,
    stored: async () => settings.read().user,
    changeElsewhere: (patch) => settings.write({ ...settings.read().user, ...patch }),
    restart: (patch) => settings.write({ ...settings.read().user, ...patch }, 0),
    async unheard(action) {
      settings.deaf.add(page)
      await action()
      settings.deaf.delete(page)
    },
    openTab: async () => (await newTab()).locator('form'),
    closePage: () => page.evaluate(() => window.dsh.hide()),
    cutOff(what, isCut) {
      if (what !== 'savings') return page.evaluate((cut) => Object.assign(window.dsh.state.cut, cut), { [what]: isCut })
      return isCut ? page.route('**/savings', (route) => route.abort()) : page.unroute('**/savings')
    },
  }
  return { page, form: page.locator('form'), host, show, plugin }
}
