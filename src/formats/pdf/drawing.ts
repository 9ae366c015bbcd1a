import { OPS } from 'pdfjs-dist/legacy/build/pdf.mjs'
import { legible } from './characters.ts'
import {
  type Dictionary,
  dictionaryOf,
  type Face,
  type Glyph,
  type Helpers,
  type Look,
  nameOf,
  type Role,
  readAs,
  type Watcher,
} from './engine.ts'
import { faceOf } from './faces.ts'
import type { LinkAreas } from './link-areas.ts'
import { type Image, type Paint, type PaintedState, Painter, paintOf } from './painter.ts'

/** A glyph in the frame where it stands upright, with y growing upwards. */
export interface Letter {
  /** Its place among all of the page's glyphs, spaces included. */
  index: number
  /** The operator that drew it. */
  run: number
  text: string
  degrees: number
  left: number
  right: number
  baseline: number
  size: number
  paint: Paint
  isHidden: boolean
  isWatermark: boolean
}

/** What the page says that its glyphs from `start` up to `end` stand for. */
export interface ActualText {
  start: number
  end: number
  text: string
}

/** By a glyph's index: what to read instead, or null to leave it out. */
export type Corrections = Map<number, string | null>

/** What a pass over the page does: note whole stretches as if each were a letter, note each letter, or correct them. */
export type Pass = 'stretches' | 'letters' | { corrections: Corrections; struck: Set<number> }

/** The first of a page's items. It has no text, and says what else the page shows. */
export interface Imagery {
  str: ''
  images: Image[]
  /** How many glyphs only make a picture searchable. */
  invisibleGlyphs: number
}

interface Marked extends Role {
  start: number
  isHidden: boolean
  isWatermark: boolean
  actual?: string
  /** The glyphs that stand for `actual`. */
  drawn?: string
}

const HEADING_TAG = /^(?:H|Heading ?)([1-6])$/
const UNMARKED: Marked = { start: 0, isHidden: false, isWatermark: false }

/** These leave the pen as it is. A browser that prints to PDF uses two of them for every glyph. */
const MOVES_AND_WRITES: ReadonlySet<number> = new Set([OPS.moveText, OPS.showText, OPS.showSpacedText])

/** What holds for all glyphs until the graphics state changes. */
interface Pen extends Pick<Letter, 'degrees' | 'size' | 'paint'> {
  /** The factors and offset that turn the text matrix's origin into a letter's left side, and into its baseline. */
  along: [number, number, number]
  across: [number, number, number]
  advance: number
}

function penOf(state: PaintedState): Pen {
  const { ctm: page, textMatrix: text, fontSize, textRise } = state
  const a = page[0] * text[0] + page[2] * text[1]
  const b = page[1] * text[0] + page[3] * text[1]
  const c = page[0] * text[2] + page[2] * text[3]
  const d = page[1] * text[2] + page[3] * text[3]
  const scale = Math.sqrt(a * a + b * b) || 1
  const cos = a / scale
  const sin = b / scale
  const x = page[4] + c * textRise
  const y = page[5] + d * textRise
  return {
    along: [page[0] * cos + page[1] * sin, page[2] * cos + page[3] * sin, x * cos + y * sin],
    across: [page[1] * cos - page[0] * sin, page[3] * cos - page[2] * sin, y * cos - x * sin],
    degrees: b === 0 && a > 0 ? 0 : Math.round((Math.atan2(b, a) * 180) / Math.PI),
    advance: state.fontMatrix[0] * fontSize * state.textHScale * scale,
    size: Math.abs(fontSize * (d * cos - c * sin)),
    paint: paintOf(state),
  }
}

/** Notes what a page draws during the text pass, and applies what an earlier pass over the page has found. */
export class Drawing implements Watcher {
  count = 0
  look: Look | undefined
  readonly letters: Letter[] = []
  readonly actualTexts: ActualText[] = []
  readonly painter = new Painter()
  private readonly imagery: Imagery = { str: '', images: this.painter.images, invisibleGlyphs: 0 }
  readonly items: unknown[] = [this.imagery]
  private run = 0
  private readonly joinsLetters: boolean
  /** The stretch that the next letter may continue, and the middle of its last letter. */
  private stretch: Letter | undefined
  private lastMiddle = 0
  private pen: Pen | undefined
  private readonly marked: Marked[] = []
  private readonly helpers: Helpers
  private readonly isVisible: (layer: unknown) => boolean
  private readonly corrections: Corrections | undefined
  private readonly struck: Set<number> | undefined
  private readonly links: LinkAreas

  constructor(helpers: Helpers, isVisible: (layer: unknown) => boolean, links: LinkAreas, pass: Pass) {
    this.helpers = helpers
    this.isVisible = isVisible
    this.links = links
    this.corrections = typeof pass === 'string' ? undefined : pass.corrections
    this.struck = typeof pass === 'string' ? undefined : pass.struck
    this.joinsLetters = pass === 'stretches'
  }

