import type { Transform } from 'node:stream'
import { createGunzip, createZstdDecompress } from 'node:zlib'
import { DocumentFailure } from '../../documents/problems.ts'
import { asBuffer } from '../format.ts'

export type Compression = keyof typeof DECODERS
type Take = (chunk: Uint8Array) => void

/** The bytes end where more must follow. */
class CutShort extends Error {}

const CHUNK_BYTES = 256 * 1024
const DECODERS = { gzip: gunzip, xz: unxz, zstd: unzstd, bzip2: bunzip }
const XZ_START = Buffer.from('\xfd7zXZ\0', 'latin1')
const XZ_END = 'YZ'
const XZ_OUT_OF_INPUT = 'error code 8'
const XZ_UNSUPPORTED = 'error code 6'
const ZSTD = { frame: 0xfd2fb528, notes: 0x184d2a5, repeatedByteBlock: 1 }

/** Hands over every stream of the file, piece by piece. What `take` throws stops the work, and is thrown on. */
export async function decompress(format: Compression, bytes: Uint8Array, take: Take): Promise<{ isCut: boolean }> {
  let isStopped = false
  try {
    await DECODERS[format](asBuffer(bytes), (chunk) => {
      if (isStopped || chunk.length === 0) return
      isStopped = true
      take(chunk)
      isStopped = false
    })
    return { isCut: false }
  } catch (error) {
    if (isStopped) throw error
    if (error instanceof CutShort) return { isCut: true }
    throw new DocumentFailure({ code: 'damaged', format, detail: (error as Error).message })
  }
}

/** Where the zeros begin with which a file may be padded. */
const paddingStart = (bytes: Buffer): number => bytes.findLastIndex((byte) => byte !== 0) + 1

/** It is ended only once all is written, since zlib drops the output of a last write that proves to be cut. */
const throughZlib = (stream: Transform, bytes: Buffer, take: Take): Promise<void> =>
  new Promise((resolve, reject) => {
    stream.on('data', (chunk) => {
      try {
        if (!stream.destroyed) take(chunk)
      } catch (error) {
        stream.destroy(error as Error)
      }
    })
    stream.on('error', (error: NodeJS.ErrnoException) => reject(error.code === 'Z_BUF_ERROR' ? new CutShort() : error))
    stream.on('end', resolve).write(bytes, () => stream.end())
  })

async function gunzip(bytes: Buffer, take: Take): Promise<void> {
  const stream = createGunzip({ chunkSize: CHUNK_BYTES })
  await throughZlib(stream, bytes, take)
  // zlib takes a zero after a stream for padding, and passes over all that follows it.
  if (stream.bytesWritten < paddingStart(bytes)) throw new Error('data follows its end')
}

/** Not every Node reads past the first frame or notices a cut, so the frames are measured here. */
async function unzstd(bytes: Buffer, take: Take): Promise<void> {
  for (let start = 0, last = paddingStart(bytes); start < last; ) {
    if (start + 8 > bytes.length) throw new CutShort()
    const magic = bytes.readUInt32LE(start)
    if (magic !== ZSTD.frame && magic >>> 4 !== ZSTD.notes) throw new Error('data follows its end')
    const end = magic === ZSTD.frame ? zstdFrameEnd(bytes, start) : start + 8 + bytes.readUInt32LE(start + 4)
    if (magic === ZSTD.frame) await throughZlib(createZstdDecompress(), bytes.subarray(start, end), take)
    if (end > bytes.length) throw new CutShort()
    start = end
  }
}

/** Follows RFC 8878, section 3.1.1. The end lies past the bytes where the frame is cut. */
function zstdFrameEnd(bytes: Buffer, start: number): number {
  const flags = bytes.readUInt8(start + 4)
  const isOneSegment = (flags >> 5) & 1
  const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : isOneSegment
  const dictionaryBytes = (1 << (flags & 3)) >> 1
  const checksumBytes = flags & 4
  let at = start + 5 + (1 - isOneSegment) + dictionaryBytes + sizeBytes
  while (at + 3 <= bytes.length) {
    const header = bytes.readUIntLE(at, 3)
    at += 3 + (((header >> 1) & 3) === ZSTD.repeatedByteBlock ? 1 : header >> 3)
    if (header & 1) return at + checksumBytes
  }
  return Infinity
}

/** The library stops after one stream, so it is given each by itself. */
async function unxz(bytes: Buffer, take: Take): Promise<void> {
  const { XzReadableStream } = (await import('xz-decompress')).default
  const isWhole = (stream: Buffer): boolean => {
    const end = paddingStart(stream)
    return stream.toString('latin1', end - XZ_END.length, end) === XZ_END
  }
  for (let start = 0; start < bytes.length; ) {
    let next = bytes.indexOf(XZ_START, start + 1)
    while (next >= 0 && !isWhole(bytes.subarray(start, next))) next = bytes.indexOf(XZ_START, next + 1)
    const stream = bytes.subarray(start, next < 0 ? undefined : next)
    const input = new ReadableStream<Uint8Array>({
      start(controller) {
        controller.enqueue(stream)
        controller.close()
      },
    })
    try {
      for await (const chunk of new XzReadableStream(input)) take(chunk)
    } catch (error) {
      const { message } = error as Error
      if (message.endsWith(XZ_UNSUPPORTED))
        throw new Error('or packed with a SHA-256 check or a filter that is not read')
      throw next < 0 && message.endsWith(XZ_OUT_OF_INPUT) ? new CutShort() : error
    }
    if (!isWhole(stream)) throw new Error('data follows its end')
    start += stream.length
  }
}

async function bunzip(bytes: Buffer, take: Take): Promise<void> {
  const { default: bzip } = await import('seek-bzip')
  let at = 0
  const input = {
    readByte(): number {
      if (at >= bytes.length) throw new CutShort()
      return bytes[at++] as number
    },
    read(into: Uint8Array, offset: number, length: number): number {
      for (let index = 0; index < length; index++) into[offset + index] = input.readByte()
      return length
    },
  }
  const chunk = Buffer.alloc(CHUNK_BYTES)
  let filled = 0
  const flush = (): void => {
    const full = Buffer.from(chunk.subarray(0, filled))
    filled = 0
    take(full)
  }
  const output = {
    writeByte(byte: number): void {
      chunk[filled++] = byte
      if (filled === CHUNK_BYTES) flush()
    },
  }
  try {
    for (const last = paddingStart(bytes); at < last; ) bzip.decode(input, output)
  } finally {
    flush()
  }
}
