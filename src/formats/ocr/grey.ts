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