  get drawn(): number {
    return this.count + this.painter.figures.length + this.painter.images.length
  }

  operator(operator: number, args: unknown[], state: PaintedState, resources: Dictionary): void {
    this.run++
    if (MOVES_AND_WRITES.has(operator)) return
    this.pen = this.stretch = undefined
    if (operator === OPS.beginMarkedContent || operator === OPS.beginMarkedContentProps) this.open(args, resources)
    else if (operator === OPS.endMarkedContent) {
      const { start, actual, drawn = '' } = this.marked.pop() ?? UNMARKED
      // Most of them only spell out a ligature.
      if (actual !== undefined && actual.normalize('NFKC') !== drawn.normalize('NFKC'))
        this.actualTexts.push({ start, end: this.count, text: actual })
    } else {
      const { shapes, images, figures } = this.painter
      const figuresBefore = figures.length
      const imagesBefore = images.length
      const before = shapes.length
      this.painter.operator(operator, args, state, resources, this.count)
      if (shapes.length > before && this.marked.at(-1)?.isHidden) shapes.length = before
      if (figures.length > figuresBefore && this.marked.at(-1)?.isHidden) figures.length = figuresBefore
      if (images.length > imagesBefore && this.marked.at(-1)?.isHidden) images.length = imagesBefore
    }
  }

  form(form: Dictionary, state: PaintedState, resources: Dictionary): void {
    this.painter.form(form, state, this.isOff(form.get('OC'), resources))
  }

  face(state: PaintedState): Face {
    return faceOf(state.font, paintOf(state), this.marked.at(-1) ?? UNMARKED)
  }

  glyph(drawn: Glyph, state: PaintedState): Glyph {
    const index = this.count++
    if (paintOf(state).isInvisible) this.imagery.invisibleGlyphs++
    drawn.legible ??= legible(drawn, state.font, this.helpers)
    const glyph = drawn.legible
    const open = this.marked.at(-1)
    if (open?.actual !== undefined) open.drawn = (open.drawn ?? '') + glyph.unicode
    const { isWhitespace, isInvisibleFormatMark } = glyph.category
    if (!this.corrections && !isWhitespace && !isInvisibleFormatMark) this.note(index, glyph, state)
    if (!isWhitespace) {
      const [isStruck, href] = [this.struck?.has(index) || undefined, this.links.addressAt(glyph, state)]
      if (isStruck !== this.look?.isStruck || href !== this.look?.href)
        this.look = isStruck || href ? { isStruck, href } : undefined
    }
    const text = this.corrections?.get(index)
    if (text === undefined) return glyph
    return text === null ? { ...readAs(glyph, ''), isLeftOut: true } : readAs(glyph, text)
  }

  private note(index: number, glyph: Glyph, state: PaintedState): void {
    this.pen ??= penOf(state)
    const matrix = state.textMatrix
    const { along, across, degrees, advance, size, paint } = this.pen
    const left = along[0] * matrix[4] + along[1] * matrix[5] + along[2]
    const right = left + glyph.width * advance
    const baseline = across[0] * matrix[4] + across[1] * matrix[5] + across[2]
    const { stretch, lastMiddle } = this
    this.lastMiddle = (left + right) / 2
    if (stretch?.baseline === baseline && left >= lastMiddle) {
      stretch.right = right
      return
    }
    const { isHidden, isWatermark } = this.marked[this.marked.length - 1] ?? UNMARKED
    this.letters.push({
      index,
      run: this.run,
      text: glyph.unicode,
      degrees,
      left,
      right,
      baseline,
      size,
      paint,
      isHidden: isHidden || paint.isHidden,
      isWatermark,
    })
    if (this.joinsLetters) this.stretch = this.letters.at(-1)
  }

  private open([tag, given]: unknown[], resources: Dictionary): void {
    const outer = this.marked.at(-1) ?? UNMARKED
    const name = nameOf(given)
    const properties = dictionaryOf(name ? dictionaryOf(resources.get('Properties'))?.get(name) : given)
    const actual = properties?.get('ActualText')
    this.marked.push({
      start: this.count,
      isHidden: outer.isHidden || (nameOf(tag) === 'OC' && this.isOff(properties, resources)),
      isWatermark: outer.isWatermark || nameOf(properties?.get('Subtype')) === 'Watermark',
      headingLevel: Number(HEADING_TAG.exec(nameOf(tag) ?? '')?.[1]) || outer.headingLevel,
      isFurniture: outer.isFurniture || nameOf(properties?.get('Type')) === 'Pagination',
      ...(typeof actual === 'string' && { actual: this.helpers.decode(actual) }),
    })
  }

  private isOff(properties: unknown, resources: Dictionary): boolean {
    return dictionaryOf(properties) !== undefined && !this.isVisible(this.helpers.layerOf(properties, resources))
  }
}
