import { OPS } from 'pdfjs-dist/legacy/build/pdf.mjs'
import { BLACK, type Colour, colourOf, isPlainSpace } from './colours.ts'
import { type Box, type Dictionary, dictionaryOf, type Matrix, nameOf, type TextState } from './engine.ts'

/** The part of the graphics state that the text pass does not keep. Never changed in place, so `Q` restores it. */
export interface Paint {
  /** From 0 for black to 1 for white. Unknown for a pattern or a spot colour. */
  lightness: number | undefined
  /** Unknown likewise. */
  fill: Colour | undefined
  stroke: Colour | undefined
  /** Whether the numbers that set each colour can be taken at face value. */
  hasPlainFill: boolean
  hasPlainStroke: boolean
  /** Text whose letters are drawn round, or that is a window on something else. */
  isOutlined: boolean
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

/** Any path that is filled or stroked. */
export interface Figure {
  outline: Point[][]
  box: Box
  /** Boxes around its ink: one for each outline that is filled, or for each piece of a stroke. */
  areas: Box[]
  colour: Colour | undefined
  isFilled: boolean
  /** A rectangle that hides all that is behind it. */
  isBlock: boolean
  /** How many glyphs, and how many figures, were drawn before it. */
  after: number
  turn: number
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
  fill: BLACK,
  stroke: BLACK,
  hasPlainFill: true,
  hasPlainStroke: true,
  isOutlined: false,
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

export type Point = [number, number]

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
export const overlapOf = (a: Box, b: Box): Box => [
  Math.max(a[0], b[0]),
  Math.max(a[1], b[1]),
  Math.min(a[2], b[2]),
  Math.min(a[3], b[3]),
]

export function boxOfLines(lines: Point[][]): Box {
  const box: Box = [Infinity, Infinity, -Infinity, -Infinity]
  for (const points of lines) {
    for (const point of points) {
      box[0] = Math.min(box[0], point[0])
      box[1] = Math.min(box[1], point[1])
      box[2] = Math.max(box[2], point[0])
      box[3] = Math.max(box[3], point[1])
    }
  }
  return box
}

export const boxOf = (points: Point[]): Box => boxOfLines([points])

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

/** Follows a page's operators and keeps the images and figures that they paint, and among these the level shapes. */
export class Painter {
  readonly shapes: Shape[] = []
  readonly images: Image[] = []
  readonly figures: Figure[] = []
  private path: Point[][] = []
  private isCurved = false
  private clips = false

