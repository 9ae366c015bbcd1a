import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { filesHolding } from '../support/disk.ts'
import { startInstalled } from '../support/fixtures.ts'
import { logLines } from '../support/material.ts'
import { openApp } from '../support/open-app.ts'
import { addModel, press, save, shows } from '../support/page-scenarios.ts'
import { bash, squeeze } from '../support/real-host.ts'

test('a model picked in the browser answers the next message, and is still there after a restart', async () => {
  const helper = () => ({ text: 'Red.', usage: { prompt_tokens: 2100, completion_tokens: 9 } })
  const files = { 'a.txt': 'Apples are red. '.repeat(500), 'a.log': logLines(20_000).join('\n') }
  const dsh = await startInstalled({}, { profile: 'web', files, helper })
  const app = await openApp(dsh, true)
  const card = await app.openCard()
  await addModel(card, 'two', 'reader')
  await card.getByLabel('Nickname').fill('picked')
  await card.getByLabel('Exact reading tool').check()
  await card.getByLabel('Trim long tool output').check()
  await save(card)
  await app.closeSettings()

  dsh.steps = [squeeze({ file: 'a.txt' }), squeeze({ file: 'none.txt' }), bash('cat a.log')]
  await app.send('Read it.')
  await shows(app.page, /picked \(Reader\) · [\d.]+ s · 8,000 characters read → \d+ returned/)
  await shows(app.page, 'All done.')
  expect(dsh.helperRequests().map(({ provider }) => provider)).toEqual(['two'])
  expect(dsh.agentRequests()[0].raw).toMatch(/- picked: up to about.*"squeeze_read"/)
  expect(dsh.results[2]).toContain('[squeeze trimmed this bash output')

  await app.send('/squeeze trim off')
  await shows(app.page, 'Trimming is off.')
  dsh.steps = [bash('cat a.log')]
  await app.send('Again.')
  await expect.poll(() => dsh.results[3]).toBe(files['a.log'])
  await app.send('/squeeze')
  await shows(app.page, /[\d,]+ characters kept out of the conversation since/)

  await expect
    .poll(() => filesHolding(dsh.host.dshHome, '"charsTrimmed"'))
    .toContainEqual(expect.stringContaining('dsh_squeeze'))
  await dsh.host.stop()
  const again = await (await openApp(dsh, false)).openCard()
  expect(await again.getByLabel('Nickname').inputValue()).toBe('picked')
  expect(await again.getByLabel('Trim long tool output').isChecked()).toBe(false)
  await shows(again, /^2\d,\d{3} characters kept out/)
  await shows(again, '2,100 tokens in, 9 out')
  await press(again, 'Reset counts')
  await press(again, 'Yes, erase the counts')
  await shows(again, /^0 characters kept out/)
})

test('a damaged savings file never affects a call', async () => {
  const dsh = await startInstalled({}, { profile: 'web', files: { 'a.txt': 'Apples' } })
  await mkdir(join(dsh.host.dshHome, 'storages'))
  await writeFile(join(dsh.host.dshHome, 'storages/dsh_squeeze.json'), '{"cut sho')
  const app = await openApp(dsh, true)
  dsh.steps = [squeeze({ file: 'a.txt' })]
  await app.send('Read it.')
  await expect.poll(() => dsh.results[0]).toContain('squeeze: ok')
  await shows(await app.openCard(), 'These counts are not being stored')
})
