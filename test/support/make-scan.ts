import { createRequire } from 'node:module'
import { PNG } from 'pngjs'
import { drawPage } from '../../src/formats/ocr/draw-page.ts'
import { assets } from './assets.ts'
import { drawPdf } from './make-pdf.ts'

/** Unlike the fonts built into PDF, it has Cyrillic and Greek. */
const FONT = createRequire(import.meta.url).resolve('pdfjs-dist/standard_fonts/LiberationSans-Regular.ttf')

/** A PNG of a small page with these lines, turned clockwise by `degrees`. A tab parts the cells of a row. */
export async function makeScreenshot(lines: string[], degrees = 0): Promise<Buffer> {
  const pdf = await drawPdf((each) => {
    each
      .addPage({ size: [500, 500], margin: 0 })
      .font(FONT)
      .rotate(degrees, { origin: [250, 250] })
    for (const [row, line] of lines.entries())
      for (const [column, cell] of line.split('\t').entries())
        each.text(cell, 50 + column * 130, 60 + row * 20, { lineBreak: false })
  })
  const grey = await drawPage(pdf, 1, assets)
  return PNG.sync.write(
    { ...grey, data: Buffer.from(grey.data) },
    { colorType: 0, inputColorType: 0, inputHasAlpha: false },
  )
}

export const addPicturePage = (pdf, png: Buffer) =>
  pdf.addPage({ size: [500, 500], margin: 0 }).image(png, 0, 0, { width: 500 })
