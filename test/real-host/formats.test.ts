import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { zstdCompressSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { startInstalled } from '../support/fixtures.ts'
import { helperOn, squeeze } from '../support/real-host.ts'

const MAIL = 'From: ann@example.org\nSubject: Fees\n\nThe berth costs 420.\n'
const CASES = {
  'a.log.zst': [zstdCompressSync('渡轮九点开\n'), '渡轮九点开'],
  'a.emlx': [
    `${MAIL.length}\n${MAIL}<?xml version="1.0"?>\n<plist version="1.0"><dict/></plist>\n`,
    'The berth costs 420.',
  ],
  'a.csv': [Buffer.from('name,paid\nJosé,£4\n', 'latin1'), 'José,£4'],
  'a.log': [Buffer.from('The disk failed at noon.\r\n'.repeat(9), 'utf16le'), 'The disk failed at noon.'],
  'fax.tif': [readFileSync(new URL('../fixtures/pictures/fax.tif', import.meta.url)), 'The ferry leaves on Friday'],
}

test('the installed bundle finds the decoders that it loads on demand', async () => {
  const files = Object.fromEntries(Object.entries(CASES).map(([name, [content]]) => [name, content]))
  const dsh = await startInstalled({ models: [helperOn('one')] }, { files })
  const inUse = new DatabaseSync(join(dsh.host.workspace, 'live.db'))
  onTestFinished(() => inUse.close())
  inUse.exec("PRAGMA journal_mode = wal; CREATE TABLE notes (text); INSERT INTO notes VALUES ('Still in the log')")
  await dsh.turn(squeeze({ files: [...Object.keys(files), 'live.db'] }))
  const [{ text }] = dsh.helperRequests()
  expect(text).toContain('Still in the log')
  for (const [, expected] of Object.values(CASES)) expect(text).toContain(expected)
})
