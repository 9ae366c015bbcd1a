import { LRUCache } from 'lru-cache'
import PQueue from 'p-queue'
import { Failure } from '../common/failure.ts'
import { hashOf } from '../common/hash.ts'
import type { OnProgress } from '../common/progress.ts'
import type { PackedDocument } from '../documents/document.ts'
import { CORES_FOR_ONE_DOCUMENT, type JobRunner } from '../workers/protocol.ts'
import type { Illustrated } from './illustrated.ts'
import type { LoadingJobs } from './jobs.ts'
import { type ScanAllowance, takeFrom } from './scan-reader.ts'

const CACHE_BYTES = 8 * 2 ** 20

/** Has the large pictures of a text or deck read by OCR, and remembers each by the hash of its file. */
export class PictureReader {
  readonly #workers: JobRunner<LoadingJobs>
  readonly #packs = new LRUCache<string, Uint8Array>({ maxSize: CACHE_BYTES, sizeCalculation: ({ length }) => length })
  readonly #cores = new PQueue({ concurrency: CORES_FOR_ONE_DOCUMENT })

  constructor(workers: JobRunner<LoadingJobs>) {
    this.#workers = workers
  }

  /** The document with their text in it. Undefined where none was read, so that the first one still holds. */
  async read(
    file: Illustrated,
    allowance: ScanAllowance,
    signal: AbortSignal,
    onProgress: OnProgress,
  ): Promise<PackedDocument | undefined> {
    const parts = takeFrom(allowance, file.parts)
    if (parts.length === 0) return undefined
    const report = (): void => onProgress({ stage: 'scans', done: allowance.done, total: allowance.total })
    report()
    const { bytes } = file.input
    const hash = await hashOf([bytes])
    // A picture that ends its worker stays unread, and takes nothing else with it.
    const unlessFailed = (error: unknown): undefined => {
      if (signal.aborted || !(error instanceof Failure)) throw error
    }
    const readOne = async (part: string, index: number): Promise<{ part: string; pack: Uint8Array }[]> => {
      const key = `${hash} ${part}`
      const run = (): Promise<Uint8Array> => this.#workers.run('readPicture', { bytes, part }, signal, { isLong: true })
      const pack =
        this.#packs.get(key) ?? (await this.#cores.add(run, { signal, priority: -index }).catch(unlessFailed))
      if (pack) this.#packs.set(key, pack)
      allowance.done++
      report()
      return pack ? [{ part, pack }] : []
    }
    const read = (await Promise.all(parts.map(readOne))).flat()
    if (read.length === 0) return undefined
    return this.#workers.run('illustrate', { file, read }, signal).catch(unlessFailed)
  }

  clear(): void {
    this.#packs.clear()
  }
}
