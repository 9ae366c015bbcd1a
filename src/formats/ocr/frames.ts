import { asBuffer } from '../format.ts'

const SIGNATURES = [
  ['PNG', /^\x89PNG\r\n/],
  ['JPEG', /^\xff\xd8\xff/],
  ['GIF', /^GIF8[79]a/],
  ['WebP', /^RIFF.{4}WEBP/s],
  ['BMP', /^BM.{12}[\f(48@l|]\0\0\0/s],
  ['TIFF', /^(?:II\*\0|MM\0\*)/],
] as const
const SIGNATURE_BYTES = 18

export type PictureType = (typeof SIGNATURES)[number][0]

export function pictureTypeOf(bytes: Uint8Array): PictureType | undefined {
  const head = asBuffer(bytes).toString('latin1', 0, SIGNATURE_BYTES)
  return SIGNATURES.find(([, signature]) => signature.test(head))?.[0]
}

export interface TiffPage {
  width: number
  height: number
  /** Where its list of tags starts, and where the pointer to the next page stands. */
  start: number
  end: number
}

const TAGS = { width: 256, height: 257 }
const TAG_BYTES = 12
const SHORT = 3
const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
const isLittleEndian = (tiff: Uint8Array): boolean => tiff[0] === 0x49

/** Follows the chain of pages, which the decoders would follow for ever if it loops. Lost pages count as one, of no size. */
export function tiffPages(bytes: Uint8Array): TiffPage[] {
  const [view, little] = [viewOf(bytes), isLittleEndian(bytes)]
  const pages = new Map<number, TiffPage>()
  // Lists that overlap would otherwise have the same bytes read again and again.
  let unread = bytes.length
  for (let start = view.getUint32(4, little); start !== 0 && !pages.has(start); ) {
    const count = start + 2 <= bytes.length ? view.getUint16(start, little) : 0
    const page = { width: 0, height: 0, start, end: start + 2 + count * TAG_BYTES }
    pages.set(start, page)
    unread -= page.end - start
    if (count === 0 || page.end + 4 > bytes.length || unread < 0) break
    for (let at = start + 2; at < page.end; at += TAG_BYTES) {
      const isShort = view.getUint16(at + 2, little) === SHORT
      const value = isShort ? view.getUint16(at + 8, little) : view.getUint32(at + 8, little)
      if (view.getUint16(at, little) === TAGS.width) page.width = value
      if (view.getUint16(at, little) === TAGS.height) page.height = value
    }
    start = view.getUint32(page.end, little)
  }
  return [...pages.values()]
}

/** A copy whose chain holds only this page. */
export function onlyTiffPage(bytes: Uint8Array, number: number): Uint8Array<ArrayBuffer> {
  const { start, end } = tiffPages(bytes)[number - 1] as TiffPage
  const copy = new Uint8Array(bytes)
  viewOf(copy).setUint32(4, start, isLittleEndian(bytes))
  viewOf(copy).setUint32(end, 0)
  return copy
}

const WEBP_HEADER_BYTES = 12
const FRAME_HEADER_BYTES = 24

/** The first frame of an animated WebP as a picture of its own. Undefined for a still. */
export function firstWebpFrame(bytes: Uint8Array): Uint8Array | undefined {
  const file = asBuffer(bytes)
  let isAnimated = false
  for (let at = WEBP_HEADER_BYTES; at + 8 <= file.length; ) {
    const name = file.toString('latin1', at, at + 4)
    const end = at + 8 + Math.ceil(file.readUInt32LE(at + 4) / 2) * 2
    if (isAnimated && name.startsWith('VP8')) {
      const still = Buffer.concat([file.subarray(0, WEBP_HEADER_BYTES), file.subarray(at, end)])
      still.writeUInt32LE(still.length - 8, 4)
      return still
    }
    isAnimated ||= name === 'ANMF'
    at = name === 'ANMF' ? at + FRAME_HEADER_BYTES : end
  }
  return undefined
}
