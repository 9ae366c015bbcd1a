import { expect, onTestFinished, test } from 'vitest'
import { WorkerPool } from '../../src/workers/pool.ts'

test('a job goes back to the process that last ran it on the same bytes', async () => {
  const pool = new WorkerPool(new URL('../support/worker-entry.ts', import.meta.url))
  onTestFinished(() => pool.stopIdle())
  const pidFor = async (size) =>
    (await pool.run('echo', new Uint8Array(size), new AbortController().signal, { isLong: true })).pid
  const [first, second] = await Promise.all([pidFor(10), pidFor(20)])
  expect(first).not.toBe(second)
  expect([await pidFor(10), await pidFor(20), await pidFor(10)]).toEqual([first, second, first])
})
