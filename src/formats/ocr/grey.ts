import jpeg from 'jpeg-js'
import { PNG } from 'pngjs'

/** One byte for each pixel, row by row, from 0 for black. */
export interface Grey {
  width: number
  height: number
  data: Uint8Array
}

/** A screenshot's letters are too small for Tesseract unless the picture is enlarged to about this. */
const GOOD_LONG_SIDE = 2600
const MAX_ENLARGEMENT = 2
const MIN_ENLARGEMENT = 1.2
const MAX_JPEG_MEGABYTES = 1200

export function decodePicture(bytes: Uint8Array): Grey {
  const { width, height, data } =
    bytes[0] === 0xff
      ? jpeg.decode(bytes, { useTArray: true, maxMemoryUsageInMB: MAX_JPEG_MEGABYTES })
      : PNG.sync.read(Buffer.from(bytes))
  const grey = new Uint8Array(width * height)
  for (let pixel = 0, at = 0; pixel < grey.length; pixel++, at += 4) {
    const light = 0.3 * (data[at] ?? 0) + 0.59 * (data[at + 1] ?? 0) + 0.11 * (data[at + 2] ?? 0)
    // What is see-through lies on white.
    grey[pixel] = 255 - ((255 - light) * (data[at + 3] ?? 0)) / 255
  }
  const factor = Math.min(MAX_ENLARGEMENT, GOOD_LONG_SIDE / Math.max(width, height))
  const picture = { width, height, data: grey }
  return factor < MIN_ENLARGEMENT ? picture : enlarged(picture, factor)
}

function enlarged(small: Grey, factor: number): Grey {
  const [width, height] = [Math.floor(small.width * factor), Math.floor(small.height * factor)]
  const data = new Uint8Array(width * height)
  const at = (x: number, y: number): number =>
    small.data[Math.min(y, small.height - 1) * small.width + Math.min(x, small.width - 1)] as number
  for (let row = 0; row < height; row++) {
    const y = Math.floor(row / factor)
    const down = row / factor - y
    for (let column = 0; column < width; column++) {
      const x = Math.floor(column / factor)
      const across = column / factor - x
      const upper = at(x, y) * (1 - across) + at(x + 1, y) * across
      const lower = at(x, y + 1) * (1 - across) + at(x + 1, y + 1) * across
      data[row * width + column] = upper * (1 - down) + lower * down
    }
  }
  return { width, height, data }
}

/** The PGM format is a line of text and then the pixels. */
export const asPgm = ({ width, height, data }: Grey): Uint8Array =>
  Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), data])
