import { basename } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { CARD_SCENARIOS, CARD_SETTINGS, cardFiles } from '../support/card-scenarios.ts'
import { installPacked, never } from '../support/fixtures.ts'
import { openApp, openTab } from '../support/open-app.ts'
import { shows } from '../support/page-scenarios.ts'
import { squeeze, startDsh } from '../support/real-host.ts'

let dsh
let address
beforeAll(async () => {
  dsh = await startDsh({ files: await cardFiles() })
  await installPacked(dsh.host, 'web')
  await dsh.configure(CARD_SETTINGS)
  const { page } = await openApp(dsh, true)
  address = page.url()
})
afterAll(() => dsh.close())

async function openChat(language = 'en', colorScheme = 'light') {
  const app = await openTab(address, language, { colorScheme })
  const { page } = app
  onTestFinished(() => page.close())
  await app.newChat()
  const opened = []
  // The host would start a program of the desktop.
  await page.route('**/host.openPath', (route) => {
    const { rpcId, payload } = route.request().postDataJSON()
    opened.push([basename(payload.path)])
    return route.fulfill({ json: { type: 'server-response', rpcId, result: { ok: true, value: { opened: true } } } })
  })
  const cards = page.locator('.squeeze-call')
  return {
    app,
    page,
    opened: () => opened,
    stop: () => app.stop(),
    async call(name, args, helper = () => 'The answer.') {
      dsh.helper = async (request) => {
        const reply = await helper({ ...request, system: request.body.messages[0].content })
        return typeof reply === 'number' ? { status: reply, text: 'Refused' } : { text: reply }
      }
      const count = await cards.count()
      if (count > 0)
        await page
          .getByText('All done.')
          .nth(count - 1)
          .waitFor()
      dsh.steps = [name === 'squeeze' ? squeeze(args) : [name, args]]
      await app.send('Read it.')
      return cards.nth(count)
    },
  }
}

test.each(Object.keys(CARD_SCENARIOS))('%s', (name) => CARD_SCENARIOS[name](openChat))

test('tells waiting for a busy provider from being read, and keeps cards through a reload', async () => {
  const { app, page, call } = await openChat()
  await shows(await call('squeeze', { file: 'none.txt' }), 'There is no such file.')
  await shows(page, 'All done.')
  dsh.helper = never
  dsh.steps = [[squeeze({ file: 'a.txt' }), squeeze({ file: 'report.pdf' })]]
  await app.send('Both.')
  await page.getByText('quick is reading…').waitFor()
  await page.reload()
  for (const text of ['There is no such file.', 'quick is reading…', 'Waiting for the provider of quick…'])
    await shows(page, text)
  await app.stop()
  await expect.poll(() => page.locator('.squeeze-call[data-state="stopped"]').count()).toBe(2)
})

test('answers /squeeze in a new chat', async () => {
  const { app, page } = await openChat()
  await app.send('/squeeze trim on')
  await shows(page, 'Trimming is on')
  await shows(page.locator('.squeeze-command'), '/squeeze trim on')
})

test('answers /squeeze in Chinese in the Chinese app', async () => {
  const { app, page } = await openChat('zh')
  await app.send('/squeeze')
  await shows(page.locator('.squeeze-reply'), /个字符未进入对话.*- quick：最多约/s)
  expect(await page.getByText('kept out of the conversation').count()).toBe(0)
})
