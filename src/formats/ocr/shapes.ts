import type { Grey } from './grey.ts'

/** Pixels of one kind that touch each other. The sides are included. */
export interface Shape {
  /** The value that the mask has there. */
  kind: number
  left: number
  right: number
  top: number
  bottom: number
  area: number
}

export const widthOf = ({ left, right }: Shape): number => right - left + 1
export const heightOf = ({ top, bottom }: Shape): number => bottom - top + 1

export const EDGE = 1
/** Of 255, between neighbours. The grain of paper and of JPEG stays below it. */
const MIN_EDGE_STEP = 32

/** `EDGE` where the tone jumps, and 0 where it is even. It outlines a letter of any colour on any ground. */
export function edgesOf({ width, height, data }: Grey): Grey {
  const edges = new Uint8Array(data.length)
  for (let row = 0; row < height; row++) {
    const down = row + 1 < height ? width : 0
    for (let column = 0, at = row * width; column < width; column++, at++) {
      const across = column + 1 < width ? 1 : 0
      const a = data[at] as number
      const b = data[at + across] as number
      const c = data[at + down] as number
      const d = data[at + down + across] as number
      if (Math.max(a, b, c, d) - Math.min(a, b, c, d) >= MIN_EDGE_STEP) edges[at] = EDGE
    }
  }
  return { width, height, data: edges }
}

/** Parts a mask into shapes. `labels` has each pixel's index in `shapes`. */
export function shapesOf({ width, data }: Grey): { shapes: Shape[]; labels: Int32Array } {
  const labels = new Int32Array(data.length).fill(-1)
  const shapes: Shape[] = []
  const seeds: number[] = []
  for (let start = 0; start < data.length; start++) {
    if (labels[start] !== -1) continue
    const kind = data[start] as number
    const shape = { kind, left: width, right: 0, top: Math.floor(start / width), bottom: 0, area: 0 }
    for (let seed: number | undefined = start; seed !== undefined; seed = seeds.pop()) {
      if (labels[seed] !== -1) continue
      const row = Math.floor(seed / width)
      let first = seed
      let last = seed
      // A run is labelled whole, so the rest of this one has no label either.
      while (first > row * width && data[first - 1] === kind) first--
      while (last + 1 < (row + 1) * width && data[last + 1] === kind) last++
      labels.fill(shapes.length, first, last + 1)
      shape.left = Math.min(shape.left, first - row * width)
      shape.right = Math.max(shape.right, last - row * width)
      shape.bottom = Math.max(shape.bottom, row)
      shape.area += last - first + 1
      for (let step = -width; step <= width; step += 2 * width) {
        if (first + step < 0 || last + step >= data.length) continue
        for (let at = first + step; at <= last + step; at++) {
          if (data[at] !== kind) continue
          if (labels[at] === -1) seeds.push(at)
          while (at < last + step && data[at + 1] === kind) at++
        }
      }
    }
    shapes.push(shape)
  }
  return { shapes, labels }
}
