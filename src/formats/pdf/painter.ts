import { OPS } from 'pdfjs-dist/legacy/build/pdf.mjs'
import { type Box, type Dictionary, dictionaryOf, type Matrix, nameOf, type TextState } from './engine.ts'

/** The part of the graphics state that the text pass does not keep. Never changed in place, so `Q` restores it. */
export interface Paint {
  /** From 0 for black to 1 for white. Unknown for a pattern or a spot colour. */
  lightness: number | undefined
  alpha: number
  isBlended: boolean
  isMasked: boolean
  /** Within a form that is itself drawn see-through. */
  isSeeThrough: boolean
  isHidden: boolean
  /** Text that only makes a picture searchable. */
  isInvisible: boolean
  lineWidth: number
  clip: Box
  /** Whether the clip is some other shape within that box. */
  hasOddClip: boolean
}

export interface Shape {
  box: Box
  /** How many glyphs were drawn before it. */
  after: number
  isOpaque: boolean
  isWhite: boolean
}

export interface Image {
  /** What the clip leaves of it. */
  box: Box
  /** The same wherever the file draws this image. An inline image has none. */
  id?: string
  isJpeg: boolean
}

export type PaintedState = TextState & { paint?: Paint }

export const WHITE = 0.98
const FIRST_PAINT: Paint = {
  lightness: 0,
  alpha: 1,
  isBlended: false,
  isMasked: false,
  isSeeThrough: false,
  isHidden: false,
  isInvisible: false,
  lineWidth: 1,
  clip: [-Infinity, -Infinity, Infinity, Infinity],
  hasOddClip: false,
}
/** In points. */
const LEVEL = 0.5
const MAX_RULE_THICKNESS = 3
const INVISIBLE_MODE = 3

type Point = [number, number]

export const paintOf = (state: PaintedState): Paint => state.paint ?? FIRST_PAINT
export const isSolid = (paint: Paint): boolean =>
  paint.alpha >= 1 && !paint.isBlended && !paint.isMasked && !paint.isSeeThrough

function change(state: PaintedState, changes: Partial<Paint>): void {
  state.paint = { ...paintOf(state), ...changes }
}

export const pointAt = (m: Matrix, x: number, y: number): Point => [
  m[0] * x + m[2] * y + m[4],
  m[1] * x + m[3] * y + m[5],
]
const cornersOf = (m: Matrix, [left, bottom, right, top]: Box): Point[] => [
  pointAt(m, left, bottom),
  pointAt(m, right, bottom),
  pointAt(m, right, top),
  pointAt(m, left, top),
]
const overlapOf = (a: Box, b: Box): Box => [
  Math.max(a[0], b[0]),
  Math.max(a[1], b[1]),
  Math.min(a[2], b[2]),
  Math.min(a[3], b[3]),
]

export function boxOf(points: Point[]): Box {
  let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity]
  for (const [x, y] of points) {
    left = Math.min(left, x)
    bottom = Math.min(bottom, y)
    right = Math.max(right, x)
    top = Math.max(top, y)
  }
  return [left, bottom, right, top]
}

const isRectangle = (points: Point[]): boolean =>
  (points.length === 4 || points.length === 5) &&
  points.every(([x, y], index) => {
    const [nextX, nextY] = points[(index + 1) % points.length] as Point
    return Math.abs(x - nextX) < LEVEL || Math.abs(y - nextY) < LEVEL
  })

function lightnessOf(components: unknown[]): number | undefined {
  if (components.some((component) => typeof component !== 'number')) return undefined
  const [a = 0, b = a, c = a, black] = components as number[]
  const mean = (a + b + c) / 3
  return black === undefined ? mean : (1 - mean) * (1 - black)
}

/** Follows a page's operators and keeps the images, level rules and rectangles that they paint. */
export class Painter {
  readonly shapes: Shape[] = []
  readonly images: Image[] = []
  private path: Point[][] = []
  private isCurved = false
  private clips = false

