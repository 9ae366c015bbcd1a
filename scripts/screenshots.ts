import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Browser } from 'playwright-core'
import { squeezeArguments } from './demo/chat-agent.ts'
import { makeSamplePdf, SAMPLE_NAME, SAMPLE_QUESTION } from './demo/sample-pdf.ts'
import { standInAgent, standInHelper } from './demo/stand-in.ts'
import { launchBrowser, WebApp } from './dsh/browser.ts'
import { startModelServer } from './dsh/model-server.ts'
import { ScratchHost } from './dsh/scratch-host.ts'
import { pack, ROOT } from './pack.ts'

const taken: string[] = []
const server = await startModelServer((request) => {
  if (!request.fromAgent)
    return { ...standInHelper(request), usage: { prompt_tokens: request.text.length >> 2, completion_tokens: 80 } }
  const reply = standInAgent(request, () => squeezeArguments(SAMPLE_QUESTION, [SAMPLE_NAME]))
  return reply.calls ? reply : { text: 'It had a cracked propeller shaft, and the repair cost 48,750 crowns (page 8).' }
})

async function photograph(browser: Browser, language: 'en' | 'zh', colorScheme: 'light' | 'dark'): Promise<void> {
  const host = await ScratchHost.create()
  try {
    await host.install('web', (await pack(join(host.home, '.bundle'))).tarball)
    const provider = (displayName: string, ...models: object[]) => ({
      baseURL: `${server.origin}/stand-in/v1`,
      displayName,
      models,
    })
    await host.configure({
      providers: {
        local: provider('Local', { id: 'small', name: 'Stand-in, small', contextWindow: 32_768 }),
        cloud: provider('Cloud', { id: 'large', name: 'Stand-in, large', contextWindow: 200_000 }),
      },
      agent: { provider: 'cloud', model: 'large' },
      squeeze: { models: [{ nickname: 'quick', provider: 'local', model: 'small' }] },
    })
    await writeFile(join(host.workspace, SAMPLE_NAME), await makeSamplePdf())
    const page = await browser.newPage({
      locale: language === 'en' ? 'en-US' : 'zh-CN',
      colorScheme,
      viewport: { width: 1200, height: 860 },
    })
    const app = new WebApp(page, language)
    const shoot = async (name: string): Promise<void> => {
      const path = `assets/${name}-${language}-${colorScheme}.png`
      await page.screenshot({ path: join(ROOT, path), animations: 'disabled' })
      taken.push(path)
    }

    await page.goto(await host.startWeb('--no-open'))
    await app.passFirstRun()
    await app.send(`${SAMPLE_NAME}: ${SAMPLE_QUESTION}`)
    await page.getByText('It had a cracked propeller shaft').waitFor()
    await shoot('chat')
    const card = await app.openCard()
    await card.locator('.squeeze-check .squeeze-hint').waitFor()
    await card.evaluate((element) => element.scrollIntoView())
    await shoot('settings')
    await card.evaluate((element) => element.scrollIntoView(false))
    await shoot('savings')
  } finally {
    await host.remove()
  }
}

const browser = await launchBrowser()
try {
  await photograph(browser, 'en', 'light')
  await photograph(browser, 'zh', 'dark')
  await writeFile(join(ROOT, 'screenshots.json'), `${JSON.stringify(taken, null, 2)}\n`)
} finally {
  await browser.close()
  await server.close()
}
