import { afterAll, beforeAll } from 'vitest'
import { launchBrowser, WebApp } from '../../scripts/dsh/browser.ts'

let browser
beforeAll(async () => {
  browser = await launchBrowser()
})
afterAll(() => browser.close())

/** Starts the real DSH's web app, and opens it in a new tab. */
export async function openApp({ host }, isFirstRun) {
  const app = await openTab(await host.startWeb('--no-open'))
  if (isFirstRun) await app.passFirstRun()
  return app
}

export async function openTab(address, language = 'en', options = {}) {
  const page = await browser.newPage({ locale: { en: 'en-US', zh: 'zh-CN' }[language], ...options })
  await page.goto(address)
  return new WebApp(page, language)
}
