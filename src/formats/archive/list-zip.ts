import { crc32, inflateRawSync } from 'node:zlib'
import {
  ERR_ENCRYPTED_CENTRAL_DIRECTORY,
  ERR_UNSUPPORTED_COMPRESSION,
  type FileEntry,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
} from '@zip.js/zip.js/lib/zip-core-native.js'
import { DocumentFailure } from '../../documents/problems.ts'
import { asBuffer } from '../format.ts'
import { type Compression, decompress } from './decompress.ts'
import { type ArchiveMember, MAX_LISTED, overLimit } from './member.ts'
import { nameMembers } from './names.ts'

const format = 'zip'
/** By their numbers, the methods that the zip library does not unpack. */
const METHODS: Record<number, Compression> = { 12: 'bzip2', 93: 'zstd', 95: 'xz' }
const STORED = 0
const DEFLATED = 8
/** Up to this size, setting up the library's streams costs more than unpacking does. */
const SMALL_BYTES = 256 * 1024
/** Where the fields lie in the header that precedes a member's bytes. */
const HEADER = {
  signature: 0x04034b50,
  flags: 6,
  method: 8,
  crc: 14,
  sizes: 18,
  nameLength: 26,
  extraLength: 28,
  name: 30,
}
/** The flag of a member whose checksum and sizes follow its bytes. */
const SIZES_FOLLOW = 8
const statesUtf8 = (entry: FileEntry): boolean =>
  Boolean(entry.bitFlag?.languageEncodingFlag || entry.extraFieldUnicodePath?.valid)

export async function listZip(bytes: Uint8Array): Promise<ArchiveMember[]> {
  // No name is ever written to disk, so an unsafe one is mended rather than refused.
  const reader = new ZipReader(new Uint8ArrayReader(bytes), { filenameValidation: 'tolerant' })
  const files: FileEntry[] = []
  let total = 0
  const onprogress = (_done: number, all: number): void => {
    total = all
  }
  try {
    for await (const entry of reader.getEntriesGenerator({ onprogress })) {
      if (total > MAX_LISTED) throw overLimit('files')
      if (!entry.directory && !(entry.filename.endsWith('\\') && entry.uncompressedSize === 0)) files.push(entry)
    }
  } catch (error) {
    throw failureOf(error)
  }
  const listed = files.map((entry) => ({
    storedName: statesUtf8(entry) ? entry.filename : entry.rawFilename,
    // Entries that overlap pay for the same packed bytes each time.
    size: Math.max(entry.uncompressedSize, entry.compressedSize),
    isLink: entry.symlink,
    read: (maxBytes: number) => readEntry(bytes, entry, maxBytes),
  }))
  return nameMembers(listed, format)
}

async function readEntry(archive: Uint8Array, entry: FileEntry, maxBytes: number): Promise<Uint8Array> {
  if (entry.encrypted) throw new DocumentFailure({ code: 'password', format })
  if (entry.uncompressedSize > maxBytes) throw overLimit('bytes')
  try {
    const compression = METHODS[entry.compressionMethod]
    if (compression) return await readPackedBy(compression, entry)
    const small = readSmall(asBuffer(archive), entry)
    return small ?? (await entry.getData(new Uint8ArrayWriter(), { checkCrc32: true, useWebWorkers: false }))
  } catch (error) {
    throw failureOf(error)
  }
}

/** A small member that is sound in every way. Any other is left to the library, which says what is wrong with it. */
function readSmall(archive: Buffer, entry: FileEntry): Uint8Array | undefined {
  const { compressionMethod: method, compressedSize, uncompressedSize } = entry
  if (Math.max(compressedSize, uncompressedSize) > SMALL_BYTES || ![STORED, DEFLATED].includes(method)) return undefined
  try {
    const header = archive.subarray(entry.offset)
    const nameEnd = HEADER.name + header.readUInt16LE(HEADER.nameLength)
    const stated = [HEADER.crc, HEADER.sizes, HEADER.sizes + 4].map((at) => header.readUInt32LE(at))
    const agreesWithList =
      (header.readUInt16LE(HEADER.flags) & SIZES_FOLLOW ||
        [entry.crc32, compressedSize, uncompressedSize].every((value, index) => value === stated[index])) &&
      header.readUInt32LE(0) === HEADER.signature &&
      header.readUInt16LE(HEADER.flags) === entry.rawBitFlag &&
      header.readUInt16LE(HEADER.method) === method &&
      header.subarray(HEADER.name, nameEnd).equals(entry.rawFilename)
    if (!agreesWithList) return undefined
    const start = nameEnd + header.readUInt16LE(HEADER.extraLength)
    const packed = header.subarray(start, start + compressedSize)
    const bytes = method === STORED ? packed : inflateRawSync(packed, { maxOutputLength: uncompressedSize + 1 })
    // Copied, since a view would keep the whole of a larger buffer alive.
    return bytes.length === uncompressedSize && crc32(bytes) === entry.crc32 ? new Uint8Array(bytes) : undefined
  } catch {
    return undefined
  }
}

async function readPackedBy(compression: Compression, entry: FileEntry): Promise<Uint8Array> {
  const packed = await entry.getData(new Uint8ArrayWriter(), { passThrough: true, useWebWorkers: false })
  const chunks: Uint8Array[] = []
  let size = 0
  await decompress(compression, packed, (chunk) => {
    size += chunk.length
    if (size > entry.uncompressedSize) throw new Error('it is larger than it says')
    chunks.push(chunk)
  })
  const bytes = Buffer.concat(chunks)
  if (crc32(bytes) !== entry.crc32) throw new Error('its checksum is wrong')
  return bytes
}

function failureOf(error: unknown): DocumentFailure {
  if (error instanceof DocumentFailure) return error
  const { message } = error as Error
  if (message === ERR_ENCRYPTED_CENTRAL_DIRECTORY) return new DocumentFailure({ code: 'password', format })
  const detail =
    message === ERR_UNSUPPORTED_COMPRESSION ? 'or packed by a method other than Deflate, bzip2, xz or zstd' : message
  return new DocumentFailure({ code: 'damaged', format, detail })
}
