import { MAX_FILES, MAX_TEXT_BYTES } from '../common/input.ts'
import { sum } from '../common/text.ts'
import type { PackedDocument } from '../documents/document.ts'
import type { JobRunner } from '../workers/protocol.ts'
import type { LoadingJobs } from './jobs.ts'
import type { LeftOut } from './problems.ts'
import type { Sifted, Sought } from './sift.ts'

type Converted = { label: string; document: PackedDocument; scan?: unknown }

/** A document, and its place among what its file holds. */
interface Slot {
  list: (Converted | LeftOut)[]
  index: number
  file: Converted
}

type Match = Slot & Extract<Sifted, { terms: unknown }>

/** What a search keeps of one source: no more files than any call may have, and text that leaves room for others. */
const KEPT = { files: MAX_FILES, bytes: MAX_TEXT_BYTES / 2 }
/** The matches may grow this far past the bound, so that they are not sorted after every batch. */
const SLACK = 1.25
/** A message with more would stall the host while it is written. */
export const FILES_PER_JOB = 500

const bytesOf = ({ file }: Slot): number => file.document.utf8.length

/** Lets go of the files of one source that do not match, and of a search's weakest matches where they are too many. */
export class Sieve {
  /** The text that it holds, apart from what a worker is looking at. */
  bytes = 0
  /** Stand in the lists for matches that were let go. */
  readonly setAside = new Set<object>()
  readonly sought: Sought
  readonly #workers: JobRunner<LoadingJobs>
  readonly #kept: typeof KEPT
  readonly #filesWithTerm = new Map<string, number>()
  #unsifted: Slot[] = []
  #matches: Match[] = []
  #isOn = false

  constructor(workers: JobRunner<LoadingJobs>, sought: Sought, kept = KEPT) {
    this.#workers = workers
    this.sought = sought
    this.#kept = kept
  }

  /** Changes the lists in place. Nothing is dropped until `start` is first true, and then earlier lists are too. */
  async add(lists: Slot['list'][], start: boolean, signal: AbortSignal): Promise<void> {
    for (const list of lists)
      for (const [index, file] of list.entries()) {
        if (!('document' in file)) continue
        this.bytes += file.document.utf8.length
        // OCR may yet find a match in a scan.
        if (!file.scan) this.#unsifted.push({ list, index, file })
      }
    this.#isOn ||= start
    if (!this.#isOn) return
    const slots = this.#unsifted
    this.#unsifted = []
    this.bytes -= sum(slots.map(bytesOf))
    while (slots.length > 0) await this.#sift(slots.splice(0, FILES_PER_JOB), signal)
  }

  /** Keeps the best matches that fit. A term counts for more the fewer files hold it. */
  trim(slack = 1): void {
    const { files, bytes } = this.#kept
    if (!this.#isOn || 'find' in this.sought) return
    if (this.#matches.length <= files * slack && this.bytes <= bytes * slack) return
    const scoreOf = ({ terms }: Match): number =>
      sum(terms.map(({ text, weight }) => weight / Math.log2(1 + (this.#filesWithTerm.get(text) ?? 1))))
    const ranked = this.#matches
      .map((match) => ({ match, score: scoreOf(match) }))
      .sort((a, b) => b.score - a.score || (a.match.file.label < b.match.file.label ? -1 : 1))
    this.#matches = []
    let room = bytes
    for (const { match } of ranked) {
      if (this.#matches.length === 0 || (this.#matches.length < files && bytesOf(match) <= room)) {
        room -= bytesOf(match)
        this.#matches.push(match)
        continue
      }
      const standIn: LeftOut = { label: match.file.label, problem: { code: 'file-too-big', limitBytes: bytes } }
      match.list[match.index] = standIn
      this.setAside.add(standIn)
      this.bytes -= bytesOf(match)
    }
  }

  async #sift(slots: Slot[], signal: AbortSignal): Promise<void> {
    const files = slots.map(({ file }) => file)
    const outcomes = await this.#workers.run('sift', { sought: this.sought, files }, signal)
    for (const [at, outcome] of outcomes.entries()) {
      const slot = slots[at] as Slot
      if ('problem' in outcome) {
        slot.list[slot.index] = { label: slot.file.label, ...outcome }
        continue
      }
      this.bytes += bytesOf(slot)
      this.#matches.push({ ...slot, ...outcome })
      for (const { text } of outcome.terms) this.#filesWithTerm.set(text, (this.#filesWithTerm.get(text) ?? 0) + 1)
    }
    this.trim(SLACK)
  }
}