  operator(operator: number, args: unknown[], state: PaintedState, resources: Dictionary, after: number): void {
    const numbers = args as Box
    switch (operator) {
      case OPS.rectangle: {
        const [x, y, width, height] = numbers
        this.path.push(cornersOf(state.ctm, [x, y, x + width, y + height]))
        break
      }
      case OPS.moveTo:
        this.path.push([pointAt(state.ctm, numbers[0], numbers[1])])
        break
      case OPS.lineTo:
        this.path.at(-1)?.push(pointAt(state.ctm, numbers[0], numbers[1]))
        break
      case OPS.curveTo:
      case OPS.curveTo2:
      case OPS.curveTo3:
        this.isCurved = true
        this.path.at(-1)?.push(pointAt(state.ctm, ...(args.slice(-2) as Point)))
        break
      case OPS.clip:
      case OPS.eoClip:
        this.clips = true
        break
      case OPS.fill:
      case OPS.eoFill:
      case OPS.fillStroke:
      case OPS.eoFillStroke:
      case OPS.closeFillStroke:
      case OPS.closeEOFillStroke:
        this.fill(paintOf(state), after)
        this.endPath(state)
        break
      case OPS.stroke:
      case OPS.closeStroke:
        this.stroke(state, after)
        this.endPath(state)
        break
      case OPS.endPath:
        this.endPath(state)
        break
      case OPS.setFillGray:
      case OPS.setFillRGBColor:
      case OPS.setFillCMYKColor:
      case OPS.setFillColor:
      case OPS.setFillColorN:
        change(state, { lightness: lightnessOf(args) })
        break
      case OPS.paintXObject: {
        const drawn = dictionaryIn(objectOf(resources, args[0]))
        if (nameOf(drawn?.get('Subtype')) === 'Image') this.image(drawn, state)
        break
      }
      case OPS.endInlineImage:
        this.image(dictionaryIn(args[0]), state)
        break
      case OPS.setLineWidth:
        change(state, { lineWidth: numbers[0] })
        break
      case OPS.setTextRenderingMode:
        change(state, { isInvisible: numbers[0] === INVISIBLE_MODE })
        break
      case OPS.setGState:
        applySettings(state, dictionaryOf(dictionaryOf(resources.get('ExtGState'))?.get(nameOf(args[0]) ?? '')))
    }
  }

  form(form: Dictionary, state: PaintedState, isHidden: boolean): void {
    const paint = paintOf(state)
    const box = form.getArray('BBox')
    const clip = Array.isArray(box) ? overlapOf(paint.clip, boxOf(cornersOf(state.ctm, box as Box))) : paint.clip
    change(state, { clip, isSeeThrough: !isSolid(paint), isHidden: paint.isHidden || isHidden })
  }

  private image(image: (Dictionary & { objId?: string }) | undefined, state: PaintedState): void {
    const { isHidden, alpha, clip } = paintOf(state)
    if (isHidden || alpha === 0) return
    const box = overlapOf(boxOf(cornersOf(state.ctm, [0, 0, 1, 1])), clip)
    const isJpeg = [image?.getArray('Filter')].flat().some((filter) => nameOf(filter) === 'DCTDecode')
    this.images.push({ box, id: image?.objId ?? undefined, isJpeg })
  }

  private fill(paint: Paint, after: number): void {
    if (this.isCurved || paint.isHidden || paint.alpha === 0) return
    const boxes = this.path.filter(isRectangle).map(boxOf)
    // One outline within another may be a hole, as in a frame.
    const isWhole = this.path.filter((points) => points.length > 1).length === 1
    const isOpaque = isWhole && isSolid(paint) && !paint.hasOddClip && paint.lightness !== undefined
    for (const box of boxes)
      this.shapes.push({ box: overlapOf(box, paint.clip), after, isOpaque, isWhite: (paint.lightness ?? 0) >= WHITE })
  }

  private stroke(state: PaintedState, after: number): void {
    const paint = paintOf(state)
    if (this.isCurved || paint.isHidden) return
    const half = (paint.lineWidth * Math.hypot(state.ctm[0], state.ctm[1])) / 2
    for (const points of this.path) {
      const [left, bottom, right, top] = boxOf(points)
      if (Math.min(right - left, top - bottom) > MAX_RULE_THICKNESS) continue
      const box: Box =
        right - left > top - bottom
          ? [left, bottom - half, right, top + half]
          : [left - half, bottom, right + half, top]
      this.shapes.push({ box: overlapOf(box, paint.clip), after, isOpaque: false, isWhite: false })
    }
  }

  private endPath(state: PaintedState): void {
    if (this.clips) {
      const { clip, hasOddClip } = paintOf(state)
      const isPlain = !this.isCurved && this.path.length === 1 && this.path.every(isRectangle)
      change(state, { clip: overlapOf(clip, boxOf(this.path.flat())), hasOddClip: hasOddClip || !isPlain })
    }
    this.path = []
    this.isCurved = this.clips = false
  }
}

const dictionaryIn = (stream: unknown): Dictionary | undefined => dictionaryOf((stream as { dict?: unknown })?.dict)

function objectOf(resources: Dictionary, name: unknown): unknown {
  try {
    return dictionaryOf(resources.get('XObject'))?.get(nameOf(name) ?? '')
  } catch {
    // pdf.js meets the same broken object next, reports it, and reads on.
    return undefined
  }
}

function applySettings(state: PaintedState, settings: Dictionary | undefined): void {
  const [alpha, blend, mask] = ['ca', 'BM', 'SMask'].map((key) => settings?.get(key))
  if (typeof alpha === 'number') change(state, { alpha })
  if (blend) change(state, { isBlended: !['Normal', 'Compatible'].includes(nameOf(blend) ?? '') })
  if (mask) change(state, { isMasked: nameOf(mask) !== 'None' })
}
