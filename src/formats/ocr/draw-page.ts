import { readFile } from 'node:fs/promises'
import { PDFiumLibrary } from '@hyzyla/pdfium'
import type { Assets } from '../format.ts'
import type { PictureArea } from '../paged/paged.ts'
import type { Grey } from './grey.ts'

const DOTS_PER_POINT = 200 / 72
/** A picture among text is often shrunk to fit, and its letters with it. */
const DOTS_PER_PICTURE_POINT = 300 / 72
/** A poster is drawn less finely, and a page that is only as large as a stamp more so. */
const LONG_SIDE_PIXELS = { least: 1600, most: 4000 }

/** The whole page, or only `area` of it. */
export async function drawPage(pdf: Uint8Array, number: number, { ocr }: Assets, area?: PictureArea): Promise<Grey> {
  const library = await PDFiumLibrary.init({ wasmBinary: await readFile(ocr.pdfium) })
  try {
    const page = (await library.loadDocument(pdf)).getPage(number - 1)
    const { originalWidth, originalHeight } = page.getOriginalSize()
    const longSide = Math.max(originalWidth, originalHeight)
    const dots = area ? DOTS_PER_PICTURE_POINT : DOTS_PER_POINT
    const pixels = Math.min(Math.max(longSide * dots, LONG_SIDE_PIXELS.least), LONG_SIDE_PIXELS.most)
    const { width, height, data } = await page.render({
      scale: pixels / longSide,
      colorSpace: 'Gray',
      render: 'bitmap',
    })
    const whole = { width, height, data: new Uint8Array(data) }
    return area ? cutOut(whole, area) : whole
  } finally {
    library.destroy()
  }
}

/** The page's own text is known already, so it is painted over in the shade beside it. */
function cutOut({ width, height, data }: Grey, { box, typed }: PictureArea): Grey {
  const within = (share: number, size: number): number => Math.min(Math.max(Math.round(share * size), 0), size)
  const inPixels = ([left, top, right, bottom]: PictureArea['box']): PictureArea['box'] => [
    within(left, width),
    within(top, height),
    within(right, width),
    within(bottom, height),
  ]
  for (const [left, top, right, bottom] of typed.map(inPixels)) {
    const shade = data[top * width + Math.max(left - 1, 0)] ?? 255
    for (let y = top; y < bottom; y++) data.fill(shade, y * width + left, y * width + right)
  }
  const [left, top, right, bottom] = inPixels(box)
  const part = new Uint8Array((right - left) * (bottom - top))
  for (let y = top; y < bottom; y++)
    part.set(data.subarray(y * width + left, y * width + right), (y - top) * (right - left))
  return { width: right - left, height: bottom - top, data: part }
}
