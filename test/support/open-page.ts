import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { text as readText } from 'node:stream/consumers'
import { build } from 'esbuild'
import { afterAll, beforeAll, expect, inject, onTestFinished } from 'vitest'
import { launchBrowser } from '../../scripts/dsh/browser.ts'
import { startPlugin, startSite } from './fixtures.ts'
import { respond } from './site.ts'

export const BUNDLE_PAGE = 'plugins.bundle.config dsh-squeeze'
export const ROW_PAGE = 'plugins.row.config dsh-squeeze#dsh-squeeze'

let browser
let standIn
beforeAll(async () => {
  browser = await launchBrowser()
  const entryPoints = [join(import.meta.dirname, 'web-app-0-2.tsx')]
  standIn = (await build({ entryPoints, bundle: true, write: false, jsx: 'automatic' })).outputFiles[0].text
})
afterAll(() => browser.close())

/** The built client.js in a stand-in for DSH 0.2's web app, with the built host half behind its routes. */
export async function openPage({ hostHalf = true, ...options } = {}) {
  const script = (code) => respond(200, { 'content-type': 'text/javascript; charset=utf-8' }, code)
  const routes = {
    '/': '<!doctype html><main></main><script src="/app.js"></script><script src="/client.js"></script>',
    '/app.js': script(standIn),
    '/client.js': script(await readFile(join(inject('packed').folder, 'dist/client.js'))),
  }
  const register = ({ path, fetch }) => {
    routes[path] = async (request, response) => {
      const reply = await fetch(new Request('http://host/', { method: 'POST', body: await readText(request) }))
      response.end(await reply.text())
    }
  }
  const reply = ({ provider, text }) =>
    provider === 'one'
      ? { text: 'OK', usage: { inputTokens: Math.min(4096, text.length >> 2) } }
      : { failure: { code: 'AUTH', message: 'Wrong key' } }
  const plugin =
    hostHalf &&
    (await startPlugin({
      reply,
      windows: { one: { window: 1_000_000 } },
      ...options,
      services: { ...options.services, connection: { fetch: { register } } },
    }))

  const page = await browser.newPage()
  const errors = []
  page.on('pageerror', (error) => errors.push(error))
  onTestFinished(() => page.close().then(() => expect(errors).toEqual([])))
  await page.goto((await startSite(routes)).origin)
  await page.waitForFunction((slot) => window.dsh.isFilled(slot), ROW_PAGE)
  const show = (slot, props = { view: 'page' }) => page.evaluate((args) => window.dsh.show(...args), [slot, props])
  await show(ROW_PAGE)
  const host = {
    stored: () => page.evaluate(() => window.dsh.state.user),
    changeElsewhere: (patch) =>
      page.evaluate(
        (values) => dsh.publish({ user: { ...dsh.state.user, ...values }, revision: dsh.state.revision + 1 }),
        patch,
      ),
    cutOff: (what, isCut) => page.evaluate((cut) => Object.assign(window.dsh.state.cut, cut), { [what]: isCut }),
  }
  return { page, form: page.locator('form'), host, show, plugin }
}
