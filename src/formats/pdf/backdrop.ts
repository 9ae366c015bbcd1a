import { type Colour, isSameColour, PAPER } from './colours.ts'
import type { Drawing, Letter } from './drawing.ts'
import type { Box } from './engine.ts'
import { turned } from './letter-lines.ts'
import type { Figure } from './painter.ts'

/** In points. Figures are looked up by the strip of the page that they reach into. */
const STRIP = 24
const MAX_STRIPS = 600
/** Under more figures than this, as on a map, text is taken to be seen. */
const MAX_LOOKED_AT = 400
/** In ems above the baseline. */
const LETTER_MIDDLE = 0.3
/** In ems. A thinner bar in the colour of a letter is a rule through it. */
const MIN_BLOCK = 0.7
/** A sign such as a black disc, on which a white figure may stand. */
const SIGN = /[\p{So}\p{Co}•]/u

type Layer = Pick<Figure, 'box' | 'colour' | 'after' | 'isBlock' | 'turn'>

const stripOf = (y: number): number => Math.min(MAX_STRIPS, Math.max(0, Math.floor(y / STRIP)))
const holds = (box: Box, x: number, y: number): boolean => x >= box[0] && x <= box[2] && y >= box[1] && y <= box[3]

/** What lies behind each spot of a page. In any doubt, what is drawn there counts as seen. */
export class Backdrop {
  private readonly strips: Layer[][] = []

  constructor({ painter, letters }: Drawing) {
    for (const { areas, colour, after, turn, isBlock } of painter.figures)
      for (const box of areas) this.add({ box, colour, after, turn, isBlock })
    // A picture counts even if it is drawn later: a scan may lie over the text that makes it searchable.
    for (const { box } of painter.images) this.add({ box, colour: undefined, after: 0, turn: -1, isBlock: false })
    for (const { text, left, right, baseline, size, degrees, paint, index } of letters) {
      if (!SIGN.test(text)) continue
      const box = turned([left, baseline, right, baseline + size], -degrees)
      this.add({ box, colour: paint.fill, after: index + 1, turn: 0, isBlock: false })
    }
  }

  /** Whether a letter, or an end or the middle of a stretch of them, has the colour of what is behind it. */
  hidesLetter({ paint, left, right, baseline, size, degrees, index }: Letter, part: 'all' | 'some'): boolean {
    if (paint.isInvisible || paint.isOutlined || paint.isBlended) return false
    const [inset, height] = [Math.min(size, right - left) / 4, baseline + LETTER_MIDDLE * size]
    const isHiddenAt = (along: number): boolean => {
      const spot = turned([along, height, along, height], -degrees)
      return this.hides(paint.fill, spot[0], spot[1], size * MIN_BLOCK, ({ after }) => after <= index)
    }
    const spots = [left + inset, (left + right) / 2, right - inset]
    return part === 'all' ? spots.every(isHiddenAt) : spots.some(isHiddenAt)
  }

  hidesFigure({ colour, box: [left, bottom, right, top], turn }: Figure): boolean {
    return this.hides(colour, (left + right) / 2, (bottom + top) / 2, top - bottom, (layer) => layer.turn < turn)
  }

  private hides(
    colour: Colour | undefined,
    x: number,
    y: number,
    height: number,
    isBehind: (layer: Layer) => boolean,
  ): boolean {
    const layers = this.strips[stripOf(y)] ?? []
    if (layers.length > MAX_LOOKED_AT) return false
    for (let at = layers.length - 1; at >= 0; at--) {
      const layer = layers[at] as Layer
      if (!holds(layer.box, x, y) || !isBehind(layer)) continue
      if (!isSameColour(colour, layer.colour)) return false
      const [left, bottom, right, top] = layer.box
      if (layer.isBlock && Math.min(right - left, top - bottom) >= height) return true
    }
    return isSameColour(colour, PAPER)
  }

  private add(layer: Layer): void {
    for (let strip = stripOf(layer.box[1]); strip <= stripOf(layer.box[3]); strip++) {
      const layers = this.strips[strip] ?? []
      if (layers.length <= MAX_LOOKED_AT) layers.push(layer)
      this.strips[strip] = layers
    }
  }
}
