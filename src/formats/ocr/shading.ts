import type { Grey } from './grey.ts'

/** In pixels. A stroke of a letter is thinner than twice this. */
const REACH = 4
/** Anything darker is ink, such as the thick stroke of a heading. */
export const DARKEST_SHADING = 150

/** Whitens shaded cells and grey paper, which Tesseract would take for ink along with the text on them. */
export function withoutShading({ width, height, data }: Grey): Grey {
  // Spreading the light and then the dark wipes out the letters, and leaves their ground with its edges in place.
  const lightest = spread(spread(data, 1, true), width, true)
  const ground = spread(spread(lightest, 1, false), width, false)
  const whitened = (light: number, at: number): number => {
    const paper = ground[at] as number
    return paper < DARKEST_SHADING ? light : Math.min(255, (light * 255) / paper)
  }
  return { width, height, data: data.map(whitened) }
}

/** Each pixel becomes the lightest or the darkest of those within reach, along a row or a column. */
function spread(pixels: Uint8Array, step: number, wantsLight: boolean): Uint8Array {
  // The best of three neighbours, and then of three such threes, covers all nine.
  const result = bestOfThree(bestOfThree(pixels, step, wantsLight), (REACH - 1) * step, wantsLight)
  const rim = Math.min(REACH * step, pixels.length)
  result.set(pixels.subarray(0, rim))
  result.set(pixels.subarray(-rim), pixels.length - rim)
  return result
}

function bestOfThree(pixels: Uint8Array, step: number, wantsLight: boolean): Uint8Array {
  const result = pixels.slice()
  for (let at = step, end = pixels.length - step; at < end; at++) {
    const before = pixels[at - step] as number
    const own = pixels[at] as number
    const after = pixels[at + step] as number
    if (before !== own || after !== own)
      result[at] = wantsLight ? Math.max(before, own, after) : Math.min(before, own, after)
  }
  return result
}
