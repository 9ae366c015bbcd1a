import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { text as readText } from 'node:stream/consumers'
import { build } from 'esbuild'
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from 'vitest'
import { launchBrowser } from '../../scripts/dsh/browser.ts'
import { startPlugin, startSite } from '../support/fixtures.ts'
import { addModel, SCENARIOS, save, shows } from '../support/page-scenarios.ts'
import { respond } from '../support/site.ts'

const BUNDLE_PAGE = 'plugins.bundle.config dsh-squeeze'
const ROW_PAGE = 'plugins.row.config dsh-squeeze#dsh-squeeze'

let browser
let standIn
beforeAll(async () => {
  browser = await launchBrowser()
  const entryPoints = [join(import.meta.dirname, '../support/web-app-0-2.tsx')]
  standIn = (await build({ entryPoints, bundle: true, write: false, jsx: 'automatic' })).outputFiles[0].text
})
afterAll(() => browser.close())

/** The built client.js in a stand-in for DSH 0.2's web app, with the built host half behind its routes. */
async function openPage({ hostHalf = true } = {}) {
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
  if (hostHalf)
    await startPlugin({
      reply,
      windows: { one: { window: 1_000_000 } },
      services: { connection: { fetch: { register } } },
    })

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
  return { page, form: page.locator('form'), host, show }
}

test.each(Object.keys(SCENARIOS))('%s', async (name) => {
  const { form, host, show } = await openPage()
  await SCENARIOS[name](form, host, () => show(BUNDLE_PAGE))
})

test('works fully without a route to the host half', async () => {
  const { form, host } = await openPage({ hostHalf: false })
  await addModel(form, 'one', 'reader')
  await save(form)
  expect((await host.stored()).models).toHaveLength(1)
  expect(await form.getByText(/^(?:Test|Savings)$/).count()).toBe(0)
})

test('says when the host is read-only, and keeps the draft', async () => {
  const { page, form } = await openPage()
  await form.getByLabel('Fallback').check()
  await page.evaluate(() => window.dsh.publish({ writable: false }))
  await shows(form, 'read-only')
  expect([await form.getByLabel('Fallback').isChecked(), await form.getByLabel('Fallback').isDisabled()]).toEqual([
    true,
    true,
  ])
  expect(await form.getByRole('button', { name: 'Save' }).isDisabled()).toBe(true)
})

test('can be used from the keyboard alone', async () => {
  const { page, form, host } = await openPage()
  await form.locator('[data-add]').waitFor()
  for (const key of ['Tab', 'Enter']) await page.keyboard.press(key)
  await form.locator('select:focus optgroup').first().waitFor({ state: 'attached' })
  for (const key of ['ArrowDown', 'Tab', 'Enter']) await page.keyboard.press(key)
  await expect.poll(host.stored).toEqual({ models: [{ nickname: 'reader', provider: 'one', model: 'reader' }] })
})

test('speaks Chinese, gives a summary, and takes its style away when unloaded', async () => {
  const { page, form, show } = await openPage()
  await page.evaluate(() => window.dsh.publish({ language: 'zh' }))
  await show(BUNDLE_PAGE)
  await shows(form, '添加模型')
  await show(ROW_PAGE, { view: 'summary' })
  await expect.poll(() => page.locator('main').innerHTML()).toMatch(/^由助手模型[^<]*$/)
  expect(await page.locator('style').count()).toBe(1)
  await page.evaluate(() => window.dsh.unload())
  expect(await page.locator('style').count()).toBe(0)
})

test('draws a call in each of its phases', async () => {
  const { page, show } = await openPage()
  const argsRaw = JSON.stringify({ urls: ['https://a.test/', 'https://b.test/'], prompt: 'Why?' })
  const status =
    'squeeze: PARTIAL READ (some) | model quick (A | B) | 4.2s | source 48,310 chars | thinking low\nUNVERIFIED: 7'
  const ended = (text, isError) => ({
    kind: 'tool-result',
    call: { argsRaw },
    content: [{ type: 'text', text }],
    isError,
  })
  for (const [phase, block, text] of [
    ['preparing', {}, /^squeezeReading…$/],
    ['start', { argsRaw }, /a\.test\/, https:\/\/b\.test\/Reading…Why\?$/],
    [
      'result',
      ended(`<b>So</b>\n\n${status}`),
      /Why\?<b>So<\/b>PARTIAL READ \(some\)UNVERIFIED: 7quick \(A \| B\) · 4\.2s · 48,310 characters read/,
    ],
    ['result', { ...ended('Error: squeeze TOO BIG: far.', true), call: null }, /FailedTOO BIG: far\.$/],
  ]) {
    await show('tool.call.toolview squeeze', { phase, block })
    await expect.poll(() => page.locator('main').textContent()).toMatch(text)
  }
})
