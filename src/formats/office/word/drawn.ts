import { note } from '../../../documents/blocks.ts'
import { drawnPicture, isDecorative, scaleInside, sizeOf } from '../drawn-picture.ts'
import { child, descendants, relationshipId, type XmlElement } from '../open-xml.ts'
import { type Picture, type Shown, type Size, sizeFromLengths } from '../pictures.ts'
import { type Part, shownChildren } from './part.ts'

/** The pictures of a drawing, or the sheet that it embeds. */
export function shownIn(drawing: XmlElement, part: Part): Shown {
  const object = child(drawing, 'OLEObject') ?? child(drawing, 'objectEmbed')
  const sheets = object ? part.sheetsIn(part.targetOf(relationshipId(object))) : []
  const [names] = descendants(drawing, 'docPr')
  const description = names?.attributes.descr || child(drawing, 'shape')?.attributes.alt
  const pictures = sheets.length > 0 ? [] : picturesIn(drawing, part)
  const [first, ...others] = pictures
  // What the drawing says of itself holds for its only picture, and else stands before those of its group.
  const size = sizeOf(descendants(drawing, 'extent')[0]) ?? first?.size
  const all: Picture[] =
    first && others.length === 0
      ? [{ ...first, size, description: description || first.description }]
      : [{ description }, ...pictures]
  const isDecoration = part.isRepeated || isDecorative(names)
  const shown = all.map(({ source, ...picture }) =>
    part.pictures.show({
      ...picture,
      // A part of an embedded file is not the outer file's part of the same name.
      source: source && part.isEmbedded ? `embedded:${source}` : source,
      isDecoration: isDecoration || picture.isDecoration,
    }),
  )
  const mark = shown.flatMap((each) => each.mark)
  const isLost = object && sheets.length === 0 && mark.length === 0 && !part.isRepeated
  return { mark: isLost ? note('embedded object') : mark, blocks: [...sheets, ...shown.flatMap((each) => each.blocks)] }
}

/** Those in a text box are left to its own paragraphs. */
function picturesIn(owner: XmlElement, part: Part, scale?: Size): Picture[] {
  return shownChildren(owner).flatMap((element): Picture[] => {
    const { name } = element
    if (name === 'txbxContent') return []
    if (name === 'imagedata') return [olderPicture(element, owner, part)]
    if (name === 'pic' || child(element, 'spPr', 'blipFill')) return [drawnPicture(element, part.targetOf, scale)]
    return picturesIn(element, part, scaleInside(element, scale))
  })
}

/** VML gives a shape's size in a style, as CSS does. */
function olderPicture(image: XmlElement, shape: XmlElement, part: Part): Picture {
  const rules = (shape.attributes.style ?? '').split(';').map((rule) => rule.split(':'))
  const length = (name: string): string | undefined => rules.find(([key]) => key?.trim() === name)?.[1]
  return {
    source: part.targetOf(relationshipId(image)),
    size: sizeFromLengths(length('width'), length('height')),
    isCropped: Object.keys(image.attributes).some((name) => name.startsWith('crop')),
  }
}
