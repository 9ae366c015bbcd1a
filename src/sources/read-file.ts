import type { SourceBytes } from '../common/input.ts'
import { SourceFailure } from './problems.ts'
import type { FileEntry, FileResolver } from './source.ts'

const SQLITE = { signature: Buffer.from('SQLite format 3\0'), journalAt: 18, withLog: 2, logHeaderBytes: 32 }
const MAX_TRIES = 3

/** A SQLite database that is in use keeps its latest changes in a `-wal` file beside it, which is read with it. */
export async function readFile(
  entry: FileEntry,
  resolveFile: FileResolver,
  signal: AbortSignal,
): Promise<Pick<SourceBytes, 'bytes' | 'writeAheadLog'>> {
  let bytes = await entry.read(signal)
  if (!mayHaveLog(bytes)) return { bytes }
  const readLog = async (): Promise<Uint8Array | undefined> =>
    (await resolveFile(`${entry.realPath}-wal`, signal))?.read(signal)
  let log = await readLog()
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const before = headerOf(log)
    bytes = await entry.read(signal)
    log = await readLog()
    // A log that starts afresh gets a new header, and may not belong to the database as it was just read.
    if (before.equals(headerOf(log))) return { bytes, writeAheadLog: log }
  }
  throw new SourceFailure({ code: 'file-unreadable', detail: 'the database keeps changing while it is read' })
}

const mayHaveLog = (bytes: Uint8Array): boolean =>
  bytes[SQLITE.journalAt] === SQLITE.withLog && SQLITE.signature.equals(bytes.subarray(0, SQLITE.signature.length))

const headerOf = (log: Uint8Array | undefined): Buffer => Buffer.from(log?.subarray(0, SQLITE.logHeaderBytes) ?? [])
