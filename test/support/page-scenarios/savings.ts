import { expect } from 'vitest'
import { addModel, press, shows } from './steps.ts'

/** Longer than the pause between two refreshes. */
const QUIET_MS = 2500

export function countSavingsRequests(page) {
  const requests = {
    total: 0,
    /** How many more are made in this time. */
    async after(ms) {
      const before = requests.total
      await page.waitForTimeout(ms)
      return requests.total - before
    },
  }
  page.on('request', (request) => request.url().endsWith('/savings') && requests.total++)
  return requests
}

/** A headless browser never hides a tab. */
const setVisibility = (page, value) =>
  page.evaluate((state) => {
    Object.defineProperty(document, 'visibilityState', { value: state, configurable: true })
    document.dispatchEvent(new Event('visibilitychange'))
  }, value)

export const SAVINGS = {
  async 'keeps the savings up to date while they can be seen, and only then'(form, host) {
    const page = form.page()
    const requests = countSavingsRequests(page)
    const fallsQuiet = () => expect.poll(() => requests.after(QUIET_MS)).toBe(0)
    await page.setViewportSize({ width: 1280, height: 500 })
    await press(form, 'Reset counts')
    await press(form, 'Yes, erase the counts')
    await expect.poll(() => form.getByText('tokens in').count()).toBe(0)
    const other = await host.openTab()
    await addModel(other, 'one', 'reader')
    await press(other, 'Test')
    await shows(form, /\d+ tokens in/)

    await host.cutOff('savings', true)
    await shows(form, 'may be out of date')
    await host.cutOff('savings', false)
    await form.getByText('may be out of date').waitFor({ state: 'detached' })

    await setVisibility(page, 'hidden')
    await fallsQuiet()
    await setVisibility(page, 'visible')
    await expect.poll(() => requests.after(QUIET_MS)).toBeGreaterThan(0)
    await form.getByRole('heading', { name: 'Helper models' }).evaluate((heading) => heading.scrollIntoView())
    await fallsQuiet()
    await form.getByRole('heading', { name: 'Savings' }).scrollIntoViewIfNeeded()
    await expect.poll(() => requests.after(QUIET_MS)).toBeGreaterThan(0)
    await host.closePage()
    await fallsQuiet()
  },
}
