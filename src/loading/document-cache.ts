import { extname } from 'node:path'
import { LRUCache } from 'lru-cache'
import { hashOf } from '../common/hash.ts'
import { inScope } from '../common/scope.ts'
import type { ConversionRequest, PackedDocument } from '../documents/document.ts'
import type { JobRunner } from '../workers/protocol.ts'
import type { DocumentJobs } from './jobs.ts'

interface Conversion {
  document: Promise<PackedDocument>
  unwanted: AbortController
  waiting: number
}

const CACHE_BYTES = 64 * 2 ** 20
const CACHE_DOCUMENTS = 200

/** Converts bytes to documents, and remembers the latest by the hash of their bytes, so that none is ever stale. */
export class DocumentCache {
  readonly #workers: JobRunner<DocumentJobs>
  readonly #cache = new LRUCache<string, PackedDocument>({
    max: CACHE_DOCUMENTS,
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ utf8 }) => utf8.length + 1,
  })

  readonly #converting = new Map<string, Conversion>()

  constructor(workers: JobRunner<DocumentJobs>) {
    this.#workers = workers
  }

  /** Calls that want the same document share one conversion, which goes on while any of them waits. */
  async open(request: ConversionRequest, signal: AbortSignal): Promise<PackedDocument> {
    const key = await keyFor(request)
    const cached = this.#cache.get(key)
    if (cached) return cached
    signal.throwIfAborted()
    const conversion = this.#converting.get(key) ?? this.#convert(key, request)
    conversion.waiting++
    try {
      const document = await inScope([signal], () => conversion.document)
      this.#cache.set(key, document)
      return document
    } finally {
      if (--conversion.waiting === 0) {
        this.#converting.delete(key)
        conversion.unwanted.abort()
      }
    }
  }

  #convert(key: string, request: ConversionRequest): Conversion {
    const unwanted = new AbortController()
    const conversion = { document: this.#workers.run('convert', request, unwanted.signal), unwanted, waiting: 0 }
    this.#converting.set(key, conversion)
    return conversion
  }

  clear(): void {
    this.#cache.clear()
  }
}

async function keyFor({ bytes, name, contentType, baseUrl, pages, links }: ConversionRequest): Promise<string> {
  const extension = extname(name)
  return JSON.stringify([await hashOf([bytes]), extension, contentType, pages, links, links && baseUrl])
}
