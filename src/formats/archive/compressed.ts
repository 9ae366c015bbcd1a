import { DocumentFailure } from '../../documents/problems.ts'
import { asBuffer, type Format } from '../format.ts'
import type { Compression } from './decompress.ts'
import { type ArchiveMember, overLimit } from './member.ts'
import { startsAsTar } from './tar.ts'

const SIGNATURES: [Compression, string[]][] = [
  ['gzip', ['\x1f\x8b\x08']],
  ['xz', ['\xfd7zXZ\0']],
  // The second opens a frame of notes, which parallel packers write first.
  ['zstd', ['\x28\xb5\x2f\xfd', '\x50\x2a\x4d\x18']],
  // After the block size comes a first block, or the end of an empty file.
  ['bzip2', [...'123456789'].flatMap((size) => [`BZh${size}1AY&SY`, `BZh${size}\x17rE8P\x90`])],
]
const NEWLINE = 0x0a

const compressionOf = (head: string): Compression | undefined =>
  SIGNATURES.find(([, signatures]) => signatures.some((signature) => head.startsWith(signature)))?.[0]

/** A file that is one other file, compressed. */
export const compressed: Format = {
  accepts: ({ head }) => compressionOf(head) !== undefined,
  async convert({ bytes, head, name, baseUrl }) {
    const format = compressionOf(head) as Compression
    const wrapped: ArchiveMember = {
      name: name.replace(/\.t(?:gz|xz|bz2?|zst)$/i, '.tar').replace(/\.(?:gz|xz|bz2|zstd?)$/i, ''),
      baseUrl,
      async read(maxBytes, onUnpacked, onCut) {
        const chunks: Uint8Array[] = []
        let size = 0
        const { isCut } = await (await import('./decompress.ts')).decompress(format, bytes, (chunk) => {
          size += chunk.length
          if (size > maxBytes) throw overLimit('bytes')
          if (onUnpacked?.(chunk.length) !== false || chunks.length === 0) chunks.push(chunk)
        })
        const unpacked = Buffer.concat(chunks)
        // A tar tells by itself whether any of it is missing.
        if (!isCut || startsAsTar(unpacked.toString('latin1', 0, 512))) return unpacked
        const detail = 'it is cut short'
        if (!onCut || size === 0) throw new DocumentFailure({ code: 'damaged', format, detail })
        onCut({ code: 'lost-rest', format, detail })
        return wholeLines(unpacked)
      },
    }
    return { wrapped }
  },
}

/** A line that breaks off could end in half a figure. Bytes with a zero among them have no such lines. */
function wholeLines(bytes: Uint8Array): Uint8Array {
  const end = asBuffer(bytes).lastIndexOf(NEWLINE) + 1
  return end === 0 || bytes.includes(0, end) ? bytes : bytes.subarray(0, end)
}
