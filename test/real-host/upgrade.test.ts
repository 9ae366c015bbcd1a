import { cp, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { dayOf } from '../../src/savings/savings.ts'
import { startInstalled } from '../support/fixtures.ts'
import { openApp } from '../support/open-app.ts'
import { save, shows } from '../support/page-scenarios.ts'
import { squeeze } from '../support/real-host.ts'

/** What the page must show of the files that each release wrote in DSH 0.1, with every setting changed on its page. */
const RELEASES = {
  '3.0.0': {
    counts: ['325,066 characters kept out', '2,043 tokens in, 9 out', '75,043 tokens in'],
    form: '["one","thinker"]|thinker|high|24000||难题: "hard" ones|["two","reader"]|reader|||||true|false|20|refuse|true|true|9000|skill, grep|70|4000|120|45|12|3000|200|refuse|2|50',
  },
  '3.1.0': {
    counts: ['25,201 characters kept out', '8,023', '2,100 tokens in, 9 out'],
    form: '["one","thinker"]|deep|high|28000||合同: "long" ones|["two","reader"]|reader|||||true|false|7|refuse|true|true|9500|skill, glob|65|5000|180|50|11|3500|250|refuse|3|50',
  },
}
const TEXT = 'Apples are red. '.repeat(100)

const storedIn = async (home) => ({
  settings: parse(await readFile(join(home, 'settings.yaml'), 'utf8'))['dsh-squeeze'],
  savings: JSON.parse(await readFile(join(home, 'storages/dsh_squeeze.json'), 'utf8')).global,
})

test.each(Object.keys(RELEASES))(
  'opens the settings and savings of %s whole, uses them, and adds to them',
  async (release) => {
    const { counts, form } = RELEASES[release]
    const oldHome = join(import.meta.dirname, `stored-by-${release}`)
    const dsh = await startInstalled({}, { profile: 'web', files: { 'a.txt': TEXT } })
    await cp(oldHome, dsh.host.dshHome, { recursive: true })
    const old = await storedIn(oldHome)
    const app = await openApp(dsh, false)
    await app.chooseWorkspace()
    const card = await app.openCard()
    for (const text of counts) await shows(card, text)
    const shown = await card
      .locator('input, select')
      .evaluateAll((controls) => controls.map(({ type, checked, value }) => (type === 'checkbox' ? checked : value)))
    expect(shown.join('|')).toBe(form)
    await card.getByLabel('Scanned pages per call').fill('5')
    await save(card)
    await app.closeSettings()

    dsh.steps = [squeeze({ file: 'a.txt' })]
    await app.send('Read it.')
    await expect.poll(() => dsh.results[0]).toMatch(/squeeze: ok \| model (?:thinker|deep) .* thinking high/)
    await expect.poll(async () => (await storedIn(dsh.host.dshHome)).savings.total.calls).toBe(3)
    const { settings, savings } = await storedIn(dsh.host.dshHome)
    expect(settings).toEqual({ ...old.settings, ocrPages: 5 })
    const { since, total, days, models } = old.savings
    const { charsRead, charsTrimmed, charsDiscounted = 0 } = total
    expect(savings).toMatchObject({
      // This machine's clock may be behind the one that wrote the file.
      since: [since, dayOf(new Date())].sort()[0],
      total: { charsRead: charsRead + TEXT.length, charsTrimmed, charsDiscounted },
      days: { [since]: { charsTrimmed: days[since].charsTrimmed } },
      models: expect.arrayContaining([models[1]]),
    })
  },
)
