import type { PageViewport } from 'pdfjs-dist'
import { sum } from '../../common/text.ts'
import type { PagePicture } from '../paged/paged.ts'
import type { Imagery } from './drawing.ts'
import type { Box } from './engine.ts'
import { type PageBlock, textIn } from './layout.ts'
import { boxOf, type Image, overlapOf, pointAt } from './painter.ts'
import type { Drawn } from './pieces.ts'

/** Shares of the page. Less than `marked` is an icon, and less than `large` has no room for a few lines of text. */
const AREA = { marked: 0.01, large: 0.025, scan: 0.7 }
/** In points. Anything thinner is a rule or a border. */
const MIN_SIDE = 30
/** Of each side of the page: where page numbers, logos and a court's or a fax's stamps stand. */
const MARGIN = 0.12
/** So little text is a stamp wherever it stands. */
export const MAX_STAMP_CHARS = 60
/** In points. Text of this size is a slide's or a cover's own. */
const MIN_TITLE_SIZE = 20
/** A picture with text on this share of it is that text's background. */
const MIN_BACKGROUND_COVER = 0.08
/** In points. Some programs cut one picture into strips or tiles, which meet this closely. */
const SEAM = 1
/** In ems, from the baseline. */
const LETTER_REACH = { below: 0.25, above: 0.95 }

/** Every box here is as the page is shown: in points from its top left corner, so the second number is the top. */
interface Typed {
  text: string
  box: Box
  size: number
  isLevel: boolean
}

const areaOf = ([left, top, right, bottom]: Box): number => Math.max(0, right - left) * Math.max(0, bottom - top)
const charsIn = (typed: Typed[]): number => sum(typed.map(({ text }) => text.length))

/** The pictures that stand among a page's text, or `scan` where the page is a picture and its text only a stamp. */
export function picturesOf(items: Drawn[], blocks: PageBlock[], view: PageViewport): PagePicture[] | 'scan' {
  const { images, invisibleGlyphs } = items[0] as unknown as Imagery
  if (images.length === 0) return []
  const { width, height } = view
  const page: Box = [0, 0, width, height]
  const body: Box = [width * MARGIN, height * MARGIN, width * (1 - MARGIN), height * (1 - MARGIN)]
  const shareOf = (box: Box): number => areaOf(box) / areaOf(page)
  const isInBody = ({ box }: { box: Box }): boolean => areaOf(overlapOf(box, body)) > 0
  const shown = joined(
    images.map((image) => {
      const [left, bottom, right, top] = image.box
      const corners = [pointAt(view.transform as never, left, bottom), pointAt(view.transform as never, right, top)]
      return { ...image, box: areaOf(image.box) > 0 ? overlapOf(boxOf(corners), page) : image.box }
    }),
  ).filter(({ box }) => Math.min(box[2] - box[0], box[3] - box[1]) >= MIN_SIDE && shareOf(box) >= AREA.marked)
  if (shown.length === 0) return []

  const typed = items.filter(({ str }) => str.trim() !== '').map((item) => typedOf(item, view))
  const isSearchable = invisibleGlyphs > MAX_STAMP_CHARS
  const hasTitle = typed.some((each) => each.isLevel && each.size >= MIN_TITLE_SIZE && isInBody(each))
  const isOnlyStamped = !isSearchable && !hasTitle && (charsIn(typed) <= MAX_STAMP_CHARS || !typed.some(isInBody))
  const largest = Math.max(...shown.map(({ box }) => shareOf(box)))
  if (isOnlyStamped && largest >= (typed.length > 0 ? AREA.scan : AREA.large)) return 'scan'

  const texts = blocks.map((block) => textIn([block]))
  const inShares = (box: Box): Box => [box[0] / width, box[1] / height, box[2] / width, box[3] / height]
  return shown.flatMap(({ box, id, isJpeg }): PagePicture[] => {
    const over = typed.filter((each) => each.isLevel && areaOf(overlapOf(each.box, box)) > areaOf(each.box) / 2)
    const cover = sum(over.filter(isInBody).map((each) => areaOf(each.box))) / areaOf(box)
    const isBackground = charsIn(over) > MAX_STAMP_CHARS && (isSearchable || cover >= MIN_BACKGROUND_COVER)
    const isLarge = shareOf(box) >= AREA.large
    if (isBackground || (!isLarge && (over.length > 0 || !isInBody({ box })))) return []
    const area = { box: inShares(box), typed: over.map((each) => inShares(each.box)) }
    return [{ id, isJpeg, before: placeOf(box, typed, texts), ...(isLarge && { area }) }]
  })
}

function typedOf({ str, transform, width }: Drawn, view: PageViewport): Typed {
  const [a, b, c, d, x, y] = transform
  const along = width / (Math.hypot(a, b) || 1)
  const corners = [-LETTER_REACH.below, LETTER_REACH.above].flatMap((up) =>
    [0, along].map((on) => pointAt(view.transform as never, x + a * on + c * up, y + b * on + d * up)),
  )
  return {
    text: str.trim(),
    box: boxOf(corners),
    size: Math.hypot(c, d),
    isLevel: Math.abs(a * b) < 0.01 * (a * a + b * b),
  }
}

/** Joins each image to the one drawn before it where they make one rectangle: tiles into rows, then rows into one. */
function joined(images: Image[]): Image[] {
  const join = (parts: Image[]): Image[] => {
    const wholes: Image[] = []
    for (const part of parts) {
      const last = wholes.at(-1)
      if (!last || !meet(last.box, part.box)) wholes.push(part)
      else {
        const [a, b] = [last.box, part.box]
        const box: Box = [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])]
        wholes[wholes.length - 1] = { ...last, box, id: last.id && part.id && `${last.id} ${part.id}` }
      }
    }
    return wholes
  }
  return join(join(images.filter(({ box }) => areaOf(box) > 0)))
}

function meet(a: Box, b: Box): boolean {
  const agree = (...sides: (0 | 1 | 2 | 3)[]): boolean => sides.every((side) => Math.abs(a[side] - b[side]) <= SEAM)
  const [left, top, right, bottom] = overlapOf(a, b)
  return (agree(0, 2) && top - bottom <= SEAM) || (agree(1, 3) && left - right <= SEAM)
}

/** The index of the block after the nearest text above the picture. Text in its own column comes first. */
function placeOf(box: Box, typed: Typed[], texts: string[]): number {
  const isInColumn = (each: Typed): number => Number(each.box[0] < box[2] && each.box[2] > box[0])
  const above = typed
    .filter((each) => (each.box[1] + each.box[3]) / 2 <= box[1])
    .sort((a, b) => isInColumn(b) - isInColumn(a) || b.box[3] - a.box[3])
  // The last line of a paragraph may be too narrow to reach over a centred picture.
  const nearest = above[0]
  if (!nearest) return 0
  const start = Math.min(nearest.box[0], box[0]) - SEAM
  const lower = above.filter((each) => each.box[3] >= nearest.box[3] && each.box[0] >= start && each.box[0] < box[2])
  for (const { text } of [...lower.sort((a, b) => b.box[3] - a.box[3]), ...above]) {
    const index = texts.findIndex((each) => each.includes(text))
    if (index >= 0 && index === texts.findLastIndex((each) => each.includes(text))) return index + 1
  }
  return texts.length
}
