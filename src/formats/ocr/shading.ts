import { darker, lighter, viewOf } from './four-pixels.ts'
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
  const whitened = new Uint8Array(data)
  for (let at = 0; at < data.length; at++) {
    const paper = ground[at] as number
    if (paper >= DARKEST_SHADING && paper < 255) whitened[at] = Math.min(255, ((data[at] as number) * 255) / paper)
  }
  return { width, height, data: whitened }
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
  const [from, to] = [viewOf(pixels), viewOf(result)]
  const end = pixels.length - step
  let at = step
  for (; at + 4 <= end; at += 4) {
    const before = from.getInt32(at - step, true)
    const own = from.getInt32(at, true)
    const after = from.getInt32(at + step, true)
    if (before !== own || after !== own)
      to.setInt32(at, wantsLight ? lighter(lighter(before, own), after) : darker(darker(before, own), after), true)
  }
  const best = wantsLight ? Math.max : Math.min
  for (; at < end; at++)
    result[at] = best(pixels[at - step] as number, pixels[at] as number, pixels[at + step] as number)
  return result
}
