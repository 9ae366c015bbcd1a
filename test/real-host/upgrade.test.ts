import { cp, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { startInstalled } from '../support/fixtures.ts'
import { openApp } from '../support/open-app.ts'
import { save, shows } from '../support/page-scenarios.ts'
import { squeeze } from '../support/real-host.ts'

/** The files as release 3.0.0 wrote them in DSH 0.1, with every setting changed on its page. */
const OLD_HOME = join(import.meta.dirname, 'stored-by-3.0.0')

const storedIn = async (home) => ({
  settings: parse(await readFile(join(home, 'settings.yaml'), 'utf8'))['dsh-squeeze'],
  savings: JSON.parse(await readFile(join(home, 'storages/dsh_squeeze.json'), 'utf8')).global,
})

test('opens the settings and savings of 3.0.0 whole, uses them, and adds to them', async () => {
  const dsh = await startInstalled({}, { profile: 'web', files: { 'a.txt': 'Apples are red.' } })
  await cp(OLD_HOME, dsh.host.dshHome, { recursive: true })
  const old = await storedIn(OLD_HOME)
  const app = await openApp(dsh, false)
  await app.chooseWorkspace()
  const card = await app.openCard()
  for (const text of ['325,066 characters kept out', '2,043 tokens in, 9 out', '75,043 tokens in'])
    await shows(card, text)
  const shown = await card
    .locator('input, select')
    .evaluateAll((controls) => controls.map(({ type, checked, value }) => (type === 'checkbox' ? checked : value)))
  expect(shown.join('|')).toBe(
    '["one","thinker"]|thinker|high|24000||难题: "hard" ones|["two","reader"]|reader|||||true|false|20|refuse|true|true|9000|skill, grep|70|4000|120|45|12|3000|200|refuse|2|50',
  )
  await card.getByLabel('Scanned pages per call').fill('5')
  await save(card)
  await app.closeSettings()

  dsh.steps = [squeeze({ file: 'a.txt' })]
  await app.send('Read it.')
  await expect.poll(() => dsh.results[0]).toMatch(/squeeze: ok \| model thinker .* thinking high/)
  await expect.poll(async () => (await storedIn(dsh.host.dshHome)).savings.total.calls).toBe(3)
  const { settings, savings } = await storedIn(dsh.host.dshHome)
  expect(settings).toEqual({ ...old.settings, ocrPages: 5 })
  expect(savings).toMatchObject({
    since: old.savings.since,
    total: { charsRead: 308_049 + 15, charsTrimmed: 17_331 },
    days: { '2026-12-26': { charsTrimmed: 17_331 } },
    models: expect.arrayContaining([old.savings.models[1]]),
  })
})
