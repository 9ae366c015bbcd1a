import { expect, test } from 'vitest'
import { openPage } from '../support/open-page.ts'

test("draws the reply of /squeeze in the app's language, as text", async () => {
  const models = [{ nickname: 'quick', provider: 'one', model: 'reader', whenToUse: '<b>Short</b> pages' }]
  const { page, plugin } = await openPage({ config: { models } })
  const outcome = await plugin.commands.get('squeeze').handler({ rawInput: '' })
  const draw = (language, outcome) =>
    page.evaluate(
      ([language, outcome]) => {
        window.dsh.publish({ language })
        window.dsh.show('conversation.chat.commandview squeeze', { node: { outcome } })
      },
      [language, outcome],
    )
  const shown = () => page.locator('.squeeze-reply').innerText()
  await draw('en', null)
  await expect.poll(shown).toBe('…')
  await draw('en', outcome)
  await expect.poll(shown).toBe(outcome.text)
  await draw('zh', outcome)
  await expect.poll(shown).toMatch(/个字符未进入对话。\n.*精简已关闭。\n.*- quick：.*<b>Short<\/b> pages/s)
})
