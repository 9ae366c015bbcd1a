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
  const result = pixels.slice()
  for (let at = REACH * step; at < pixels.length - REACH * step; at++) {
    let best = pixels[at] as number
    for (let near = at - REACH * step; near <= at + REACH * step; near += step)
      best = wantsLight ? Math.max(best, pixels[near] as number) : Math.min(best, pixels[near] as number)
    result[at] = best
  }
  return result
}
