import { createGunzip } from 'node:zlib'
import { DocumentFailure } from '../../documents/problems.ts'
import type { Format } from '../format.ts'
import { type ArchiveMember, overLimit } from './member.ts'

const CHUNK_BYTES = 256 * 1024

export const gzip: Format = {
  accepts: ({ head }) => head.startsWith('\x1f\x8b\x08'),
  async convert({ bytes, name, baseUrl }) {
    const wrapped: ArchiveMember = {
      name: name.replace(/\.tgz$/i, '.tar').replace(/\.gz$/i, ''),
      baseUrl,
      read: (maxBytes, onUnpacked) => gunzip(bytes, maxBytes, onUnpacked),
    }
    return { wrapped }
  },
}

async function gunzip(
  bytes: Uint8Array,
  maxBytes: number,
  onUnpacked?: (bytes: number) => boolean,
): Promise<Uint8Array> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of chunksOf(bytes)) {
    size += chunk.length
    if (size > maxBytes) throw overLimit('bytes')
    if (onUnpacked?.(chunk.length) !== false || chunks.length === 0) chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

async function* chunksOf(bytes: Uint8Array): AsyncGenerator<Buffer> {
  const stream = createGunzip({ chunkSize: CHUNK_BYTES }).end(bytes)
  try {
    yield* stream
    // zlib takes a zero after a stream for padding, and passes over all that follows it.
    if (bytes.subarray(stream.bytesWritten).some((byte) => byte !== 0)) throw new Error('data follows its end')
  } catch (error) {
    throw new DocumentFailure({ code: 'damaged', format: 'gzip', detail: (error as Error).message })
  }
}
