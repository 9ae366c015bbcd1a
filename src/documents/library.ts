import { LRUCache } from 'lru-cache'
import { hashOf } from '../common/hash.ts'
import type { JobRunner } from '../converter/protocol.ts'
import type { ConversionRequest, PackedDocument } from './document.ts'
import type { DocumentJobs } from './jobs.ts'

const CACHE_BYTES = 64 * 2 ** 20
const CACHE_DOCUMENTS = 200

/** Converts bytes to documents, and remembers the latest by the hash of their bytes, so that none is ever stale. */
export class Library {
  readonly #converter: JobRunner<DocumentJobs>
  readonly #cache = new LRUCache<string, PackedDocument>({
    max: CACHE_DOCUMENTS,
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ utf8 }) => utf8.length + 1,
  })

  constructor(converter: JobRunner<DocumentJobs>) {
    this.#converter = converter
  }

  async open(request: ConversionRequest, signal: AbortSignal): Promise<PackedDocument> {
    const key = await keyFor(request)
    const document = this.#cache.get(key) ?? (await this.#converter.run('convert', request, signal))
    this.#cache.set(key, document)
    return document
  }

  clear(): void {
    this.#cache.clear()
  }
}

async function keyFor({ bytes, name, contentType, baseUrl, pages, links }: ConversionRequest): Promise<string> {
  const extension = /\.\w+$/.exec(name)?.[0]
  return JSON.stringify([await hashOf([bytes]), extension, contentType, pages, links, links && baseUrl])
}
