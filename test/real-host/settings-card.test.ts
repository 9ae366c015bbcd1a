import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { parse } from 'yaml'
import { installPacked } from '../support/fixtures.ts'
import { openApp, openTab } from '../support/open-app.ts'
import { SCENARIOS, shows } from '../support/page-scenarios.ts'
import { startDsh } from '../support/real-host.ts'
import { ScriptedProviders } from '../support/scripted-providers.ts'
import { serveSite } from '../support/site.ts'

const ADDRESSES = {
  save: '**/settings.mutate',
  reply: '**/settings.mutate',
  catalog: '**/llm.models',
  savings: '**/dsh-squeeze/savings',
  settings: '**/settings.describe',
}

describe('the settings card', () => {
  let dsh
  let hangsUp
  let address
  const settingsPath = () => join(dsh.host.dshHome, 'settings.yaml')
  const allStored = async () => parse(await readFile(settingsPath(), 'utf8'))
  const store = async (section) =>
    writeFile(settingsPath(), JSON.stringify({ ...(await allStored()), 'dsh-squeeze': section }))

  async function newTab() {
    const app = await openTab(address)
    onTestFinished(() => app.page.close())
    return { app, form: (await app.openCard()).locator('form') }
  }

  function hostOf(app) {
    const { page } = app
    const host = {
      providers: new ScriptedProviders(),
      stored: async () => (await allStored())['dsh-squeeze'] ?? {},
      changeElsewhere: async (patch) => store({ ...(await host.stored()), ...patch }),
      cutOff(what, isCut) {
        if (!isCut) return page.unroute(ADDRESSES[what])
        return page.route(ADDRESSES[what], async (route) => {
          if (what === 'reply') await route.fetch()
          await route.abort()
        })
      },
      openTab: async () => (await newTab()).form,
      closePage: () => app.closeSettings(),
      async restart(patch) {
        await dsh.host.stop()
        await host.changeElsewhere(patch)
        const reconnected = page.waitForRequest(ADDRESSES.settings)
        await Promise.all([dsh.host.startWeb('--no-open', '--port', new URL(address).port), reconnected])
      },
      async unheard(action) {
        await host.cutOff('settings', true)
        const missed = page.waitForEvent('requestfailed', (request) => request.url().endsWith('settings.describe'))
        await Promise.all([action(), missed])
        await host.cutOff('settings', false)
      },
    }
    dsh.helper = (request) => host.providers.reply(request)
    return host
  }

  beforeAll(async () => {
    dsh = await startDsh()
    hangsUp = await serveSite({})
    hangsUp.server.on('connection', (socket) => socket.destroy())
    await installPacked(dsh.host, 'web')
    const offering = (model) => ({ baseURL: hangsUp.origin, models: [model] })
    await dsh.configure({}, [], {
      down: offering({ id: 'thinker', name: 'Thinker' }),
      cramped: offering({ id: 'reader', name: 'Reader', contextWindow: 4096 }),
    })
    const { page } = await openApp(dsh, true)
    address = page.url()
    await page.locator('textarea:enabled').waitFor()
    await page.close()
  })
  afterAll(() => Promise.all([dsh.close(), hangsUp.close()]))

  test.each(Object.keys(SCENARIOS))('%s', async (name) => {
    await store({})
    const { app, form } = await newTab()
    await form.waitFor()
    await expect.poll(() => form.getByTitle('Reset to default').count()).toBe(0)
    await SCENARIOS[name](form, hostOf(app), () => app.closeSettings().then(() => app.openCard()))
  })

  test('opens after a start with a bad value, in Chinese too', async () => {
    await dsh.host.stop()
    await store({ maxUrls: 0, ocrPages: 7 })
    address = await dsh.host.startWeb('--no-open')
    const app = await openTab(address, 'zh')
    onTestFinished(() => app.page.close())
    const form = (await app.openCard()).locator('form')
    await shows(form, '部分已保存的值无效')
    expect(await form.locator('[aria-invalid="true"]').inputValue()).toBe('0')
    expect((await allStored())['dsh-squeeze']).toEqual({ maxUrls: 0, ocrPages: 7 })
  })

  test('opens after a start with a section that is no object, and follows the file from then on', async () => {
    await dsh.host.stop()
    await store(['local'])
    address = await dsh.host.startWeb('--no-open')
    const { app, form } = await newTab()
    const notice = form.getByText('The stored settings cannot be read')
    const isNoticeShown = async () => {
      await app.page.evaluate(() => window.dispatchEvent(new Event('focus')))
      return notice.isVisible()
    }
    await notice.waitFor()
    expect(await form.getByLabel('Fallback').isDisabled()).toBe(true)
    expect((await allStored())['dsh-squeeze']).toEqual(['local'])
    await store({ ocrPages: 7 })
    await expect.poll(() => form.getByLabel('Scanned pages per call').inputValue()).toBe('7')
    await expect.poll(isNoticeShown).toBe(false)
    await store('off')
    await expect.poll(isNoticeShown).toBe(true)
  })
})
