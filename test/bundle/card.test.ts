import { beforeAll, expect, test } from 'vitest'
import { CARD_SCENARIOS, cardFiles } from '../support/card-scenarios.ts'
import { openStandInChat } from '../support/open-chat.ts'
import { press, shows } from '../support/page-scenarios.ts'
import SAVED_AS_TEXT from '../support/saved-by-3.0.0.json' with { type: 'json' }
import SAVED from '../support/saved-by-3.1.0.json' with { type: 'json' }

let files
beforeAll(async () => {
  files = await cardFiles()
})

const openChat = (language, colorScheme) => openStandInChat({ files }, language, colorScheme)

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

test.each([
  [
    'each verdict',
    [
      'The source does not bear out 2 of',
      'Not found 91,827',
      'Miscalculated 1,910 4,120 - 2,310 = 1,810',
      'report.pdf page 5 The answer cites page 1.',
      'Found 4,120 a.txt line 2 “The harvest weighed 4,120 kilos.”',
      'Calculated 6,430 = 4,120 + 2,310',
    ],
  ],
  ['a partial read', ['Partial read', 'the passages that best match the search', 'Unread, in whole or in part: lines']],
  ['a folder', ['Left out', 'Empty: 1', 'Found 7,345', 'files from folders or archives: 2']],
  ['a short page', ['Short page', 'no model read it', 'Closed today.']],
  ['an excerpt', ['The repair cost 48,750 crowns.', 'pages: 5', 'matching lines: 1']],
  ['an error', ['Failed', 'none.txt: There is no such file.']],
])('draws what 3.1.0 saved for %s', async (name, phrases) => {
  const { card, draw } = await openChat()
  await draw(SAVED[name].toolName, 'result', SAVED[name].block)
  const text = (await card.innerText()).replace(/\s+/g, ' ')
  for (const phrase of phrases) expect(text).toContain(phrase)
})

test.each(Object.entries(SAVED_AS_TEXT))('shows all that 3.0.0 saved for %s', async (_name, { toolName, block }) => {
  const { card, draw } = await openChat()
  await draw(toolName, 'result', block)
  await expect
    .poll(() => card.locator('.squeeze-source, .squeeze-tag, .squeeze-answer').allTextContents())
    .toEqual([JSON.parse(block.call.argsRaw).file, ...(block.isError ? ['Failed'] : []), block.content[0].text])
})

test('shows the text as it is where no data was saved', async () => {
  const { card, draw } = await openChat()
  const call = { argsRaw: JSON.stringify({ urls: ['https://a.test/', 'https://me:pass@b.test/'], prompt: 'Why?' }) }
  const saved = (name, text, more) =>
    draw(name, 'result', { kind: 'tool-result', call, content: [{ type: 'text', text }], ...more })
  for (const [name, text, isError] of [
    ['squeeze', '**So**\n\nsqueeze: PARTIAL READ (some) | model quick (A) | 4.2s\nUNVERIFIED: 7', false],
    ['squeeze_read', 'squeeze_read: a.txt | text | 9 lines\n\n1: One\n\nContinue with: {"from":"2"}', false],
    ['squeeze', 'Error: squeeze TOO BIG: far. Narrow it.', true],
  ]) {
    await saved(name, text, { isError })
    await expect
      .poll(() => card.locator('.squeeze-source, .squeeze-tag, .squeeze-answer').allTextContents())
      .toEqual(['https://a.test/', 'https://…@b.test/', ...(isError ? ['Failed'] : []), text])
  }
  await saved('squeeze', '', { isError: true, call: null, error: { code: 'interrupted' } })
  await shows(card, 'Stopped')
})

test('draws claims that were saved without their evidence, and says that details are missing', async () => {
  const { card, draw } = await openChat()
  const { block } = SAVED['each verdict']
  const claims = block.meta.report.claims.map(({ text, kind, verdict }) => ({ text, kind, verdict }))
  await draw('squeeze', 'result', { ...block, meta: { report: { ...block.meta.report, claims, isCut: true } } })
  for (const text of ['Found elsewhere', 'Miscalculated', 'some details were too long to save']) await shows(card, text)
  await press(card, 'What the agent was told')
  await shows(card, 'UNVERIFIED: ')
})

test('shows as it is an answer whose emphasis nests too deeply to draw', async () => {
  const { card, draw } = await openChat()
  const { block } = SAVED['a folder']
  for (const [depth, shown] of [
    [299, 'a core b b'],
    [4000, '*a core b*'],
  ]) {
    const answer = `${'*a '.repeat(depth)}core${' b*'.repeat(depth)}`
    await draw('squeeze', 'result', { ...block, meta: { report: { ...block.meta.report, answer } } })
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
