import { beforeAll, expect, test } from 'vitest'
import { CARD_SCENARIOS, CARD_SETTINGS, cardFiles } from '../support/card-scenarios.ts'
import { openPage } from '../support/open-page.ts'
import { press, shows } from '../support/page-scenarios.ts'

let files
beforeAll(async () => {
  files = await cardFiles()
})

/** A call's way through DSH 0.2's tool pipeline, as its source describes it. */
function runTool(plugin, name, args, signal) {
  const { execute, output } = plugin.tools.get(name)
  const execution = plugin.execution(name, signal)
  return plugin.root.waterfall('tools/execute', execution, () =>
    execute(args, execution).then(
      (value) => ({ isError: false, content: output.render(args, value), meta: output.presentationMeta(args, value) }),
      ({ message }) => ({ isError: true, content: [{ type: 'text', text: `Error: ${message}` }] }),
    ),
  )
}

async function openChat(language = 'en', colorScheme = 'light') {
  const { page, plugin } = await openPage({ files, config: CARD_SETTINGS, windows: { two: { window: 8192 } } })
  await page.evaluate((chosen) => window.dsh.publish({ language: chosen, opened: [] }), language)
  await page.emulateMedia({ colorScheme })
  const card = page.locator('.squeeze-call')
  const draw = (toolName, phase, block) =>
    page.evaluate(
      (props) => {
        const openFile = (...args) => window.dsh.state.opened.push(args.filter(Boolean))
        window.dsh.show(`tool.call.toolview ${props.toolName}`, { ...props, openFile })
      },
      { toolName, phase, block, callId: 'call', sessionId: 'conversation' },
    )
  const stopping = new AbortController()
  return {
    page,
    card,
    draw,
    takesLines: true,
    opened: () => page.evaluate(() => window.dsh.state.opened),
    stop: () => stopping.abort(),
    async call(name, given, helper = () => 'The answer.') {
      plugin.reply = async (request) => {
        const reply = await helper(request)
        return reply === 401 ? { failure: { code: 'AUTH', message: '{"error":"Wrong key"}' } } : reply
      }
      const args = name === 'squeeze' ? { prompt: 'What does it say?', ...given } : given
      const argsRaw = JSON.stringify(args)
      await draw(name, 'start', { argsRaw, time: Date.now() })
      void runTool(plugin, name, args, stopping.signal).then((result) =>
        draw(name, 'result', { kind: 'tool-result', call: { argsRaw }, ...result }),
      )
      return card
    },
  }
}

test.each(Object.keys(CARD_SCENARIOS))('%s', (name) => CARD_SCENARIOS[name](openChat))

test('draws a call whose arguments are still being written, or are nonsense', async () => {
  const { card, draw } = await openChat()
  for (const argsRaw of [undefined, '{"file": "a', 'null', '7', '{"files": {"a": 1}, "prompt": [], "pages": [null]}']) {
    await draw('squeeze', 'preparing', { argsRaw })
    await expect.poll(() => card.textContent()).toBe('squeezeReading…')
  }
})

test('counts pages, files and scans, and outlasts one lost request', async () => {
  const { page, card, draw } = await openChat()
  let stage
  let polls = 0
  await page.route('**/progress', (route) => {
    const value = { result: { stage, done: 40, total: 300, seconds: 39.4 } }
    return ++polls === 1 ? route.abort() : route.fulfill({ json: { result: { ok: true, value } } })
  })
  await draw('squeeze', 'start', {})
  for (const [each, words] of [
    ['pages', 'Converting: page 40 of 300'],
    ['files', 'Converting: 40 of 300 files done'],
    ['scans', 'Reading scans by OCR: 40 of 300 done'],
  ]) {
    stage = each
    await expect.poll(() => card.textContent()).toBe(`squeeze${words}39 s`)
  }
})

test('draws what 3.0.0 saved, from its text alone', async () => {
  const { card, draw } = await openChat()
  const call = { argsRaw: JSON.stringify({ urls: ['https://a.test/', 'https://me:pass@b.test/'], prompt: 'Why?' }) }
  const saved = (name, text, more) =>
    draw(name, 'result', { kind: 'tool-result', call, content: [{ type: 'text', text }], ...more })

  await saved(
    'squeeze',
    '**So**\n\nsqueeze: PARTIAL READ (some) | model quick (A | B) | 4.2s | source 48,310 chars | thinking low\nUNVERIFIED: 7',
  )
  await shows(card, 'quick (A | B) · 4.2 s · source of 48,310 characters')
  expect(await card.locator('strong, .squeeze-tag, .squeeze-source').allTextContents()).toEqual([
    'squeeze',
    'https://a.test/',
    'https://…@b.test/',
    'Unverified',
    'Partial read',
    'So',
  ])
  await press(card, 'What the agent was told')
  await shows(card, 'UNVERIFIED: 7')

  await saved('squeeze', 'Error: squeeze TOO BIG: far. Narrow it.', { isError: true, call: null })
  await expect.poll(() => card.textContent()).toMatch(/^squeezeFailedThe material is too big/)
  await saved('squeeze', '', { isError: true, error: { code: 'interrupted' } })
  await shows(card, 'Stopped')
  await saved('squeeze_read', 'squeeze_read: a.txt | text | 9 lines\n\n1: One\n2: Two\n\nContinue with: {"from":"3"}')
  await shows(card, 'there is more')
  expect(await card.locator('.squeeze-answer').textContent()).toBe('1: One\n2: Two')
})

test("gives a program's call, which has no data, the badges that its text calls for", async () => {
  const { card, draw } = await openChat('zh')
  const status = 'squeeze: ok | model quick (A) | 1.0s | source 9 chars'
  for (const [name, text, badges] of [
    ['squeeze', `Left out:\n- b.txt does not exist\n\n好\n\n${status}`, ['已略过']],
    ['squeeze', `好\n\n${status}\nFILES: read 2 files; left out: 3 with no match`, []],
    ['squeeze', `好\n\n${status}\nFILES: read 2 files; left out: 1 damaged (d/p.pdf)`, ['已略过']],
    ['squeeze_read', 'squeeze_read: a.png | PNG | read by OCR: page 1\n\n好\n\n(End.)', ['OCR 识别']],
    [
      'squeeze_read',
      'squeeze_read: d | read 1 file; left out: 1 empty | not shown: a\n\n好\n\n(End.)',
      ['已略过', '注意'],
    ],
  ]) {
    await draw(name, 'result', { kind: 'tool-result', content: [{ type: 'text', text }] })
    await expect.poll(() => card.locator('.squeeze-tag, .squeeze-answer').allTextContents()).toEqual([...badges, '好'])
  }
})

test('shows as it is an answer whose emphasis nests too deeply to draw', async () => {
  const { card, draw } = await openChat()
  const text = (depth) =>
    `${'*a '.repeat(depth)}core${' b*'.repeat(depth)}\n\nsqueeze: ok | model quick (A) | 1.0s | source 9 chars`
  for (const [depth, shown] of [
    [299, 'a core b b'],
    [4000, '*a core b*'],
  ]) {
    await draw('squeeze', 'result', { kind: 'tool-result', content: [{ type: 'text', text: text(depth) }] })
    await shows(card, shown)
  }
})

test("shows /squeeze's own line in the chat, and no other command's", async () => {
  const { page } = await openChat()
  const typed = (name) =>
    page.evaluate((data) => window.dsh.showEvent({ type: 'command/run', seq: 4, data }), {
      name,
      args: ' trim on',
      commandId: 'one',
    })
  expect([await typed('goal'), await typed('squeeze')]).toEqual([false, true])
  await shows(page, '/squeeze trim on')
})
