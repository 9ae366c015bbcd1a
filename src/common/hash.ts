import { createHash } from 'node:crypto'
import { setImmediate as nextTurn } from 'node:timers/promises'

const SLICE_LENGTH = 2 ** 20

/** Lets the event loop turn between slices, since an input may be tens of megabytes. */
export async function hashOf(inputs: (string | Uint8Array)[]): Promise<string> {
  const hash = createHash('sha256')
  for (const input of inputs) {
    for (let at = 0; at < input.length; at += SLICE_LENGTH) {
      if (input.length > SLICE_LENGTH) await nextTurn()
      hash.update(
        typeof input === 'string' ? input.slice(at, at + SLICE_LENGTH) : input.subarray(at, at + SLICE_LENGTH),
      )
    }
  }
  return hash.digest('hex')
}
