import { readFile } from 'node:fs/promises'
import { PDFiumLibrary } from '@hyzyla/pdfium'
import type { Assets } from '../format.ts'
import type { PictureArea } from '../paged/paged.ts'
import { cropped, type Grey } from './grey.ts'

const DOTS_PER_POINT = 200 / 72
/** A picture among text is often shrunk to fit, and its letters with it. */
const DOTS_PER_PICTURE_POINT = 300 / 72
/** A poster is drawn less finely, and a page that is only as large as a stamp more so. */
const LONG_SIDE_PIXELS = { least: 1600, most: 4000 }

let compiled: Promise<WebAssembly.Module> | undefined

/** The whole page, or only `area` of it. */
export async function drawPage(pdf: Uint8Array, number: number, { ocr }: Assets, area?: PictureArea): Promise<Grey> {
  compiled ??= readFile(ocr.pdfium).then((bytes) => WebAssembly.compile(bytes))
  const module = await compiled
  // Each page has an instance of its own, so that a damaged file leaves nothing behind for the next.
  const library = await PDFiumLibrary.init({
    instantiateWasm(imports, onReady) {
      const instance = new WebAssembly.Instance(module, imports)
      onReady(instance)
      return instance.exports
    },
  })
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
  const [x0, y0, x1, y1] = inPixels(box)
  return cropped({ width, height, data }, { x0, y0, x1, y1 })
}
