import { DocumentFailure } from '../../documents/problems.ts'
import { controlsIn, hasBinarySignature } from '../binary.ts'
import type { Format, Sniffed } from '../format.ts'
import { withLogApplied } from './write-ahead-log.ts'

const SIGNATURE = 'SQLite format 3\0'
const SMALLEST_PAGE_BYTES = 512
/** Random bytes have twice this share of control characters, and text has next to none. */
const RANDOM_CONTROL_SHARE = 0.05

export const sqlite: Format = {
  traits: { isTyped: true },
  accepts: async (input) => input.head.startsWith(SIGNATURE) || (await looksEncrypted(input)),
  async convert({ head, bytes, writeAheadLog }, options) {
    if (!head.startsWith(SIGNATURE))
      throw new DocumentFailure({ code: 'damaged', format: 'SQLite', detail: 'it is encrypted, or is no database' })
    const current = writeAheadLog ? withLogApplied(bytes, writeAheadLog) : bytes
    return { contents: await (await import('./read-database.ts')).readDatabase(current, options) }
  },
}

/** Encryption hides the signature too, which leaves a database's name on whole pages of random bytes. */
const looksEncrypted = async (input: Sniffed): Promise<boolean> =>
  /\.(?:sqlite3?|db3?)$/i.test(input.name) &&
  input.bytes.length % SMALLEST_PAGE_BYTES === 0 &&
  controlsIn(input).length > input.head.length * RANDOM_CONTROL_SHARE &&
  !(await hasBinarySignature(input))
