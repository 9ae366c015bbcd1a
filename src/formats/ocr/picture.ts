import { DocumentFailure } from '../../documents/problems.ts'
import { controlsIn } from '../binary.ts'
import type { Format } from '../format.ts'
import { pageNumbers } from '../page-numbers.ts'
import { packPages, unreadPage } from '../paged/paged.ts'

/** PNG and JPEG. */
const SIGNATURES = ['\x89PNG\r\n\x1a\n', '\xff\xd8\xff']
const MAX_PIXELS = 50_000_000
/** Tesseract counts a side in 16 bits. */
const MAX_SIDE = 32_000

export const picture: Format = {
  accepts: (input) => SIGNATURES.some((signature) => input.head.startsWith(signature)) && controlsIn(input).length > 0,
  async convert({ bytes }, { pages, ocrMayFollow }) {
    if (!ocrMayFollow) return undefined
    const { width, height } = await sizeOf(bytes)
    if (width * height > MAX_PIXELS || Math.max(width, height) > MAX_SIDE)
      throw new DocumentFailure({ code: 'picture-too-large', width, height, maxPixels: MAX_PIXELS, maxSide: MAX_SIDE })
    const scanned = [...pageNumbers(pages, 1)].map((number) => unreadPage(number, 'picture'))
    return { paged: { kind: 'picture', bytes, count: 1, packs: [packPages(scanned)], unread: [] } }
  },
}

async function sizeOf(bytes: Uint8Array): Promise<{ width: number; height: number }> {
  const { imageSize } = await import('image-size')
  try {
    return imageSize(bytes)
  } catch {
    throw new DocumentFailure({ code: 'damaged', format: 'picture' })
  }
}
