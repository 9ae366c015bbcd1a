import { DocumentFailure } from '../../documents/problems.ts'
import { controlsIn } from '../binary.ts'
import type { Format } from '../format.ts'
import { pageNumbers } from '../page-numbers.ts'
import { packPages, unreadPage } from '../paged/paged.ts'
import { pictureTypeOf, tiffPages } from './frames.ts'
import { MAX_SIDE } from './text-size.ts'

const MAX_PIXELS = 50_000_000

export const picture: Format = {
  accepts: (input) => pictureTypeOf(input.bytes) !== undefined && controlsIn(input).length > 0,
  async convert({ bytes }, { pages, ocrMayFollow }) {
    if (!ocrMayFollow) return undefined
    const sizes = await pageSizes(bytes).catch(() => [])
    if (!sizes[0]?.width) throw new DocumentFailure({ code: 'damaged', format: 'picture' })
    for (const { width, height } of sizes) {
      if (width * height <= MAX_PIXELS && Math.max(width, height) <= MAX_SIDE) continue
      throw new DocumentFailure({ code: 'picture-too-large', width, height, maxPixels: MAX_PIXELS, maxSide: MAX_SIDE })
    }
    const scanned = [...pageNumbers(pages, sizes.length)].map((number) => unreadPage(number, 'picture'))
    return { paged: { kind: 'picture', bytes, count: sizes.length, packs: [packPages(scanned)], unread: [] } }
  },
}

const pageSizes = async (bytes: Uint8Array): Promise<{ width: number; height: number }[]> =>
  pictureTypeOf(bytes) === 'TIFF' ? tiffPages(bytes) : [(await import('image-size')).imageSize(bytes)]
