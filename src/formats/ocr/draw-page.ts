import { readFile } from 'node:fs/promises'
import { PDFiumLibrary } from '@hyzyla/pdfium'
import type { Assets } from '../format.ts'
import type { Grey } from './grey.ts'

const DOTS_PER_POINT = 200 / 72
/** A poster is drawn less finely, and a page that is only as large as a stamp more so. */
const LONG_SIDE_PIXELS = { least: 1600, most: 4000 }

export async function drawPage(pdf: Uint8Array, number: number, { ocr }: Assets): Promise<Grey> {
  const library = await PDFiumLibrary.init({ wasmBinary: await readFile(ocr.pdfium) })
  try {
    const page = (await library.loadDocument(pdf)).getPage(number - 1)
    const { originalWidth, originalHeight } = page.getOriginalSize()
    const longSide = Math.max(originalWidth, originalHeight)
    const pixels = Math.min(Math.max(longSide * DOTS_PER_POINT, LONG_SIDE_PIXELS.least), LONG_SIDE_PIXELS.most)
    const { width, height, data } = await page.render({
      scale: pixels / longSide,
      colorSpace: 'Gray',
      render: 'bitmap',
    })
    return { width, height, data: new Uint8Array(data) }
  } finally {
    library.destroy()
  }
}
