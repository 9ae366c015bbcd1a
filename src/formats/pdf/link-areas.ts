import type { Glyph, TextState } from './engine.ts'
import { pointAt } from './painter.ts'
import { type Annotation, areasOf } from './pieces.ts'

/** In ems above the baseline. */
const LETTER_MIDDLE = 0.3

/** A PDF's link is an area of the page. This tells which glyphs lie in one. */
export class LinkAreas {
  /** The links in which no glyph has been found, such as those on pictures. */
  readonly textless: Set<Annotation>
  readonly #areas
  /** The areas at the height of the last glyph, which most of the next ones share. */
  #line

  constructor(annotations: Annotation[]) {
    this.textless = new Set(annotations.filter(({ subtype, url, hidden }) => subtype === 'Link' && url && !hidden))
    this.#areas = [...this.textless].flatMap((link) => areasOf(link).map((box) => ({ link, box })))
    this.#line = { y: Number.NaN, areas: this.#areas }
  }

  addressAt({ width }: Glyph, state: TextState): string | undefined {
    if (this.#areas.length === 0) return undefined
    const { ctm, textMatrix, fontMatrix, fontSize, textHScale, textRise } = state
    const along = (width * fontMatrix[0] * fontSize * textHScale) / 2
    const [x, y] = pointAt(ctm, ...pointAt(textMatrix, along, textRise + fontSize * LETTER_MIDDLE))
    if (y !== this.#line.y) this.#line = { y, areas: this.#areas.filter(({ box }) => box[1] <= y && y <= box[3]) }
    const link = this.#line.areas.find(({ box }) => box[0] <= x && x <= box[2])?.link
    if (link) this.textless.delete(link)
    return link?.url
  }
}
