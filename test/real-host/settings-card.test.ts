import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest'
import { parse } from 'yaml'
import { openApp } from '../support/open-app.ts'
import { SCENARIOS } from '../support/page-scenarios.ts'
import { startDsh } from '../support/real-host.ts'

describe('the settings card', () => {
  let dsh
  let app
  const settingsPath = () => join(dsh.host.dshHome, 'settings.yaml')
  const allStored = async () => parse(await readFile(settingsPath(), 'utf8'))
  const store = async (section) =>
    writeFile(settingsPath(), JSON.stringify({ ...(await allStored()), 'dsh-squeeze': section }))
  const host = {
    stored: async () => (await allStored())['dsh-squeeze'] ?? {},
    changeElsewhere: async (patch) => store({ ...(await host.stored()), ...patch }),
    cutOff(what, isCut) {
      const pattern = what === 'save' ? '**/settings.mutate' : '**/llm.models'
      return isCut ? app.page.route(pattern, (route) => route.abort()) : app.page.unroute(pattern)
    },
  }

  beforeAll(async () => {
    dsh = await startDsh({
      helper: ({ provider, text }) =>
        provider === 'one'
          ? { text: 'OK', usage: { prompt_tokens: Math.min(4096, text.length >> 2), completion_tokens: 1 } }
          : { status: 401, text: 'Wrong key' },
    })
    await dsh.host.install('web', inject('packed').tarball)
    await dsh.configure({})
    app = await openApp(dsh, true)
  })
  afterAll(() => dsh.close())

  test.each(Object.keys(SCENARIOS))('%s', async (name) => {
    await store({})
    await app.page.reload()
    const card = await app.openCard()
    const form = card.locator('form')
    await expect.poll(() => form.getByTitle('Reset to default').count()).toBe(0)
    const toggle = () => card.getByRole('button', { name: /^squeeze/ }).click()
    await SCENARIOS[name](form, host, () => toggle().then(toggle))
  })
})
