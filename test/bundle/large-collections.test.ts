import { expect, test } from 'vitest'
import { errorOf, startPlugin } from '../support/fixtures.ts'
import { makeTar } from '../support/make-archive.ts'

const entries = [
  ...Array.from({ length: 5100 }, (_, n) => [`a/${n}.txt`, `Harbour ${n}.`]),
  ['a/z.ts', 'const retryDelays = 417 // harbour'],
  ['a/说明.md', '渡轮九点开。'],
]
const files = { ...Object.fromEntries(entries), 'a.tar': makeTar(entries) }

test.each(['a', 'a.tar'])('searches %s, which has over 5,000 files', { timeout: 120_000 }, async (file) => {
  const host = await startPlugin({ files })
  const statusOf = async (how) => (await host.squeeze({ file, ...how })).status
  await expect(statusOf({})).rejects.toThrow(errorOf('TOO BIG', '50,000 with `find`, `search` or `sql`'))
  expect(await statusOf({ find: '417 //' })).toContain('read 1 file; left out: 5,101 with no match')
  expect(await statusOf({ search: ['retry delay', '渡轮'] })).toContain('read 2 files; left out: 5,100 with no match')
  await expect(statusOf({ search: ['zeppelin'] })).rejects.toThrow(/no match for .*5,102 files.*other phrases/s)

  const crowded = await statusOf({ search: ['harbour', 'retry delay'] })
  expect(crowded).toContain('read 5,000 files; set aside 101 files with weaker matches')
  expect(crowded).not.toContain('squeeze: ok')
})
