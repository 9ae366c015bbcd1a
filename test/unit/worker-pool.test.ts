import { expect, onTestFinished, test, vi } from 'vitest'
import { LONG_JOBS_AT_ONCE, WorkerPool } from '../../src/workers/pool.ts'
import { problemOf } from '../support/convert.ts'

function startPool(limits) {
  const pool = new WorkerPool(new URL('../support/worker-entry.ts', import.meta.url), limits)
  const finished = new AbortController()
  onTestFinished(() => {
    finished.abort()
    pool.stopIdle()
  })
  return (name, input, known) => pool.run(name, input, finished.signal, known)
}

test("carries bytes both ways, in another process that has none of the host's keys", async () => {
  vi.stubEnv('SECRET_KEY', 'hush')
  const run = startPool()
  const bytes = Buffer.alloc(3_000_001, 'abcdefg')
  const { input, pid, secret } = await run('echo', {
    first: bytes.subarray(1),
    empty: new Uint8Array(),
    last: Infinity,
  })
  expect(bytes.subarray(1).equals(input.first)).toBe(true)
  expect([input.empty.length, input.last, secret]).toEqual([0, Infinity, undefined])
  expect(pid).not.toBe(process.pid)
  expect((await run('echo')).pid).toBe(pid)
})

test.each([
  ['loop', { jobSeconds: 3 }, 'worker-timeout'],
  ['hoardBuffers', { memoryBytes: 400 * 2 ** 20 }, 'worker-memory'],
  ['hoardObjects', { memoryBytes: 400 * 2 ** 20 }, 'worker-memory'],
  ['crash', {}, 'worker-crashed'],
  ['fail', {}, 'worker-crashed'],
])('ends a worker that runs %s, and the next job works', async (job, limits, code) => {
  const run = startPool(limits)
  const { pid } = await run('echo')
  expect(await problemOf(run(job))).toMatchObject({ code })
  expect((await run('echo')).pid).not.toBe(pid)
  await expect.poll(() => problemOf((async () => process.kill(pid, 0))())).toMatchObject({ code: 'ESRCH' })
})

test('tells where a job was when its worker ran out of memory', async () => {
  const places = []
  const job = startPool({ memoryBytes: 400 * 2 ** 20 })('hoardAt', 'a.pdf', { onPlace: (place) => places.push(place) })
  expect(await problemOf(job)).toMatchObject({ code: 'worker-memory' })
  expect(places).toEqual(['a.pdf'])
})

test('with the long lane full, a job that is slow for want of CPU keeps its turn, and a heavy one gives it up', async () => {
  const run = startPool()
  let ended = 0
  const start = (...job) => run(...job).catch(() => ended++)
  for (let count = 0; count < LONG_JOBS_AT_ONCE; count++) start('wait', 600_000, { isLong: true })
  start('loop')
  expect(await run('wait', 3000)).toBe('waited')
  expect(ended).toBe(0)
})

test('stops an idle worker', async () => {
  const { pid } = await startPool({ idleSeconds: 0.1 })('echo')
  await expect.poll(() => problemOf((async () => process.kill(pid, 0))())).toMatchObject({ code: 'ESRCH' })
})

test("passes on each of a long job's steps before its value", async () => {
  let steps = 0
  expect(await startPool()('climb', 300, { isLong: true, onStep: () => steps++ })).toBe('at the top')
  expect(steps).toBe(300)
})