  operator(operator: number, args: unknown[], state: PaintedState, resources: Dictionary, after: number): void {
    const numbers = args as Box
    switch (operator) {
      case OPS.rectangle: {
        const [x, y, width, height] = numbers
        this.path.push(cornersOf(state.ctm, [x, y, x + width, y + height]))
        this.close()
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
        this.curve(operator, args as number[], state.ctm)
        break
      case OPS.closePath:
        this.close()
        break
      case OPS.shadingFill: {
        const { clip, isHidden } = paintOf(state)
        if (!isHidden)
          this.keep({ outline: [], box: clip, areas: [clip], colour: undefined, isFilled: true, isBlock: false, after })
        break
      }
      case OPS.clip:
      case OPS.eoClip:
        this.clips = true
        break
      case OPS.fill:
      case OPS.eoFill:
        this.fill(paintOf(state), after)
        this.endPath(state)
        break
      case OPS.fillStroke:
      case OPS.eoFillStroke:
      case OPS.closeFillStroke:
      case OPS.closeEOFillStroke:
        this.fill(paintOf(state), after)
        this.close()
        this.keepStroke(state, after)
        this.endPath(state)
        break
      case OPS.stroke:
      case OPS.closeStroke:
        if (operator === OPS.closeStroke) this.close()
        this.stroke(state, after)
        this.keepStroke(state, after)
        this.endPath(state)
        break
      case OPS.endPath:
        this.endPath(state)
        break
      case OPS.setFillGray:
      case OPS.setFillRGBColor:
      case OPS.setFillCMYKColor:
        change(state, { lightness: lightnessOf(args), fill: colourOf(args), hasPlainFill: true })
        break
      case OPS.setFillColor:
      case OPS.setFillColorN:
        change(state, { lightness: lightnessOf(args), fill: paintOf(state).hasPlainFill ? colourOf(args) : undefined })
        break
      case OPS.setFillColorSpace:
        change(state, { fill: undefined, hasPlainFill: isPlainSpace(args[0], resources) })
        break
      case OPS.setStrokeGray:
      case OPS.setStrokeRGBColor:
      case OPS.setStrokeCMYKColor:
        change(state, { stroke: colourOf(args), hasPlainStroke: true })
        break
      case OPS.setStrokeColor:
      case OPS.setStrokeColorN:
        change(state, { stroke: paintOf(state).hasPlainStroke ? colourOf(args) : undefined })
        break
      case OPS.setStrokeColorSpace:
        change(state, { stroke: undefined, hasPlainStroke: isPlainSpace(args[0], resources) })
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
        change(state, { isInvisible: numbers[0] === INVISIBLE_MODE, isOutlined: numbers[0] !== 0 })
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

  /** A curve is kept as its middle and its end. */
  private curve(operator: number, args: number[], ctm: Matrix): void {
    const line = this.path.at(-1)
    const start = line?.at(-1)
    if (!line || !start) return
    const given = (at: number): Point => pointAt(ctm, args.at(at) ?? 0, args.at(at + 1) ?? 0)
    const end = given(-2)
    const first = operator === OPS.curveTo2 ? start : given(0)
    const second = operator === OPS.curveTo3 ? end : given(-4)
    const middle = (axis: 0 | 1): number => (start[axis] + 3 * first[axis] + 3 * second[axis] + end[axis]) / 8
    line.push([middle(0), middle(1)], end)
  }

  private close(): void {
    const line = this.path.at(-1) ?? []
    const [first, last] = [line[0], line.at(-1)]
    if (first && last && (first[0] !== last[0] || first[1] !== last[1])) line.push(first)
  }

  private keep(figure: Omit<Figure, 'turn'>): void {
    this.figures.push({ ...figure, turn: this.figures.length })
  }

  private keepStroke(state: PaintedState, after: number): void {
    const { isHidden, lineWidth, clip, stroke } = paintOf(state)
    if (isHidden) return
    const half = (lineWidth * Math.hypot(state.ctm[0], state.ctm[1])) / 2
    const areas = this.path.flatMap((points) =>
      points.slice(1).map((point, at) => {
        const [left, bottom, right, top] = boxOf([points[at] as Point, point])
        return overlapOf([left - half, bottom - half, right + half, top + half], clip)
      }),
    )
    const box = boxOfLines(this.path)
    this.keep({ outline: this.path, box, areas, colour: stroke, isFilled: false, isBlock: false, after })
  }

  private fill(paint: Paint, after: number): void {
    if (paint.isHidden || paint.alpha === 0) return
    const boxes = this.isCurved ? [] : this.path.filter(isRectangle).map(boxOf)
    // One outline within another may be a hole, as in a frame.
    const isWhole = this.path.filter((points) => points.length > 1).length === 1
    const isOpaque = isWhole && isSolid(paint) && !paint.hasOddClip && paint.lightness !== undefined
    this.keep({
      outline: this.path,
      box: boxOfLines(this.path),
      areas: this.path.map((points) => overlapOf(boxOf(points), paint.clip)),
      colour: paint.isBlended ? undefined : paint.fill,
      isFilled: true,
      isBlock: isOpaque && boxes.length === 1,
      after,
    })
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
      change(state, { clip: overlapOf(clip, boxOfLines(this.path)), hasOddClip: hasOddClip || !isPlain })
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
