/** The pictures of one text or deck: which leave a mark, which are worth OCR, and what OCR found in them. */
import { type Block, type Inline, note, ours } from '../../documents/blocks.ts'
import type { Facts } from '../../documents/document.ts'
import type { PictureTexts } from '../format.ts'
import { onOneLine } from './inlines.ts'

/** As it is shown, in inches. */
export interface Size {
  width: number
  height: number
}

export interface Picture {
  /** Its part's name, or the address of one that the file only links to. */
  source?: string
  description?: string
  /** Unknown where a layout sets it, which is as a rule for a slide's main picture. */
  size?: Size
  isCropped?: boolean
  /** It stands in a page's header, or its author called it an ornament. */
  isDecoration?: boolean
}

/** The mark stands in the line, and the blocks follow the paragraph. */
export interface Shown {
  mark: Inline[]
  blocks: Block[]
}

/** Bullets and icons are no longer than this, and a dividing line is no thicker. */
const ICON_INCHES = 0.75
const LINE_INCHES = 0.15
/** About what a table of two rows and three columns takes. */
const LARGE_SQUARE_INCHES = 2
/** A picture that stands on this many slides is a logo, unless it is larger than any logo. */
const LOGO_USES = 3
const LOGO_SQUARE_INCHES = 10
/** OCR reads pixels, and so no drawing such as EMF, WMF or SVG. */
const HAS_PIXELS = /\.(?:png|jpe?g|jfif|gif|bmp|tiff?|webp|tmp|bin)$/i

export class Pictures {
  readonly #texts: PictureTexts
  readonly #uses = new Map<string | undefined, number>()
  /** In the order in which they first stand. */
  readonly #large = new Set<string>()

  constructor(texts: PictureTexts = new Map()) {
    this.#texts = texts
  }

  /** Is told what each slide shows, before any is read. */
  countUses(sources: string[]): void {
    for (const source of new Set(sources)) this.#uses.set(source, (this.#uses.get(source) ?? 0) + 1)
  }

  isRepeated(source: string | undefined): boolean {
    return (this.#uses.get(source) ?? 0) >= LOGO_USES
  }

  /** A description is kept even for an icon, since "Yes" on a tick is a value. */
  show({ source, description = '', size, isCropped, isDecoration }: Picture): Shown {
    const words = onOneLine(description.trim())
    const area = size ? size.width * size.height : Infinity
    const isLogo = area < LOGO_SQUARE_INCHES && this.isRepeated(source)
    const isIcon = size && isIconOrLine(size)
    if (isLogo && !isIcon) return { mark: [], blocks: [] }
    const isOrnament = !source || isDecoration || isIcon
    const mark = isOrnament && words.length === 0 ? [] : note('image', words)
    if (isOrnament || area < LARGE_SQUARE_INCHES) return { mark, blocks: [] }
    const isFirst = !this.#large.has(source)
    this.#large.add(source)
    const text = this.#texts.get(source)
    if (!text) return { mark: [...mark, ours(' (not read)')], blocks: [] }
    if (text.length === 0) return { mark: [...mark, ours(' (OCR found no legible text in it)')], blocks: [] }
    if (!isFirst) return { mark: [...mark, ours(' (its text is given where it first stands)')], blocks: [] }
    const opening = isCropped ? '[text of the image, by OCR, with what is cropped off]' : '[text of the image, by OCR]'
    return { mark, blocks: [ourLine(opening), ...text, ourLine('[end of the image]')] }
  }

  get facts(): Pick<Facts, 'pictures'> {
    const texts = [...this.#large].map((source) => this.#texts.get(source))
    const [read, unread] = [texts.filter((text) => text?.length).length, texts.filter((text) => !text).length]
    return read + unread > 0 ? { pictures: { read, unread } } : {}
  }

  /** The large ones that OCR could be given. One that is only linked to is never fetched. */
  get readable(): string[] {
    return [...this.#large].filter((source) => HAS_PIXELS.test(source) && !source.includes(':'))
  }
}

const isIconOrLine = ({ width, height }: Size): boolean =>
  Math.max(width, height) <= ICON_INCHES || Math.min(width, height) <= LINE_INCHES

const ourLine = (text: string): Block => ({ kind: 'text', content: [ours(text)] })

export const shownBlocks = ({ mark, blocks }: Shown): Block[] =>
  mark.length > 0 ? [{ kind: 'text', content: mark }, ...blocks] : blocks

const PER_INCH: Record<string, number> = { in: 1, cm: 2.54, mm: 25.4, pt: 72, pc: 6, px: 96 }

/** From two lengths as CSS writes them, such as "4.5cm". */
export function sizeFromLengths(...lengths: [string | undefined, string | undefined]): Size | undefined {
  const [width = Number.NaN, height = Number.NaN] = lengths.map(
    (length = '') => Number.parseFloat(length) / (PER_INCH[length.trim().slice(-2)] ?? Number.NaN),
  )
  return width >= 0 && height >= 0 ? { width, height } : undefined
}
