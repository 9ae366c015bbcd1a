import { LRUCache } from 'lru-cache'
import PQueue from 'p-queue'
import { Failure } from '../common/failure.ts'
import type { OnProgress } from '../common/progress.ts'
import type { ScannedPage } from '../formats/ocr/recognise.ts'
import { type PictureArea, packPages, unreadPage } from '../formats/paged/paged.ts'
import type { WaitingPicture } from '../formats/paged/pictures.ts'
import { CORES_FOR_ONE_DOCUMENT, type JobRunner } from '../workers/protocol.ts'
import type { Assembled, AssemblyRequest } from './assemble-entry.ts'
import type { LoadingJobs } from './jobs.ts'

/** A file with pages that wait for OCR. */
export interface Scan {
  bytes: Uint8Array
  /** Of these bytes alone, so that a page is known again under other `pages`, in another batch or in an archive. */
  hash: string
  scanned: number[]
  /** Large pictures among the text, which get what the call's scanned pages leave of its allowance. */
  pictures?: WaitingPicture[]
  /** What is known without OCR. */
  assembly: AssemblyRequest
}

/** How many pages one call may have read by OCR, has asked for, and has got. */
export interface ScanAllowance {
  limit: number
  total: number
  done: number
}

/** As many of `wanted` as the allowance has left, which are then counted in it. */
export function takeFrom<Item>(allowance: ScanAllowance, wanted: Item[]): Item[] {
  const taken = wanted.slice(0, Math.max(0, allowance.limit - allowance.total))
  allowance.total += taken.length
  return taken
}

const STOPPED = ['worker-timeout', 'worker-memory', 'worker-crashed']
/** Where a document has more pictures than any call may read, the rest would cost minutes and still leave a loss. */
const FIRST_OF_MANY_PICTURES = 4
const CACHE_BYTES = 16 * 2 ** 20

/** Has scanned pages read by OCR, and remembers each by the hash of its file. */
export class ScanReader {
  readonly #workers: JobRunner<LoadingJobs>
  readonly #pages = new LRUCache<string, Uint8Array>({ maxSize: CACHE_BYTES, sizeCalculation: ({ length }) => length })
  /** The document last made of each scan, which goes when `DocumentCache` lets go of the scan. */
  readonly #assembled = new WeakMap<Scan, { read: Uint8Array[]; outcome: Assembled['outcome'] }>()
  readonly #cores = new PQueue({ concurrency: CORES_FOR_ONE_DOCUMENT })

  constructor(workers: JobRunner<LoadingJobs>) {
    this.#workers = workers
  }

  /** Undefined where OCR is off. */
  async read(
    scan: Scan,
    allowance: ScanAllowance,
    signal: AbortSignal,
    onProgress: OnProgress,
  ): Promise<Assembled['outcome'] | undefined> {
    if (allowance.limit === 0) return undefined
    const { bytes, hash, scanned, pictures = [], assembly } = scan
    // Remembered pages count too, so that the same call always reads the same pages.
    const numbers = takeFrom(allowance, scanned)
    // Lets the call's other scans take their pages before any picture is given one.
    await Promise.resolve()
    const chosen = takeFrom(
      allowance,
      pictures.length > allowance.limit ? pictures.slice(0, FIRST_OF_MANY_PICTURES) : pictures,
    )
    const report = (): void => onProgress({ stage: 'scans', done: allowance.done, total: allowance.total })
    report()
    const parts: { number: number; area?: PictureArea }[] = [...numbers.map((number) => ({ number })), ...chosen]
    const read = await Promise.all(
      parts.map(async ({ number, area }, index) => {
        const key = `${hash} ${number} ${area?.box ?? ''}`
        const page = { kind: assembly.kind, bytes, number, area }
        // Another call's first page goes ahead of this one's later ones.
        const pack =
          this.#pages.get(key) ??
          (await this.#cores.add(() => this.#recognise(key, page, signal), { signal, priority: -index }))
        allowance.done++
        report()
        return pack
      }),
    )
    const outcome = await this.#assemble(scan, read, chosen, signal)
    const isUntried = numbers.length === 0 && 'problem' in outcome && outcome.problem.code === 'scan'
    return isUntried ? { problem: { code: 'scan', unread: 'over-limit' } } : outcome
  }

  /** The last of `read` are those of `pictures`. */
  async #assemble(
    scan: Scan,
    read: Uint8Array[],
    pictures: WaitingPicture[],
    signal: AbortSignal,
  ): Promise<Assembled['outcome']> {
    const last = this.#assembled.get(scan)
    if (last?.read.length === read.length && last.read.every((pack, index) => pack === read[index])) return last.outcome
    const pageCount = read.length - pictures.length
    const packs = [...scan.assembly.packs, ...read.slice(0, pageCount)]
    const seen = pictures.map(({ number, index }, at) => ({ number, index, pack: read[pageCount + at] as Uint8Array }))
    const { outcome } = await this.#workers.run('assemble', { ...scan.assembly, packs, seen }, signal)
    this.#assembled.set(scan, { read, outcome })
    return outcome
  }

  async #recognise(key: string, page: ScannedPage, signal: AbortSignal): Promise<Uint8Array> {
    try {
      const pack = this.#pages.get(key) ?? (await this.#workers.run('recognise', page, signal, { isLong: true }))
      this.#pages.set(key, pack)
      return pack
    } catch (error) {
      if (signal.aborted || !(error instanceof Failure && STOPPED.includes(error.problem.code))) throw error
      // A page that ends its worker must not take the others with it.
      return packPages([unreadPage(page.number, 'ocr-stopped')])
    }
  }

  clear(): void {
    this.#pages.clear()
  }
}
