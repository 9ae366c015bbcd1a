import { basename } from 'node:path'
import { LRUCache } from 'lru-cache'
import { hashOf } from '../common/hash.ts'
import type { OnProgress } from '../common/progress.ts'
import { inScope } from '../common/scope.ts'
import { sum } from '../common/text.ts'
import type { JobRunner } from '../workers/protocol.ts'
import type { ConversionRequest, LoadingJobs } from './jobs.ts'
import { convertInRanges, type Opened } from './page-ranges.ts'
import { PictureReader } from './picture-reader.ts'

interface Conversion {
  entries: Promise<Opened[][]>
  unwanted: AbortController
  waiting: Set<{ onProgress?: OnProgress }>
}

const CACHE_BYTES = 64 * 2 ** 20
/** About what an entry takes beside its text. */
const ENTRY_BYTES = 500

/** Converts bytes to documents, and remembers the latest by the hash of their bytes, so that none is ever stale. */
export class DocumentCache {
  /** Finishes a document whose pictures wait for OCR. */
  readonly pictures: PictureReader
  readonly #workers: JobRunner<LoadingJobs>
  readonly #cache = new LRUCache<string, Opened[][]>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (entries) => ENTRY_BYTES + sum(entries.flat().map(bytesOf)),
  })

  readonly #converting = new Map<string, Conversion>()

  constructor(workers: JobRunner<LoadingJobs>) {
    this.#workers = workers
    this.pictures = new PictureReader(workers)
  }

  /** Calls that want the same document share one conversion, which goes on while any of them waits. */
  async open(request: ConversionRequest, signal: AbortSignal, onProgress?: OnProgress): Promise<Opened[][]> {
    const key = await keyFor(request)
    const cached = this.#cache.get(key)
    if (cached) return cached
    signal.throwIfAborted()
    const conversion = this.#converting.get(key) ?? this.#convert(key, request)
    const call = { onProgress }
    conversion.waiting.add(call)
    try {
      const entries = await inScope([signal], () => conversion.entries)
      if (!entries.flat().some(mayGoBetter)) this.#cache.set(key, entries)
      return entries
    } finally {
      conversion.waiting.delete(call)
      if (conversion.waiting.size === 0) {
        this.#converting.delete(key)
        conversion.unwanted.abort()
      }
    }
  }

  #convert(key: string, request: ConversionRequest): Conversion {
    const unwanted = new AbortController()
    const waiting: Conversion['waiting'] = new Set()
    const entries = convertInRanges(this.#workers, request, unwanted.signal, (progress) => {
      for (const { onProgress } of waiting) onProgress?.(progress)
    })
    const conversion = { entries, unwanted, waiting }
    this.#converting.set(key, conversion)
    return conversion
  }

  clear(): void {
    this.#cache.clear()
    this.pictures.clear()
  }
}

/** A worker may have died of the machine's load rather than of the file. */
const mayGoBetter = (entry: Opened): boolean => 'problem' in entry && entry.problem.code.startsWith('worker-')

const bytesOf = (entry: Opened): number =>
  ENTRY_BYTES +
  ('document' in entry ? entry.document.utf8.length + entry.document.structure.length : 0) +
  ('illustrated' in entry ? (entry.illustrated?.input.bytes.length ?? 0) : 0) +
  sum('scan' in entry && entry.scan ? [entry.scan.bytes, ...entry.scan.assembly.packs].map(({ length }) => length) : [])

function keyFor({ inputs, pages, links, room }: ConversionRequest): Promise<string> {
  const facts = inputs.map(({ bytes, writeAheadLog, name, baseUrl, ...rest }) => [
    bytes.length,
    writeAheadLog?.length,
    basename(name),
    links && baseUrl,
    rest,
  ])
  return hashOf([
    JSON.stringify([facts, pages, links, room]),
    ...inputs.flatMap(({ bytes, writeAheadLog = '' }) => [bytes, writeAheadLog]),
  ])
}
