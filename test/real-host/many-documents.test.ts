import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { startInstalled } from '../support/fixtures.ts'
import { proseLines } from '../support/material.ts'
import { helperOn, squeeze } from '../support/real-host.ts'

const cveOf = (release) => (release % 3 === 0 ? `CVE-2024-${21_000 + release}` : undefined)
const notes = (release) =>
  [
    `# Release 2.${release}.0`,
    ...proseLines(3000),
    cveOf(release) ? `Fixes ${cveOf(release)} in the parser.` : '',
  ].join('\n')
const RELEASES = Array.from({ length: 30 }, (_, index) => index + 1)
const LICENCE = readFileSync('LICENSE', 'utf8')
const files = {
  ...Object.fromEntries(RELEASES.map((release) => [`notes/2.${release}.md`, notes(release)])),
  'old.txt': LICENCE,
  'new.txt': LICENCE.replace('free of charge', 'for a yearly fee').replace(/(?<=\S)\n(?=\S)/g, ' '),
}
const replyTo = (text) =>
  text.includes('yearly fee')
    ? 'Use was "free of charge" and is now "for a yearly fee".'
    : `CVE: ${/CVE-2024-\d+/.exec(text)?.[0] ?? 'not stated'}`

test('lists a fact from every document of a folder, and compares two licences', async () => {
  const dsh = await startInstalled(
    { models: [helperOn('one', 'tiny')] },
    { files, helper: ({ text }) => ({ text: replyTo(text) }) },
  )
  const [listed, compared] = await dsh.turn(
    squeeze({ file: 'notes', fields: ['CVE'] }),
    squeeze({ files: ['old.txt', 'new.txt'], diff: true }),
  )
  for (const release of RELEASES) expect(listed).toContain(`| notes/2.${release}.md | ${cveOf(release) ?? '—'} |`)
  expect(listed).toMatch(/\nsqueeze: ok .*\n(?:FILES: .*\n)?ROWS: 30 of 30 documents got a row/)
  expect(compared).toMatch(/\nsqueeze: ok .*\nDIFF: 1 passage changed, 0 added, 0 removed.*\nCHECKED: 2 of 2/)
})
