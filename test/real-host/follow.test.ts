import { expect, test } from 'vitest'
import { startInstalled, startSite } from '../support/fixtures.ts'
import { helperOn, squeeze } from '../support/real-host.ts'
import { pageSaying } from '../support/site.ts'

test("suggests follow on a chapter's page, and with it reads the section that answers", async () => {
  const links = ['install', 'colours', 'retries'].map((name) => `<li><a href="${name}">About ${name}</a></li>`)
  const { origin: url } = await startSite({
    '/': `<!doctype html><h1>Manual</h1><nav><ul>${links.join('')}</ul></nav>`,
    '/retries': pageSaying('It tries seven times.'),
  })
  const dsh = await startInstalled({ models: [helperOn('one', 'tiny')] })
  const prompt = 'How many retries?'
  const [alone, followed] = await dsh.turn(squeeze({ url, prompt }), squeeze({ url, prompt, follow: 1 }))
  expect(alone).toMatch(/About retries[\s\S]*\nLINKS: .*set `follow`/)
  expect(followed).toContain('\nLINKS: read 1 of 3 linked pages')
  expect(dsh.helperRequests().at(-1).text).toContain('It tries seven times.')
})
