import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { expect, inject, test } from 'vitest'
import { LONG_JOBS_AT_ONCE } from '../../src/workers/pool.ts'
import { errorOf, hasten, never, startPlugin, startSite, untilQueued } from '../support/fixtures.ts'
import { makeSlowPdf } from '../support/slow-pdf.ts'

const files = { 'a.txt': 'Apples are red.', 'slow.pdf': makeSlowPdf() }

async function cancelWhen(host, args, isThere) {
  const controller = new AbortController()
  const call = host.squeeze(args, controller.signal)
  await expect.poll(isThere).toBeTruthy()
  controller.abort()
  await expect(call).rejects.toThrow(errorOf('CANCELLED'))
}

test('cancels before starting', async () => {
  const host = await startPlugin({ files })
  await expect(host.squeeze({ file: 'a.txt' }, AbortSignal.abort())).rejects.toThrow(errorOf('CANCELLED'))
  expect(host.workers).toEqual([])
})

test('cancels while queued, and the model never sees the call', async () => {
  const first = Promise.withResolvers()
  const host = await startPlugin({ files, reply: () => first.promise })
  const running = host.squeeze({ file: 'a.txt' })
  await expect.poll(() => host.requests.length).toBe(1)
  const controller = new AbortController()
  const queued = host.squeeze({ file: 'a.txt', prompt: 'Cancelled?' }, controller.signal)
  await untilQueued(host, 'a.txt')
  controller.abort()
  await expect(queued).rejects.toThrow(errorOf('CANCELLED'))
  first.resolve('Red.')
  await running
  await host.squeeze({ file: 'a.txt' })
  expect(host.requests.map(({ text }) => text.includes('Cancelled?'))).toEqual([false, false])
})

test('cancels while downloading, and hangs up', async () => {
  const site = await startSite({ '/': () => {} })
  await cancelWhen(await startPlugin(), { url: site.origin }, () => site.requests[0])
  await expect.poll(() => site.requests[0].socket.destroyed).toBe(true)
})

test('cancels while converting, and ends the converter', async () => {
  const host = await startPlugin({ files })
  await cancelWhen(host, { file: 'slow.pdf' }, () => host.workers[0])
  await expect.poll(() => host.liveWorkers().length).toBe(0)
})

test('cancels while streaming, even if the model does not listen, and frees its provider', async () => {
  const host = await startPlugin({ files, reply: never })
  await cancelWhen(host, { file: 'a.txt' }, () => host.requests[0])
  expect(host.requests[0].signal.aborted).toBe(true)
  host.reply = () => 'Red.'
  expect((await host.squeeze({ file: 'a.txt' })).answer).toBe('Red.')
})

test('ends a conversion that passes its time limit, and the next call works', async () => {
  const host = await startPlugin({ files })
  hasten(60, 3000)
  await expect(host.squeeze({ file: 'slow.pdf' })).rejects.toThrow(errorOf('TOO BIG', '60 s'))
  expect((await host.squeeze({ file: 'a.txt' })).answer).toBe('The answer.')
})

test('serves a short call while more long conversions wait than can run', async () => {
  const count = LONG_JOBS_AT_ONCE + 1
  const slow = Object.fromEntries(Array.from({ length: count }, (_, index) => [`${index}.pdf`, makeSlowPdf(index)]))
  const host = await startPlugin({ files: { ...files, ...slow } })
  let ended = 0
  for (const file of Object.keys(slow)) host.squeeze({ file }).catch(() => ended++)
  await expect.poll(() => host.workers.length).toBe(count)
  expect((await host.squeeze({ file: 'a.txt' })).answer).toBe('The answer.')
  expect(ended).toBe(0)
})

test('serves another call beside a slow conversion, and names a killed converter', async () => {
  const host = await startPlugin({ files })
  const slow = host.squeeze({ file: 'slow.pdf' })
  await expect.poll(() => host.workers.length).toBe(1)
  expect((await host.squeeze({ file: 'a.txt' })).answer).toBe('The answer.')
  host.workers[0].kill('SIGKILL')
  await expect(slow).rejects.toThrow(errorOf('SOURCE PROBLEM', 'converter crashed'))
})

test('unloading cancels every call and leaves no tool or process', async () => {
  const host = await startPlugin({ files, reply: never })
  const calls = Promise.allSettled([host.squeeze({ file: 'a.txt' }), host.squeeze({ file: 'slow.pdf' })])
  await expect.poll(() => host.requests.length).toBe(1)
  await host.unload()
  for (const { reason } of await calls) expect(reason.message).toMatch(errorOf('CANCELLED', 'unloaded'))
  expect(host.tools.size + host.commands.size).toBe(0)
  await expect.poll(() => host.liveWorkers().length).toBe(0)
})

test('a killed host leaves no converter behind, even a busy one', async () => {
  const script = `
    const { loadPlugin } = await import(${JSON.stringify(new URL('../support/plugin-host.ts', import.meta.url))})
    const { makeSlowPdf } = await import(${JSON.stringify(new URL('../support/slow-pdf.ts', import.meta.url))})
    const host = await loadPlugin(process.argv[1], { files: { 'a.txt': 'a', 'slow.pdf': makeSlowPdf() } })
    await host.squeeze({ file: 'a.txt' })
    host.squeeze({ file: 'slow.pdf' })
    setTimeout(() => console.log(String(host.workers[0].pid)), 500)`
  const host = spawn(process.execPath, ['--input-type=module', '-e', script, inject('packed').folder])
  const pid = Number(String(await once(host.stdout, 'data')))
  const isAlive = () => {
    try {
      // In a container, nobody may reap an orphan that has ended.
      return (
        process.kill(pid, 0) &&
        !(process.platform === 'linux' && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')))
      )
    } catch {
      return false
    }
  }
  expect(isAlive()).toBe(true)
  host.kill('SIGKILL')
  await expect.poll(isAlive).toBe(false)
})
