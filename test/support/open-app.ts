import { afterAll, beforeAll } from 'vitest'
import { launchBrowser, WebApp } from '../../scripts/dsh/browser.ts'

let browser
beforeAll(async () => {
  browser = await launchBrowser()
})
afterAll(() => browser.close())

/** The real DSH's web app, in a new tab. */
export async function openApp({ host }, isFirstRun) {
  const page = await browser.newPage({ locale: 'en-US' })
  await page.goto(await host.startWeb('--no-open'))
  const app = new WebApp(page)
  if (isFirstRun) await app.passFirstRun()
  return app
}
