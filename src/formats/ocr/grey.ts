/** One byte for each pixel, row by row, from 0 for black. */
export interface Grey {
  width: number
  height: number
  data: Uint8Array
}

/** Resizes the rows and writes them as columns, so that doing it twice resizes a picture. */
function resizedAndTransposed({ width, height, data }: Grey, length: number): Grey {
  const result = new Uint8ClampedArray(length * height)
  const step = width / length
  // Nearer pixels weigh more. In shrinking, a pixel takes in all those that it replaces.
  const reach = Math.max(1, step)
  const sources = Array.from({ length }, (_, column) => {
    const centre = (column + 0.5) * step - 0.5
    const first = Math.max(0, Math.ceil(centre - reach))
    const count = Math.min(width - 1, Math.floor(centre + reach)) - first + 1
    const weights = Float32Array.from({ length: count }, (_, at) => 1 - Math.abs(first + at - centre) / reach)
    const total = weights.reduce((sum, weight) => sum + weight)
    return { first, weights: weights.map((weight) => weight / total) }
  })
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < length; column++) {
      const { first, weights } = sources[column] as (typeof sources)[number]
      let light = 0
      for (let at = 0, from = row * width + first; at < weights.length; at++)
        light += (weights[at] as number) * (data[from + at] as number)
      result[column * height + row] = light
    }
  }
  return { width: height, height: length, data: new Uint8Array(result.buffer) }
}

export function resized(picture: Grey, across: number, down = across): Grey {
  const scaled = (side: number, factor: number): number => Math.max(1, Math.round(side * factor))
  const half = resizedAndTransposed(picture, scaled(picture.width, across))
  return resizedAndTransposed(half, scaled(picture.height, down))
}

/** The PGM format is a line of text and then the pixels. */
export const asPgm = ({ width, height, data }: Grey): Uint8Array =>
  Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), data])

export interface Corners {
  x0: number
  y0: number
  x1: number
  y1: number
}

/** What lies outside the picture is left out. */
export function cropped({ width, height, data }: Grey, { x0, y0, x1, y1 }: Corners): Grey {
  const within = (place: number, size: number): number => Math.min(Math.max(Math.round(place), 0), size)
  const [left, top] = [within(x0, width), within(y0, height)]
  const [across, down] = [within(x1 - left, width - left), within(y1 - top, height - top)]
  const part = new Uint8Array(across * down)
  for (let row = 0, from = top * width + left; row < down; row++, from += width)
    part.set(data.subarray(from, from + across), row * across)
  return { width: across, height: down, data: part }
}

/** Turned anticlockwise by so many right angles. */
export function turned(picture: Grey, quarters: number): Grey {
  if (quarters === 0) return picture
  const { width, height, data } = picture
  const result = new Uint8Array(data.length)
  for (let row = 0; row < height; row++)
    for (let column = 0; column < width; column++)
      result[(width - 1 - column) * height + row] = data[row * width + column] as number
  return turned({ width: height, height: width, data: result }, quarters - 1)
}
