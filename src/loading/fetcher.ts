import PQueue from 'p-queue'
import type { OnProgress } from '../common/progress.ts'
import { sum } from '../common/text.ts'
import type { PackedDocument, Range } from '../documents/document.ts'
import { SourceFailure } from '../sources/problems.ts'
import { type FileEntry, MAX_FILE_BYTES, MAX_TEXT_BYTES } from '../sources/source.ts'
import type { DocumentCache } from './document-cache.ts'
import type { MemoryBudget, MemoryShare } from './memory-budget.ts'
import { type LeftOut, LoadingFailure, loadProblemOf } from './problems.ts'
import type { ScanAllowance, ScanReader } from './scan-reader.ts'
import type { Wanted } from './unpack.ts'

export interface FetcherParts {
  documents: DocumentCache
  memory: MemoryBudget
  scans: ScanReader
}

interface FetchRequest {
  pages?: Range[]
  links: boolean
  settings: { ocrPages: number }
  signal: AbortSignal
  onProgress: OnProgress
}

export interface Fetchable {
  label: string
  /** The memory to set aside before it is fetched. */
  maxBytes: number
  fetch(): Promise<Wanted>
}

type Opened = { label: string; container?: string; document: PackedDocument } | LeftOut

/** Enough to keep the four download slots busy while two batches are converted. */
const BATCHES_AT_ONCE = 6
const BATCH = { files: 100, bytes: 2 ** 20 }
export const READS_AT_ONCE = 16

export function fetchableFile(
  label: string,
  entry: FileEntry,
  how: Pick<Wanted, 'isNamed' | 'only'>,
  signal: AbortSignal,
): Fetchable {
  const { type, size = MAX_FILE_BYTES } = entry
  return {
    label,
    maxBytes: size > MAX_FILE_BYTES ? 0 : size,
    async fetch() {
      if (type !== 'file') throw new SourceFailure({ code: 'not-a-file' })
      if (size > MAX_FILE_BYTES)
        throw new SourceFailure({ code: 'file-too-big', limitBytes: MAX_FILE_BYTES, bytes: size })
      return { bytes: await entry.read(signal), name: label, ...how }
    },
  }
}

/** Fetches and converts the files of one call, within its limits on memory and text. */
export class Fetcher {
  readonly #documents: DocumentCache
  readonly #memory: MemoryShare
  readonly #scans: ScanReader
  readonly #scanAllowance: ScanAllowance
  readonly #request: FetchRequest
  readonly #batches = new PQueue({ concurrency: BATCHES_AT_ONCE })
  readonly #reads = new PQueue({ concurrency: READS_AT_ONCE })
  readonly #files = { done: 0, total: 0 }
  #textBytes = 0

  constructor({ documents, memory, scans }: FetcherParts, request: FetchRequest) {
    this.#documents = documents
    this.#memory = memory.shareUntil(request.signal)
    this.#request = request
    this.#scans = scans
    this.#scanAllowance = { limit: request.settings.ocrPages, total: 0, done: 0 }
  }

  /** What each holds, in order. A member's label is its path under that of its archive. */
  async open(fetchables: Fetchable[]): Promise<Opened[]> {
    const { signal } = this.#request
    this.#files.total += fetchables.length
    const opened = batchesOf(fetchables).map((batch) => this.#batches.add(() => this.#openBatch(batch), { signal }))
    return (await Promise.all(opened)).flat()
  }

  async #openBatch(batch: Fetchable[]): Promise<Opened[]> {
    const { signal, onProgress } = this.#request
    const reservedBytes = sum(batch.map(({ maxBytes }) => maxBytes))
    await this.#memory.reserve(reservedBytes)
    const fetched = await Promise.all(
      batch.map(({ label, fetch }) =>
        this.#reads.add(fetch).then(
          (input) => ({ label, input }),
          (error) => ({ label, problem: loadProblemOf(error, signal) }),
        ),
      ),
    )
    onProgress(this.#files.total > 1 ? { stage: 'files', ...this.#files } : { stage: 'converting' })
    const opened = await this.#convert(fetched.filter((each) => 'input' in each))
    this.#files.done += batch.length

    const textBytes = sum(opened.map((each) => ('document' in each ? each.document.utf8.length : 0)))
    this.#memory.adjust(textBytes - reservedBytes)
    this.#textBytes += textBytes
    if (this.#textBytes > MAX_TEXT_BYTES)
      throw new LoadingFailure({ code: 'too-much-text', limitBytes: MAX_TEXT_BYTES })
    return [...opened, ...fetched.filter((each) => 'problem' in each)]
  }

  async #convert(files: { label: string; input: Wanted }[]): Promise<Opened[]> {
    const { pages, links, signal, onProgress } = this.#request
    if (files.length === 0) return []
    try {
      const inputs = files.map(({ input }) => input)
      const entries = await this.#documents.open({ inputs, pages, links }, signal, onProgress)
      const opened = files.flatMap(({ label }, index) =>
        (entries[index] ?? []).map(async ({ path, scan, ...outcome }) => ({
          ...(path ? { label: `${label}/${path}`, container: label } : { label }),
          ...((scan && (await this.#scans.read(scan, this.#scanAllowance, signal, onProgress))) ?? outcome),
        })),
      )
      return await Promise.all(opened)
    } catch (error) {
      const problem = loadProblemOf(error, signal)
      if (files.length === 1) return files.map(({ label }) => ({ label, problem }))
      // One file that exhausts the worker must not take the others with it.
      return (await Promise.all(files.map((file) => this.#convert([file])))).flat()
    }
  }
}

function batchesOf(fetchables: Fetchable[]): Fetchable[][] {
  const batches: Fetchable[][] = []
  let bytes = Infinity
  for (const fetchable of fetchables) {
    bytes += fetchable.maxBytes
    if (bytes > BATCH.bytes || batches.at(-1)?.length === BATCH.files) {
      batches.push([])
      bytes = fetchable.maxBytes
    }
    batches.at(-1)?.push(fetchable)
  }
  return batches
}
