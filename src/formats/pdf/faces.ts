import type { Face, Font, Role } from './engine.ts'
import type { Paint } from './painter.ts'

/** Besides the words, TeX's and URW's short forms, and the weights of Japanese fonts. */
const BOLD =
  /bold|black|heavy|demi|-medi(?:ital)?$|^(?:cm|sf|ec)(?:ss)?bx|^cmb\d|[-.](?:bd|b|sb|blk)(?:it?|cn)?$|-w[6-9]|^lin\w{1,12}[to]bi?$/i
const ITALIC = /ital|oblique|^(?:cm|sf|ec)(?:bx)?ti|[-.](?:bd|b)?it?$/i
/** A font of which the file holds only some letters has a tag before its name. */
const SUBSET_TAG = /^[A-Z]{6}\+/

const faces = new Map<string, Face>()
const MAX_KEPT_FACES = 1000

/** The same object for the same face. Letters that are filled and drawn round are how bold is faked. */
export function faceOf(
  { name = '' }: Font,
  { lightness = 0, isOutlined, isInvisible }: Paint,
  { headingLevel, isFurniture }: Role,
): Face {
  const isThickened = isOutlined && !isInvisible
  const shade = Math.round(lightness * 8)
  const key = `${name} ${shade} ${isThickened} ${headingLevel} ${isFurniture}`
  let face = faces.get(key)
  if (!face) {
    const font = name.replace(SUBSET_TAG, '')
    face = {
      font,
      shade,
      isBold: isThickened || BOLD.test(font),
      isItalic: ITALIC.test(font),
      headingLevel,
      isFurniture,
    }
    if (faces.size >= MAX_KEPT_FACES) faces.clear()
    faces.set(key, face)
  }
  return face
}
