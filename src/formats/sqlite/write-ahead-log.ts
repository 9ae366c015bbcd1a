import { MAX_FILE_BYTES } from '../../common/input.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import { asBuffer } from '../format.ts'

// The layout is that of https://sqlite.org/fileformat2.html#walformat. SQLite in memory cannot open a log itself.
const HEADER = { bytes: 32, pageBytes: 8, salt: 16, checksum: 24 }
const FRAME = { bytes: 24, pagesAfterCommit: 4, salt: 8, checksum: 16 }
const MAGIC = { littleEndian: 0x377f0682, bigEndian: 0x377f0683 }
/** The file and its log together, and as much again for free pages, which neither need hold. */
const MAX_DATABASE_BYTES = 4 * MAX_FILE_BYTES

/** The database as it stands after the last transaction that its log holds whole. */
export function withLogApplied(database: Uint8Array, logBytes: Uint8Array): Uint8Array {
  const log = asBuffer(logBytes)
  const frames = validFrames(log)
  const pagesAfter = (frame: Buffer): number => frame.readUInt32BE(FRAME.pagesAfterCommit)
  const last = frames.findLast((frame) => pagesAfter(frame) > 0)
  if (!last) return database
  const pageBytes = last.length - FRAME.bytes
  if (pagesAfter(last) * pageBytes > MAX_DATABASE_BYTES)
    throw new DocumentFailure({ code: 'damaged', format: 'SQLite', detail: 'its -wal file gives an impossible size' })
  const applied = new Uint8Array(pagesAfter(last) * pageBytes)
  applied.set(database.subarray(0, applied.length))
  for (const frame of frames.slice(0, frames.indexOf(last) + 1)) {
    const start = (frame.readUInt32BE(0) - 1) * pageBytes
    if (start >= 0 && start < applied.length) applied.set(frame.subarray(FRAME.bytes), start)
  }
  return applied
}

/** A log is reused from its start, so it ends where a frame has an older salt or breaks the running checksum. */
function validFrames(log: Buffer): Buffer[] {
  if (log.length < HEADER.bytes || !Object.values(MAGIC).includes(log.readUInt32BE(0))) return []
  const isBigEndian = log.readUInt32BE(0) === MAGIC.bigEndian
  const wordAt = (at: number): number => (isBigEndian ? log.readUInt32BE(at) : log.readUInt32LE(at))
  let [first, second] = [0, 0]
  const addUp = (start: number, end: number): void => {
    for (let at = start; at + 8 <= end; at += 8) {
      first = (first + wordAt(at) + second) >>> 0
      second = (second + wordAt(at + 4) + first) >>> 0
    }
  }
  const sumsTo = (at: number): boolean => log.readUInt32BE(at) === first && log.readUInt32BE(at + 4) === second

  addUp(0, HEADER.checksum)
  if (!sumsTo(HEADER.checksum)) return []
  const frameBytes = FRAME.bytes + log.readUInt32BE(HEADER.pageBytes)
  const frames: Buffer[] = []
  for (let at = HEADER.bytes; at + frameBytes <= log.length; at += frameBytes) {
    addUp(at, at + FRAME.salt)
    addUp(at + FRAME.bytes, at + frameBytes)
    if (log.readBigUInt64BE(at + FRAME.salt) !== log.readBigUInt64BE(HEADER.salt) || !sumsTo(at + FRAME.checksum)) break
    frames.push(log.subarray(at, at + frameBytes))
  }
  return frames
}
