import { expect, test } from 'vitest'
import { startInstalled } from '../support/fixtures.ts'
import { proseLines } from '../support/material.ts'
import { helperOn, squeeze } from '../support/real-host.ts'

const prose = (chars) => proseLines(chars).join('\n')
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))
const files = {
  'a.md': times(40, (n) => `# Net revenue ${n}\nNet revenue rose.\n${prose(2000)}\n`).join(''),
  'b.md': `${prose(40_000)}\nRevenue was 77.\n${prose(40_000)}`,
  'filing.md': `${times(5, (n) => `# Topic ${n}\nOpening ${n}.\n${prose(20_000)}\n`).join('')}# Exhibits\n${'This filing binds.\n'.repeat(5000)}`,
  'repo/src/retry.ts': `${'// Nothing.\n'.repeat(416)}export const retryDelay = 2500\n`,
  ...Object.fromEntries(times(30, (n) => [`repo/test/${n}.test.ts`, `check(retryDelay, ${n})\n`.repeat(100)])),
}

test('shares the room between reports, summarises by structure and numbers code', async () => {
  const dsh = await startInstalled({ models: [helperOn('one', 'tiny')], maxParts: 2 }, { files })
  await dsh.turn(
    squeeze({ file: ['a.md', 'b.md'], search: ['net revenue'], prompt: 'Compare the two.' }),
    squeeze({ file: 'filing.md', split: true, prompt: 'Summarise this filing' }),
    squeeze({ file: 'repo', search: ['retryDelay'], prompt: 'Where is the delay set?' }),
  )
  const sentFor = (prompt) =>
    dsh
      .helperRequests()
      .flatMap(({ text }) => (text.includes(prompt) ? [text] : []))
      .join('')
  for (const text of ['Net revenue rose.', 'Revenue was 77.']) expect(sentFor('Compare the two.')).toContain(text)
  for (let n = 0; n < 5; n++) expect(sentFor('Summarise this filing')).toContain(`Opening ${n}.`)
  expect(sentFor('Summarise this filing')).not.toContain('binds')
  expect(sentFor('Where is the delay set?')).toMatch(/src\/retry\.ts">[^<]*\n417: export const retryDelay/)
})
