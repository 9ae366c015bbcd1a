import { type Browser, chromium, type Locator, type Page } from 'playwright-core'
import { findBrowser } from './find-browser.ts'

const QUIET = ['gpu', 'quic', 'background-networking', 'component-update', 'sync'].map(
  (feature) => `--disable-${feature}`,
)

/** Chrome heeds only the last list of features, so this one repeats those of Playwright's that bear on our pages. */
const DISABLED_FEATURES = [
  // Even without a screen, each window would load the address bar's pop-ups, at over a second of CPU time.
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup'],
  // These would go to the network.
  ...['AimEnabled', 'MediaRouter', 'NetworkTimeServiceQuerying', 'OptimizationHints', 'PreconnectToSearch'],
  // These would change how a page loads or closes.
  ...['AvoidUnnecessaryBeforeUnloadCheckSync', 'DestroyProfileOnBrowserClose', 'HttpsUpgrades', 'PaintHolding'],
]

const DSH_WORDS = {
  en: {
    go: 'Continue',
    workspace: 'Choose workspace',
    open: 'Open',
    settings: 'Settings',
    plugins: 'Plugins',
    send: 'Send message',
    stop: 'Stop generating',
    newChat: 'New session',
  },
  zh: {
    go: '继续',
    workspace: '选择工作区',
    open: '打开',
    settings: '设置',
    plugins: '插件',
    send: '发送消息',
    stop: '停止生成',
    newChat: '新建会话',
  },
}

export function launchBrowser(): Promise<Browser> {
  const executablePath = findBrowser()
  if (!executablePath) throw new Error('No Chrome, Edge or Chromium found. `npm test` installs one.')
  return chromium.launch({
    executablePath,
    args: [...QUIET, '--no-first-run', `--disable-features=${DISABLED_FEATURES.join(',')}`],
  })
}

/** DSH 0.1's web app, driven as a user would. */
export class WebApp {
  readonly page: Page
  readonly #words: (typeof DSH_WORDS)['en']

  constructor(page: Page, language: keyof typeof DSH_WORDS = 'en') {
    this.page = page
    this.#words = DSH_WORDS[language]
  }

  /** Only a new DSH home asks for these. */
  async passFirstRun(): Promise<void> {
    await this.#button(this.#words.go).click()
    await this.chooseWorkspace()
  }

  async chooseWorkspace(): Promise<void> {
    await this.#button(this.#words.workspace).first().click()
    await this.page.getByRole('dialog').getByText('workspace', { exact: true }).click()
    await this.#button(this.#words.open).click()
  }

  async openCard(): Promise<Locator> {
    await this.#button(this.#words.settings).click()
    await this.#button(this.#words.plugins).click()
    const card = this.page.locator('.squeeze-card')
    await card.getByRole('button', { name: /^squeeze/ }).click()
    return card
  }

  async closeSettings(): Promise<void> {
    await this.page.keyboard.press('Escape')
  }

  async send(message: string): Promise<void> {
    await this.page.locator('textarea').fill(message)
    await this.#button(this.#words.send).click()
  }

  async stop(): Promise<void> {
    await this.#button(this.#words.stop).click()
  }

  async newChat(): Promise<void> {
    await this.#button(this.#words.newChat).first().click()
  }

  #button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true })
  }
}
