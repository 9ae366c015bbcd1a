import { atLeast, darker, fourOf, lighter, viewOf } from './four-pixels.ts'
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

export const INK = 1
export const EDGE = 1
/** Of 255, between neighbours. The grain of paper and of JPEG stays below it. */
const MIN_EDGE_STEP = 32

/** `EDGE` where the tone jumps, and 0 where it is even. It outlines a letter of any colour on any ground. */
export function edgesOf({ width, height, data }: Grey): Grey {
  const edges = new Uint8Array(data.length)
  const [from, to] = [viewOf(data), viewOf(edges)]
  for (let row = 0; row < height; row++) {
    const down = row + 1 < height ? width : 0
    const end = (row + 1) * width
    let at = row * width
    for (; at + 4 < end; at += 4) {
      const a = from.getInt32(at, true)
      const b = from.getInt32(at + 1, true)
      const c = from.getInt32(at + down, true)
      const d = from.getInt32(at + down + 1, true)
      if (a === b && a === c && a === d) continue
      const steps = (lighter(lighter(a, b), lighter(c, d)) - darker(darker(a, b), darker(c, d))) | 0
      to.setInt32(at, atLeast(steps, fourOf(MIN_EDGE_STEP)) & fourOf(EDGE), true)
    }
    for (; at < end; at++) {
      const across = at + 1 < end ? 1 : 0
      const a = data[at] as number
      const b = data[at + across] as number
      const c = data[at + down] as number
      const d = data[at + down + across] as number
      if (Math.max(a, b, c, d) - Math.min(a, b, c, d) >= MIN_EDGE_STEP) edges[at] = EDGE
    }
  }
  return { width, height, data: edges }
}

/** Parts a mask into shapes, in the order of their first pixels. `labels` has each pixel's index in `shapes`. */
export function shapesOf(mask: Grey): { shapes: Shape[]; labels: Int32Array } {
  const { width, data } = mask
  const starts = runStarts(mask)
  const links = linkedRuns(mask, starts)
  const labels = new Int32Array(data.length)
  const shapes: Shape[] = []
  for (let run = 0; run < links.length; run++) {
    const start = starts[run] as number
    const end = starts[run + 1] as number
    const row = Math.floor(start / width)
    const isFirst = links[run] === run
    const label = isFirst ? shapes.length : (labels[starts[links[run] as number] as number] as number)
    if (isFirst) shapes.push({ kind: data[start] as number, left: width, right: 0, top: row, bottom: row, area: 0 })
    const shape = shapes[label] as Shape
    shape.left = Math.min(shape.left, start - row * width)
    shape.right = Math.max(shape.right, end - 1 - row * width)
    shape.bottom = row
    shape.area += end - start
    if (label > 0) labels.fill(label, start, end)
  }
  return { shapes, labels }
}

/** Where each run of like pixels in a row starts, and then where the last one ends. */
function runStarts({ width, data }: Grey): Int32Array {
  const starts = new Int32Array(data.length + 1)
  const view = viewOf(data)
  let count = 0
  for (let first = 0; first < data.length; first += width) {
    starts[count++] = first
    for (let at = first + 1, end = first + width; at < end; at++) {
      while (at + 4 < end && view.getInt32(at, true) === view.getInt32(at - 1, true)) at += 4
      if (data[at] !== data[at - 1]) starts[count++] = at
    }
  }
  starts[count] = data.length
  return starts.subarray(0, count + 1)
}

/** For each run, an earlier run of its shape, or itself where it is the first. */
function linkedRuns({ width, data }: Grey, starts: Int32Array): Int32Array {
  const links = new Int32Array(starts.length - 1)
  function firstOf(run: number): number {
    let first = run
    while (links[first] !== first) {
      links[first] = links[links[first] as number] as number
      first = links[first] as number
    }
    return first
  }
  for (let run = 0, above = 0; run < links.length; run++) {
    links[run] = run
    const start = starts[run] as number
    if (start < width) continue
    while ((starts[above + 1] as number) <= start - width) above++
    for (let other = above; (starts[other] as number) < (starts[run + 1] as number) - width; other++) {
      if (data[starts[other] as number] !== data[start]) continue
      const own = firstOf(run)
      const theirs = firstOf(other)
      links[Math.max(own, theirs)] = Math.min(own, theirs)
    }
  }
  return links
}

/** `INK` for each pixel that is darker than `limit`, and 0 for the others. */
export function inkOf({ width, height, data }: Grey, limit: number): Grey {
  const ink = new Uint8Array(data.length)
  for (let at = 0; at < data.length; at++) if ((data[at] as number) < limit) ink[at] = INK
  return { width, height, data: ink }
}
