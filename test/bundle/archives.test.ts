import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { errorOf, startPlugin, startSite } from '../support/fixtures.ts'
import { makeTar } from '../support/make-archive.ts'
import { makeZip } from '../support/make-office.ts'
import { makePdf } from '../support/make-pdf.ts'
import { respond } from '../support/site.ts'

const RETRY = '// Waits between tries.\nexport const MAX_RETRIES = 417\n'
const zip = makeZip({ 'dir/retry.ts': RETRY, 'docs/x.pdf': await makePdf(['Apples', 'Pears']), '.env': 'TOKEN=1' })
const files = {
  'a.zip': zip,
  'box/b.tgz': gzipSync(makeTar([['retry.ts', RETRY]])),
  'app.log.gz': gzipSync('first\nsecond\nthird\n'),
}
const reply = () => 'See "MAX_RETRIES = 417".'
const sent = (host) => host.requests.at(-1).text

test.each([
  [{ file: 'a.zip' }, /FILES: read 2 files; left out: 1 likely.*\nCHECKED: .*a\.zip\/dir\/retry\.ts line 2/],
  [{ file: 'a.zip', find: 'MAX_RETRIES' }, /FILES: read 1 file; .*1 with no match/],
  [{ file: 'box' }, /CHECKED: .*box\/b\.tgz\/retry\.ts line 2/],
])('reads %j', async (args, status) => {
  const host = await startPlugin({ files, reply })
  expect((await host.squeeze(args)).status).toMatch(status)
  expect(sent(host)).not.toContain('TOKEN')
})

test('reads an archive by its address', async () => {
  const site = await startSite({ '/a.zip': respond(200, { 'content-type': 'application/zip' }, zip) })
  const host = await startPlugin({ reply })
  expect((await host.squeeze({ url: `${site.origin}/a.zip` })).status).toMatch(/CHECKED: .*dir\/retry\.ts line 2/)
})

test.each([
  [{ file: 'a.zip/docs/x.pdf', pages: 2 }, 'Pears', 'Apples'],
  [{ file: 'a.zip/.env' }, 'TOKEN=1', 'MAX_RETRIES'],
  [{ file: 'a.zip/dir' }, 'MAX_RETRIES', 'Pears'],
  [{ file: 'app.log.gz', lines: '2' }, 'second', 'third'],
])('%j sends only what it names', async (args, wanted, unwanted) => {
  const host = await startPlugin({ files })
  await host.squeeze(args)
  expect(sent(host)).toContain(wanted)
  expect(sent(host)).not.toContain(unwanted)
})

test.each([
  [{ file: 'a.zip/none.txt' }, errorOf('SOURCE PROBLEM', 'does not exist')],
  [{ file: 'a.zip/docs', pages: 2 }, errorOf('REQUEST PROBLEM', 'pages')],
])('refuses %j', async (args, error) => {
  const host = await startPlugin({ files })
  await expect(host.squeeze(args)).rejects.toThrow(error)
})
