import { FINGERPRINT_BYTES } from './fingerprints.ts'

/** What has been counted in one conversation. */
export interface Remembered {
  /** A hash of its id. */
  conversation: string
  /** Base64 of entries, the oldest first: a fingerprint, and a byte for the share of its piece that was counted. */
  entries: string
}

/** From a fingerprint to a share, of which `ALL` is the whole piece. */
export type Shares = Map<number, number>

export const ALL = 255
const ENTRY_BYTES = FINGERPRINT_BYTES + 1
/** Base64 needs no padding for an entry, so lists of them are joined and cut as text. */
const ENTRY_CHARS = (ENTRY_BYTES * 4) / 3
const MAX_ENTRIES = { conversation: 32_768, all: 65_536 }
const MAX_CONVERSATIONS = 200

export function encodeShares(shares: Shares): string {
  const bytes = Buffer.alloc(shares.size * ENTRY_BYTES)
  let at = 0
  for (const [fingerprint, share] of shares)
    at = bytes.writeUInt8(share, bytes.writeUIntBE(fingerprint, at, FINGERPRINT_BYTES))
  return bytes.toString('base64')
}

export function decodeShares(entries: string): Shares {
  const bytes = Buffer.from(entries, 'base64')
  const shares: Shares = new Map()
  for (let at = 0; at + ENTRY_BYTES <= bytes.length; at += ENTRY_BYTES)
    shares.set(bytes.readUIntBE(at, FINGERPRINT_BYTES), bytes.readUInt8(at + FINGERPRINT_BYTES))
  return shares
}

/** Past the bounds, a conversation's oldest entries go, and the conversations that were last added to longest ago. */
export function addRemembered(earlier: Remembered[] = [], later: Remembered[] = []): Remembered[] {
  const joined = new Map<string, string>()
  for (const { conversation, entries } of [...earlier, ...later]) {
    const before = joined.get(conversation) ?? ''
    joined.delete(conversation)
    joined.set(conversation, (before + entries).slice(-MAX_ENTRIES.conversation * ENTRY_CHARS))
  }
  const kept: Remembered[] = []
  let room = MAX_ENTRIES.all * ENTRY_CHARS
  for (const [conversation, entries] of [...joined].slice(-MAX_CONVERSATIONS).reverse()) {
    room -= entries.length
    if (room >= 0) kept.unshift({ conversation, entries })
  }
  return kept
}
