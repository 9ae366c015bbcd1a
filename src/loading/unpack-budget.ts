import { MAX_FILES, MAX_TEXT_BYTES } from '../common/input.ts'
import { MAX_LISTED } from '../formats/archive/member.ts'

/** How much a job may unpack before it has to ask the host, which alone knows what else is in memory. */
export interface Room {
  bytes: number
  files: number
}

/** The least that an input holds, as far as it was looked at. `textBytes` is the part known to be plain text. */
export type Needs = Room & { textBytes: number }

/** A file in a compressed tar is counted twice: once in the tar, and once as itself. */
export const MAX_UNPACKED_BYTES = 2 * MAX_TEXT_BYTES

/** Ends the unpacking of a whole input, where a `DocumentFailure` costs one member. */
export class UnpackingStopped extends Error {
  readonly reason: { limit: 'files' | 'bytes' } | { needs: Needs }

  constructor(reason: UnpackingStopped['reason']) {
    super('unpacking stopped')
    this.reason = reason
  }
}

/** What one input has used, of the fixed limits and of the room that its job was given. */
export class UnpackBudget {
  /** Of the innermost files alone: an archive gives way to its members. */
  readonly held: Room = { bytes: 0, files: 0 }
  readonly #room: Room
  readonly #left = {
    listed: MAX_LISTED,
    files: MAX_FILES,
    unpackedBytes: MAX_UNPACKED_BYTES,
    textBytes: MAX_TEXT_BYTES,
  }

  constructor(room: Room, maxFiles = MAX_FILES) {
    this.#left.files = maxFiles
    this.#room = room
  }

  spend(budget: 'listed' | 'files' | 'unpackedBytes' | 'textBytes', amount: number): void {
    this.#left[budget] -= amount
    if (this.#left[budget] < 0)
      throw new UnpackingStopped({ limit: budget === 'listed' || budget === 'files' ? 'files' : 'bytes' })
  }

  hasRoomFor(bytes: number): boolean {
    return this.held.bytes + bytes <= this.#room.bytes
  }

  hold({ bytes, files }: Room, textBytes = 0): void {
    this.held.bytes += bytes
    this.held.files += files
    if (!this.hasRoomFor(0) || this.held.files > this.#room.files)
      throw new UnpackingStopped({ needs: { ...this.held, textBytes } })
  }

  release({ bytes, files }: Room): void {
    this.held.bytes -= bytes
    this.held.files -= files
  }
}
