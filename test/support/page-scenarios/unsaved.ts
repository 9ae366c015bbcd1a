import { expect } from 'vitest'
import { press, save, shows } from './steps.ts'

/** Whether the browser asked before reloading the tab. The user then stays. */
async function asksOnReload(page) {
  const asked = new Promise((resolve) => {
    page.once('dialog', (dialog) => dialog.dismiss().then(() => resolve(dialog.type() === 'beforeunload')))
    page.once('load', () => resolve(false))
  })
  await page.evaluate(() => void setTimeout(() => location.reload()))
  return asked
}

export const UNSAVED = {
  async 'asks before a tab with unsaved edits is unloaded, also once the page is left'(form, host, reopen) {
    await form.getByLabel('Fallback').check()
    await shows(form, 'Your edits apply once you save them')
    expect(await asksOnReload(form.page())).toBe(true)
    await host.closePage()
    expect(await asksOnReload(form.page())).toBe(true)
    await reopen()
    await save(form)
    expect(await asksOnReload(form.page())).toBe(false)
  },

  async 'says "Saved" of a save whose reply was lost, and "Not saved" only when it knows'(form, host) {
    const pages = form.getByLabel('Scanned pages per call')
    await host.cutOff('reply', true)
    await pages.fill('5')
    await save(form)
    expect(await host.stored()).toEqual({ ocrPages: 5 })

    await host.cutOff('reply', false)
    await host.cutOff('save', true)
    await pages.fill('6')
    await press(form, 'Save')
    await shows(form, 'Not saved')
    await host.changeElsewhere({ ocrPages: 6 })
    await shows(form, 'Saved. It applies')
  },
}
