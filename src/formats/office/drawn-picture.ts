/** What DrawingML says of a picture, in Word and PowerPoint alike. */
import { child, descendants, isTrue, type XmlElement } from './open-xml.ts'
import type { Picture, Size } from './pictures.ts'

const UNITS_PER_INCH = 914_400
/** In thousandths of a percent. Less than a twentieth off one side only trims a margin. */
const MIN_CROP = 5000

export const UNSCALED: Size = { width: 1, height: 1 }

export function sizeOf(extent: XmlElement | undefined, scale: Size = UNSCALED): Size | undefined {
  const width = (Number(extent?.attributes.cx) * scale.width) / UNITS_PER_INCH
  const height = (Number(extent?.attributes.cy) * scale.height) / UNITS_PER_INCH
  return width > 0 && height > 0 ? { width, height } : undefined
}

/** The shapes of a group are measured in units of its own. */
export function scaleInside(group: XmlElement, scale: Size = UNSCALED): Size {
  const place = child(group, 'grpSpPr', 'xfrm')
  const [outer, inner] = [sizeOf(child(place, 'ext'), scale), sizeOf(child(place, 'chExt'))]
  return outer && inner ? { width: outer.width / inner.width, height: outer.height / inner.height } : scale
}

/** `shape` is a picture, or is filled with one. */
export function drawnPicture(shape: XmlElement, targetOf: (id: string) => string | undefined, scale?: Size): Picture {
  const [fill] = descendants(shape, 'blipFill')
  const { embed, link } = child(fill, 'blip')?.attributes ?? {}
  const [names] = descendants(shape, 'cNvPr')
  return {
    source: targetOf(embed || link || ''),
    description: names?.attributes.descr || names?.attributes.title,
    size: sizeOf(child(descendants(shape, 'xfrm')[0], 'ext'), scale),
    isCropped: Object.values(child(fill, 'srcRect')?.attributes ?? {}).some((side) => Number(side) >= MIN_CROP),
    isDecoration: isDecorative(names),
  }
}

export const isDecorative = (names: XmlElement | undefined): boolean =>
  isTrue(descendants(names, 'decorative')[0]?.attributes.val)
