import { setImmediate as nextTurn } from 'node:timers/promises'
import { MAX_FILE_BYTES } from '../../common/input.ts'
import { parentOf } from '../paths.ts'

/** Reads git's index, as https://git-scm.com/docs/gitformat-index describes it. */

const HEADER_BYTES = 12
/** An entry's times, device, inode, mode, owner and size. */
const STAT_BYTES = 40
const HAS_MORE_FLAGS = 0x4000
/** A few milliseconds of work, after which the host gets a turn. */
const ENTRIES_PER_TURN = 2000

interface IndexSource {
  /** A file in the repository's own folder. */
  read(name: string): Promise<Buffer | undefined>
  hashBytes: number
  /** Gives one spelling to names that git takes for the same. */
  fold(path: string): string
}

/** The files that git tracks, and their folders with a closing "/". Rejects if the index is damaged. */
export async function trackedPaths({ read, hashBytes, fold }: IndexSource): Promise<Set<string>> {
  const index = await parseIndex(await read('index'), hashBytes)
  let { names } = index
  // A split index holds only the changes to a shared one.
  if (index.link) {
    const shared = await parseIndex(await read(`sharedindex.${index.link.toString('hex', 0, hashBytes)}`), hashBytes)
    const deleted = bitsOf(index.link.subarray(hashBytes), shared.names.length)
    names = names.concat(shared.names.filter((_, position) => !deleted[position]))
  }
  const paths = new Set<string>()
  for (const [count, name] of names.entries()) {
    if (count % ENTRIES_PER_TURN === 0) await nextTurn()
    for (let path = fold(name); path && !paths.has(path); path = parentOf(path)) paths.add(path)
  }
  return paths
}

async function parseIndex(bytes: Buffer | undefined, hashBytes: number): Promise<{ names: string[]; link?: Buffer }> {
  if (!bytes) return { names: [] }
  const version = bytes.readUInt32BE(4)
  if (bytes.toString('latin1', 0, 4) !== 'DIRC' || version < 2 || version > 4) throw new RangeError('Not a git index')
  const names: string[] = []
  let at = HEADER_BYTES
  let name: Buffer = Buffer.alloc(0)
  let nameBytes = 0
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    if (left % ENTRIES_PER_TURN === 0) await nextTurn()
    const start = at
    at += STAT_BYTES + hashBytes
    at += bytes.readUInt16BE(at) & HAS_MORE_FLAGS ? 4 : 2
    // Version 4 gives how many bytes to drop from the name before, and then only the new ending.
    let dropped = -1
    for (let hasMore = version === 4; hasMore; hasMore = bytes.readUInt8(at++) >= 128)
      dropped = (dropped + 1) * 128 + (bytes.readUInt8(at) % 128)
    const end = bytes.indexOf(0, at)
    const ending = bytes.subarray(at, end)
    name = version === 4 ? Buffer.concat([name.subarray(0, name.length - dropped), ending]) : ending
    nameBytes += name.length
    if (end < 0 || nameBytes > MAX_FILE_BYTES) throw new RangeError('A damaged git index')
    names.push(name.toString())
    at = version === 4 ? end + 1 : start + Math.ceil((end + 1 - start) / 8) * 8
  }
  for (; at + 8 <= bytes.length - hashBytes; at += 8 + bytes.readUInt32BE(at + 4))
    if (bytes.toString('latin1', at, at + 4) === 'link')
      return { names, link: bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at + 4)) }
  return { names }
}

/** Unpacks an EWAH bitmap: each marker word gives a run of equal words, and how many plain words follow it. */
function bitsOf(bitmap: Buffer, count: number): Uint8Array {
  const bits = new Uint8Array(count)
  const end = bitmap.length && 8 + 8 * bitmap.readUInt32BE(4)
  for (let at = 8, position = 0; at < end && position < count; at += 8) {
    const marker = bitmap.readBigUInt64BE(at)
    const run = 64 * Number((marker >> 1n) & 0xffffffffn)
    bits.fill(Number(marker & 1n), position, position + run)
    position += run
    for (let plain = Number(marker >> 33n); plain > 0 && position < count; plain--) {
      at += 8
      const word = bitmap.readBigUInt64BE(at)
      for (let bit = 0n; bit < 64n; bit++) bits[position++] = Number((word >> bit) & 1n)
    }
  }
  return bits
}
