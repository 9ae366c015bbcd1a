import { expect, test } from 'vitest'
import { BUNDLE_PAGE, openPage, ROW_PAGE } from '../support/open-page.ts'
import { countSavingsRequests } from '../support/page-scenarios/savings.ts'
import { addModel, press, SCENARIOS, save, shows } from '../support/page-scenarios.ts'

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

test('stops asking for the savings where the route is closed', async () => {
  const { page, form, show } = await openPage({ hostHalf: false })
  await page.setViewportSize({ width: 1280, height: 2000 })
  const requests = countSavingsRequests(page)
  await show(BUNDLE_PAGE)
  await shows(form, 'Helper models')
  await expect.poll(() => requests.after(3000)).toBe(0)
  expect(requests.total).toBeGreaterThan(1)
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

test('words each failure in Chinese, and folds what others said in English', async () => {
  const { page, form, host, show } = await openPage()
  await host.changeElsewhere({ models: [{ nickname: 'quick', provider: 'one', model: 'reader' }] })
  await page.evaluate(() => window.dsh.publish({ language: 'zh', cut: { catalog: true } }))
  await show(BUNDLE_PAGE)
  const englishIn = async (selector) =>
    (await form.locator(selector).allInnerTexts()).join(' ').match(/\b(?!one|token|squeeze)[a-z]{2,}/g)
  for (const [fault, sentence] of [
    [{ code: 'TRANSPORT', text: 'Connection error.' }, '无法连接 one'],
    [{ code: 'AUTH', status: 403, text: 'Not available in your region' }, '所在的地区'],
  ]) {
    host.providers.fault = fault
    await press(form, '测试')
    await shows(form, sentence)
    expect(await englishIn('.squeeze-check, [role="alert"]')).toBeNull()
  }
  await form.locator('.squeeze-check').getByText('原始消息').click()
  await shows(form, 'Not available in your region')
  await page.route('**/test', (route) => route.abort())
  await press(form, '测试')
  await shows(form, '连接中断')
  await host.cutOff('settings', true)
  await form.getByLabel('故障回退').check()
  await press(form, '保存')
  await shows(form, '未保存')
  expect(await englishIn('.squeeze-check, .squeeze-save-bar')).toBeNull()
})

test("shares one draft between the bundle's page and the row's, and keeps it while the row is off", async () => {
  const { page, form, host, show } = await openPage()
  await form.getByLabel('Fallback').check()
  await page.evaluate(() => window.dsh.publish({ isServed: false }))
  await shows(page, 'Check that the plugin is switched on')
  await page.evaluate(() => window.dsh.publish({ isServed: true }))
  await show(BUNDLE_PAGE)
  await save(form)
  expect(await host.stored()).toEqual({ fallback: true })
})

test("resets to what a lower layer of the profile sets, and follows DSH's model list", async () => {
  const { page, form, host } = await openPage()
  await host.changeElsewhere({ ocrPages: 7 })
  await page.evaluate(() => window.dsh.publish({ base: { ocrPages: 3 } }))
  await form.getByTitle('Reset to default: Scanned').click()
  await save(form)
  expect([await host.stored(), await form.getByLabel('Scanned pages per call').inputValue()]).toEqual([{}, '3'])
  await page.evaluate(() => window.dsh.addModel({ id: 'fresh', name: 'Fresh' }))
  await addModel(form, 'one', 'fresh')
  expect(await form.getByLabel('Nickname').inputValue()).toBe('fresh')
})

test('keeps unsaved edits while the bundle is switched off, and sees what was stored meanwhile', async () => {
  const { page, form, host, show } = await openPage()
  await addModel(form, 'one', 'reader')
  await form.getByLabel('Scanned pages per call').fill('5')
  await host.unheard(() => host.changeElsewhere({ ocrPages: 7, fallback: true }))
  await page.evaluate(() => window.dsh.restartPlugin().then(window.dsh.mirror.load))
  await show(BUNDLE_PAGE)
  await shows(form, 'Scanned pages per call, as stored: 7')
  await press(form, 'Keep mine')
  await save(form)
  expect(await host.stored()).toMatchObject({ ocrPages: 5, fallback: true, models: [{ model: 'reader' }] })
})

test('never holds up the desktop app, which cannot ask, and has the edits again at its next start', async () => {
  const { page, form, host, show } = await openPage()
  const dialogs = []
  page.on('dialog', (dialog) => dialogs.push(dialog.type()) && dialog.accept())
  await page.addInitScript(() => Object.assign(window, { dshDesktop: { protocolVersion: 1 } }))
  const restart = async () => {
    await page.evaluate(() => sessionStorage.clear())
    await page.reload()
    await page.waitForFunction((slot) => window.dsh.isFilled(slot), ROW_PAGE)
    await show(ROW_PAGE)
  }
  await restart()
  await form.getByLabel('Fallback').check()
  await restart()
  await shows(form, 'apply once you save')
  expect([await form.getByLabel('Fallback').isChecked(), await host.stored()]).toEqual([true, {}])
  await press(form, 'Discard')
  await restart()
  expect([await form.getByLabel('Fallback').isChecked(), dialogs]).toEqual([false, []])
})

test.each([
  ['保留我的', 5],
  ['改用已保存的', 7],
])('offers the choice %s in Chinese when a setting changed elsewhere', async (choice, ocrPages) => {
  const { page, form, host, show } = await openPage()
  await form.getByLabel('Scanned pages per call').fill('5')
  await form.getByLabel('Fallback').check()
  await page.evaluate(() => window.dsh.publish({ language: 'zh' }))
  await show(BUNDLE_PAGE)
  await host.changeElsewhere({ ocrPages: 7 })
  for (const text of ['这些设置在别处被修改了', /^已保存的“.+”：7$/]) await shows(form, text)
  await press(form, choice)
  await press(form, '保存')
  await expect.poll(host.stored).toEqual({ ocrPages, fallback: true })
})

test('says in both languages that the row cannot be read, and offers no save over it', async () => {
  const { page, form, show, plugin } = await openPage()
  await plugin.root.loader.update('dsh-squeeze', { config: ['local'] })
  await plugin.root.loader.await()
  await show(BUNDLE_PAGE)
  await shows(form, 'The stored settings cannot be read')
  expect(await form.getByLabel('Fallback').isDisabled()).toBe(true)
  await page.evaluate(() => window.dsh.publish({ language: 'zh', user: { fallback: 'no' } }))
  await show(BUNDLE_PAGE)
  await shows(form, '无法读取已保存的设置')
  await shows(form, '已保存的值 "no" 无效。')
})
