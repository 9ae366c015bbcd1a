import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Browser } from 'playwright-core'
import { squeezeArguments } from './demo/chat-agent.ts'
import { makeSamplePdf, SAMPLE_NAME, SAMPLE_QUESTION } from './demo/sample-pdf.ts'
import { standInAgent } from './demo/stand-in.ts'
import { launchBrowser, WebApp } from './dsh/browser.ts'
import { type ModelRequest, type Reply, startModelServer } from './dsh/model-server.ts'
import { ScratchHost } from './dsh/scratch-host.ts'
import { pack, ROOT } from './pack.ts'

const CHATS = {
  en: {
    question: SAMPLE_QUESTION,
    answer:
      'The Heron was withdrawn on **14 August**, because "a diver found a crack in its port propeller shaft".\n\nThe repair cost **48,750 crowns**.',
    reply: 'It had a cracked propeller shaft, and the repair cost 48,750 crowns (page 8).',
  },
  zh: {
    question: 'Heron 号为什么停航？维修花了多少钱？',
    answer:
      'Heron 号于 **8 月 14 日**停航，原因是“a diver found a crack in its port propeller shaft”。\n\n维修费为 **48,750** 克朗。',
    reply: '它的左舷螺旋桨轴出现裂纹，维修花了 48,750 克朗（第 8 页）。',
  },
}

function replyIn({ question, answer, reply }: (typeof CHATS)['en'], request: ModelRequest): Reply {
  if (!request.fromAgent)
    return { text: answer, usage: { prompt_tokens: request.text.length >> 2, completion_tokens: 80 } }
  const step = standInAgent(request, () => squeezeArguments(question, [SAMPLE_NAME]))
  return step.calls ? step : { text: reply }
}

const taken: string[] = []

async function photograph(browser: Browser, language: 'en' | 'zh', colorScheme: 'light' | 'dark'): Promise<void> {
  const chat = CHATS[language]
  const server = await startModelServer((request) => replyIn(chat, request))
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
    await app.send(`${SAMPLE_NAME}: ${chat.question}`)
    await page.getByText(chat.reply).waitFor()
    await shoot('chat')
    const card = await app.openCard()
    await card.locator('.squeeze-check .squeeze-hint').waitFor()
    await card.evaluate((element) => element.scrollIntoView())
    await shoot('settings')
    await card.evaluate((element) => element.scrollIntoView(false))
    await shoot('savings')
  } finally {
    await host.remove()
    await server.close()
  }
}

const browser = await launchBrowser()
try {
  await photograph(browser, 'en', 'light')
  await photograph(browser, 'zh', 'dark')
  await writeFile(join(ROOT, 'screenshots.json'), `${JSON.stringify(taken, null, 2)}\n`)
} finally {
  await browser.close()
}
