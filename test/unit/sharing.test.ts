import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { packDocument } from '../../src/documents/document.ts'
import { DocumentCache } from '../../src/loading/document-cache.ts'
import { MemoryBudget } from '../../src/loading/memory-budget.ts'
import { documentOf, problemOf } from '../support/convert.ts'

const MIB = 2 ** 20

test('calls share one conversion, which stops only when all have left', async () => {
  const jobs = []
  const run = (_name, _input, signal) => new Promise((resolve) => jobs.push({ signal, resolve }))
  const documents = new DocumentCache({ run })
  const open = (text) => {
    const call = new AbortController()
    return {
      call,
      result: documents.open({ inputs: [{ bytes: Buffer.from(text), name: 'a.pdf' }], links: false }, call.signal),
    }
  }
  const [first, ...others] = Array.from({ length: 6 }, () => open('same'))
  const lone = open('other')
  await nextTurn()
  for (const { call, result } of [first, lone]) {
    call.abort()
    expect(await problemOf(result)).toEqual({ code: 'cancelled' })
  }
  expect(jobs.map(({ signal }) => signal.aborted)).toEqual([false, true])
  const entries = [[{ path: '', document: packDocument(documentOf('PDF', 'Text')) }]]
  jobs[0].resolve(entries)
  expect(await Promise.all(others.map(({ result }) => result))).toEqual(Array(5).fill(entries))
})

test('large material waits for room, while small material and the oldest call never do', async () => {
  const budget = new MemoryBudget(100 * MIB)
  const admitted = []
  const start = (name, mebibytes) => {
    const call = new AbortController()
    const share = budget.shareUntil(call.signal)
    const reserved = problemOf(share.reserve(mebibytes * MIB).then(() => admitted.push(name)))
    return { call, share, reserved }
  }
  const [oldest, , third, fourth] = ['a', 'b', 'c', 'd'].map((name) => start(name, 40))
  await oldest.share.reserve(90 * MIB)
  await start('small', 0.5).reserved
  expect(admitted).toEqual(['a', 'b', 'small'])

  fourth.call.abort('stopped')
  expect(await fourth.reserved).toBe('stopped')
  oldest.call.abort()
  await third.reserved
  expect(admitted).toEqual(['a', 'b', 'small', 'c'])
})
