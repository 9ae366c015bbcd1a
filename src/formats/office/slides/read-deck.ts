import { type Block, flatten, ours } from '../../../documents/blocks.ts'
import type { Range } from '../../../documents/document.ts'
import { DocumentFailure } from '../../../documents/problems.ts'
import type { Contents } from '../../../documents/render.ts'
import { pageNumbers } from '../../page-numbers.ts'
import { commentLine } from '../comments.ts'
import { drawingText } from '../drawing-text.ts'
import { drawnPicture } from '../drawn-picture.ts'
import { embeddedSheets } from '../embedded-sheets.ts'
import {
  child,
  childrenNamed,
  descendants,
  isTrue,
  type OfficePackage,
  type Relationship,
  relationshipId,
  targetsOf,
  type XmlElement,
} from '../open-xml.ts'
import { type Pictures, shownBlocks } from '../pictures.ts'
import { placeholderOf, shapeBlocks } from '../shapes.ts'
import { textBodyBlocks } from '../text-body.ts'
import { layoutStyles } from './layouts.ts'

/** What a notes page holds beside the notes: the slide's picture, its number, a header, a footer and a date. */
const NOT_NOTES = ['sldImg', 'sldNum', 'hdr', 'ftr', 'dt']
const HIDDEN: Block = { kind: 'text', content: [ours('(hidden slide)')] }

export async function readDeck(
  file: OfficePackage,
  main: string,
  pages: Range[] | undefined,
  pictures: Pictures,
): Promise<Contents> {
  const relationships = file.relationships(main)
  const slides = childrenNamed(child(file.tree(main), 'sldIdLst'), 'sldId')
  if (slides.length === 0) throw new DocumentFailure({ code: 'empty' })
  const authors = new Map(
    ['commentAuthors', 'authors']
      .flatMap((type) => targetsOf(relationships, type))
      .flatMap((part) => file.tree(part)?.children ?? [])
      .map(({ attributes: { id, name } }) => [id, name]),
  )
  const stylesFor = layoutStyles(file)
  const sheetsIn = await embeddedSheets(file)
  const parts = slides.map((slide) => relationships.get(relationshipId(slide))?.target)
  const related = parts.map((part) => (part ? file.relationships(part) : new Map<string, Relationship>()))
  for (const own of related) pictures.countUses(targetsOf(own, 'image'))

  function slideBlocks(number: number): Block[] {
    const part = parts[number - 1]
    const slide = file.tree(part)
    if (!part || !slide) throw file.damaged(`slide ${number} is missing`)
    const own = related[number - 1] as Map<string, Relationship>
    const stylesOf = stylesFor(targetsOf(own, 'slideLayout')[0])
    const shapes = child(slide, 'cSld', 'spTree')
    const comments = targetsOf(own, 'comments')
      .flatMap((name) => childrenNamed(file.tree(name), 'cm'))
      .flatMap((comment) => [comment, ...descendants(comment, 'reply')])
      .map((one) =>
        commentLine(
          child(one, 'text')?.text ?? drawingText(child(one, 'txBody')),
          authors.get(one.attributes.authorId),
        ),
      )
    return [
      ...(isTrue(slide.attributes.show ?? '1') ? [] : [HIDDEN]),
      ...(shapes ? shapeBlocks(shapes, { file, relationships: own, stylesOf, pictures, sheetsIn }) : []),
      ...backgroundBlocks(child(slide, 'cSld', 'bg'), own, pictures),
      ...speakerNotes(file, own),
      ...comments.map((content): Block => ({ kind: 'text', content })),
    ]
  }

  const blocks = [...pageNumbers(pages, slides.length, 'slide')].flatMap((number): Block[] => [
    { kind: 'page', unit: 'slide', number },
    ...slideBlocks(number),
  ])
  if (blocks.every((block) => flatten([block]).length === 0)) throw new DocumentFailure({ code: 'empty' })
  return { format: file.format, blocks, paging: { unit: 'slide', count: slides.length } }
}

/** Some programs export each slide as one picture, and make that its background. */
function backgroundBlocks(
  background: XmlElement | undefined,
  slide: Map<string, Relationship>,
  pictures: Pictures,
): Block[] {
  const picture = background && drawnPicture(background, (id) => slide.get(id)?.target)
  return picture && !pictures.isRepeated(picture.source) ? shownBlocks(pictures.show(picture)) : []
}

const speakerNotes = (file: OfficePackage, slide: Map<string, Relationship>): Block[] =>
  targetsOf(slide, 'notesSlide').flatMap((part) => {
    const relationships = file.relationships(part)
    return descendants(file.tree(part), 'sp')
      .filter((shape) => !NOT_NOTES.includes(placeholderOf(shape)?.attributes.type ?? ''))
      .flatMap((shape) => textBodyBlocks(child(shape, 'txBody'), relationships))
      .map((block, index): Block => ({ ...block, within: ['quote', ...(block.within ?? [])], isTight: index > 0 }))
  })
