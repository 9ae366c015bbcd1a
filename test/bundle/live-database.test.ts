import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, onTestFinished, test } from 'vitest'
import { startPlugin } from '../support/fixtures.ts'

/** A database that its program holds open, so that its changes stay in the `-wal` file. */
async function startWithDatabase() {
  const folder = mkdtempSync(join(tmpdir(), 'dsh-squeeze-'))
  const database = new DatabaseSync(join(folder, 'app.db'))
  onTestFinished(() => {
    database.close()
    rmSync(folder, { recursive: true })
  })
  database.exec('PRAGMA journal_mode = wal; CREATE TABLE fares (port TEXT, fare INTEGER)')
  const host = await startPlugin({ files: {} })
  return {
    database,
    add: (rows) =>
      database.exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${rows})
        INSERT INTO fares SELECT '港口 ' || i, 2 FROM n`),
    async total({ file = 'data/app.db', changeLog = (log) => log } = {}) {
      host.files['data/app.db'] = readFileSync(join(folder, 'app.db'))
      host.files['data/app.db-wal'] = changeLog(readFileSync(join(folder, 'app.db-wal')))
      const { answer } = await host.squeeze({ file, sql: 'SELECT sum(fare) AS total FROM t' })
      return Number(/\| (\d+) \|$/.exec(answer)[1])
    },
  }
}

test('rows that wait in the log count, also in a folder and when only the log has changed', async () => {
  const { add, total } = await startWithDatabase()
  add(3000)
  expect(await total()).toBe(6000)
  add(1)
  expect([await total(), await total({ file: 'data' })]).toEqual([6002, 6002])
})

test('the remains of an older log, and a transaction that is not committed, do not count', async () => {
  const { database, add, total } = await startWithDatabase()
  add(9000)
  database.exec('PRAGMA wal_checkpoint(RESTART); DELETE FROM fares WHERE rowid = 1')
  expect(await total()).toBe(17_998)
  database.exec('PRAGMA cache_size = 1; BEGIN')
  add(9000)
  expect(await total()).toBe(17_998)
})

test.each([
  ['cut', (log) => log.subarray(0, -100)],
  ['torn', (log) => log.fill(7, log.length - 100)],
])('a log whose end is %s gives the transactions before it', async (_, changeLog) => {
  const { add, total } = await startWithDatabase()
  add(10)
  add(5)
  expect(await total({ changeLog })).toBe(20)
})
