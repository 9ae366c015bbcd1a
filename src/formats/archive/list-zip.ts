import { crc32 } from 'node:zlib'
import {
  ERR_ENCRYPTED_CENTRAL_DIRECTORY,
  ERR_UNSUPPORTED_COMPRESSION,
  type FileEntry,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
} from '@zip.js/zip.js/lib/zip-core-native.js'
import { DocumentFailure } from '../../documents/problems.ts'
import { type Compression, decompress } from './decompress.ts'
import { type ArchiveMember, MAX_LISTED, overLimit } from './member.ts'
import { nameMembers } from './names.ts'

const format = 'zip'
/** By their numbers, the methods that the zip library does not unpack. */
const METHODS: Record<number, Compression> = { 12: 'bzip2', 93: 'zstd', 95: 'xz' }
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
    read: (maxBytes: number) => readEntry(entry, maxBytes),
  }))
  return nameMembers(listed, format)
}

async function readEntry(entry: FileEntry, maxBytes: number): Promise<Uint8Array> {
  if (entry.encrypted) throw new DocumentFailure({ code: 'password', format })
  if (entry.uncompressedSize > maxBytes) throw overLimit('bytes')
  try {
    const compression = METHODS[entry.compressionMethod]
    if (compression) return await readPackedBy(compression, entry)
    return await entry.getData(new Uint8ArrayWriter(), { checkCrc32: true, useWebWorkers: false })
  } catch (error) {
    throw failureOf(error)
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
