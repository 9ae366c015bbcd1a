import { setImmediate as nextTurn } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { expect, test } from 'vitest'
import { inScope } from '../../src/common/scope.ts'

setFlagsFromString('--expose-gc')
const collectGarbage = runInNewContext('gc')

test("a provider that keeps an ended call's signal does not keep its material", async () => {
  async function startCall() {
    const material = { text: 'Many megabytes' }
    const read = async () => {
      const signal = await inScope([], async (scoped) => scoped)
      return material.text && signal
    }
    return { signal: await read(), material: new WeakRef(material) }
  }
  const { signal, material } = await startCall()
  await nextTurn()
  collectGarbage()
  expect([signal.aborted, material.deref()]).toEqual([true, undefined])
})
