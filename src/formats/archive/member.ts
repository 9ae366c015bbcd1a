import { MAX_FILES } from '../../common/input.ts'
import { DocumentFailure, type DocumentProblem } from '../../documents/problems.ts'
import type { Member } from '../format.ts'

/** What an archive knows of a member beyond its name and bytes. */
export interface ArchiveMember extends Member {
  /** As declared. `read` never unpacks more than this. */
  size?: number
  isLink?: boolean
  /** The name that it shared with another member, by which it is still judged. */
  sharedName?: string
  /** It stands for whatever followed the place where the archive breaks off, and `read` says why. */
  isLostRest?: boolean
  /**
   * A member with no `size` tells `onUnpacked` of each piece. Once that returns false the rest is only counted, and
   * what comes back is the start alone. One that breaks off tells `onCut` and gives what it has. Without `onCut` it
   * is damaged.
   */
  read(
    maxBytes: number,
    onUnpacked?: (bytes: number) => boolean,
    onCut?: (problem: DocumentProblem) => void,
  ): Uint8Array | Promise<Uint8Array>
}

/** Counts folders too, and files that are left out, such as those of node_modules. */
export const MAX_LISTED = 10 * MAX_FILES

export const overLimit = (limit: 'files' | 'bytes' | 'depth'): DocumentFailure =>
  new DocumentFailure({ code: 'archive-over-limit', limit })
