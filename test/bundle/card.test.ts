import { expect, test } from 'vitest'
import { openPage } from '../support/open-page.ts'

test('draws a call in each of its phases', async () => {
  const { page, show } = await openPage()
  const argsRaw = JSON.stringify({ urls: ['https://a.test/', 'https://b.test/'], prompt: 'Why?' })
  const status =
    'squeeze: PARTIAL READ (some) | model quick (A | B) | 4.2s | source 48,310 chars | thinking low\nUNVERIFIED: 7'
  const ended = (text, isError) => ({
    kind: 'tool-result',
    call: { argsRaw },
    content: [{ type: 'text', text }],
    isError,
  })
  for (const [phase, block, text] of [
    ['preparing', {}, /^squeezeReading…$/],
    ['start', { argsRaw }, /a\.test\/, https:\/\/b\.test\/Reading…Why\?$/],
    [
      'result',
      ended(`<b>So</b>\n\n${status}`),
      /Why\?<b>So<\/b>PARTIAL READ \(some\)UNVERIFIED: 7quick \(A \| B\) · 4\.2s · 48,310 characters read/,
    ],
    ['result', { ...ended('Error: squeeze TOO BIG: far.', true), call: null }, /FailedTOO BIG: far\.$/],
  ]) {
    await show('tool.call.toolview squeeze', { phase, block })
    await expect.poll(() => page.locator('main').textContent()).toMatch(text)
  }
})
