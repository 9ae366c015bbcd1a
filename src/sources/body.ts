import type { Transform } from 'node:stream'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { createBrotliDecompress, createGunzip, createInflate, createInflateRaw } from 'node:zlib'
import type { Response } from 'undici'
import { MAX_DOWNLOAD_BYTES } from '../common/input.ts'
import { SourceFailure } from './problems.ts'
import type { Wire } from './wire.ts'

/** Not zstd: Node's decoder takes half a stream for a whole one. */
export const ACCEPTED_CODINGS = 'br, gzip, deflate'
const MAX_CODINGS = 5
const BYTES_PER_TURN = 2 ** 20

const notWhole = (detail: string): SourceFailure => new SourceFailure({ code: 'unreachable', detail })
const tooBig = (): SourceFailure => new SourceFailure({ code: 'download-too-big', limitBytes: MAX_DOWNLOAD_BYTES })

/** The whole body, decompressed. Fails on any sign that only a part arrived. */
export async function readBody({ headers, body }: Response, wire: Wire, signal: AbortSignal): Promise<Buffer> {
  if (Number(headers.get('content-length')) > MAX_DOWNLOAD_BYTES) throw tooBig()
  let bytes = await collect(body ?? [], signal)
  const endsByClosing = !headers.has('content-length') && !headers.has('transfer-encoding')
  if (endsByClosing && wire.wasReset) throw notWhole('the connection was reset before the page ended')
  const range = headers.get('content-range')
  if (range && isPartial(range, bytes.length)) throw notWhole(`the server sent only a part of the page: ${range}`)
  if (wire.codings.length > MAX_CODINGS) throw notWhole('the page is compressed too many times over')
  for (const coding of wire.codings.toReversed()) {
    const decoder = decoderFor(coding, bytes)
    if (!decoder) continue
    bytes = await collect(decoder.end(bytes), signal).catch((error) => {
      throw error instanceof SourceFailure ? error : notWhole(`the page's ${coding} data is cut short or damaged`)
    })
  }
  return bytes
}

/** Ranges in other units, such as an API's `items 0-9/50`, describe a whole reply. */
function isPartial(range: string, byteCount: number): boolean {
  const [, first, total] = /^bytes[ =](\d+)-\d+\/(\d+|\*)$/i.exec(range) ?? []
  return first !== undefined && (Number(first) !== 0 || Number(total) !== byteCount)
}

/** Undefined for the likes of `identity` and `utf-8`, which servers put on plain bodies. */
function decoderFor(coding: string, bytes: Buffer): Transform | undefined {
  if (coding === 'gzip' || coding === 'x-gzip') return createGunzip()
  if (coding === 'br') return createBrotliDecompress()
  // Servers send this one with or without zlib's header, whose low four bits are 8.
  if (coding === 'deflate') return (bytes[0] ?? 0) % 16 === 8 ? createInflate() : createInflateRaw()
  if (coding === 'zstd') throw notWhole('the server sent zstd data unasked, and it cannot be checked for completeness')
  return undefined
}

async function collect(stream: AsyncIterable<Uint8Array> | Uint8Array[], signal: AbortSignal): Promise<Buffer> {
  const chunks: Uint8Array[] = []
  let byteCount = 0
  for await (const chunk of stream) {
    signal.throwIfAborted()
    byteCount += chunk.length
    if (byteCount > MAX_DOWNLOAD_BYTES) throw tooBig()
    chunks.push(chunk)
  }
  return joinChunks(chunks, byteCount)
}

/** `Buffer.concat` would stall the event loop on a large body. */
async function joinChunks(chunks: Uint8Array[], byteCount: number): Promise<Buffer> {
  const bytes = Buffer.alloc(byteCount)
  let filledBytes = 0
  let pauseAt = BYTES_PER_TURN
  for (const chunk of chunks) {
    bytes.set(chunk, filledBytes)
    filledBytes += chunk.length
    if (filledBytes < pauseAt) continue
    pauseAt = filledBytes + BYTES_PER_TURN
    await nextTurn()
  }
  return bytes
}
