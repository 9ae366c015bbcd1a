import type { Block } from '@firecrawl/anydoc-wasm'
import { type Document, documentOf, type Range } from '../../../documents/document.ts'
import { DocumentFailure } from '../../../documents/problems.ts'
import type { LinkOptions } from '../../links.ts'
import { pageNumbers } from '../../sections.ts'
import { textBlock } from '../blocks.ts'
import { commentLine } from '../comments.ts'
import { drawingText } from '../drawing-text.ts'
import type { Part } from '../office-pages.ts'
import { writeOfficeText } from '../office-text.ts'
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
import { placeholderOf, shapeBlocks } from '../shapes.ts'
import { textBodyBlocks } from '../text-body.ts'
import { Layouts } from './layouts.ts'

const NOTES_PAGE_FURNITURE = ['sldImg', 'sldNum', 'hdr', 'ftr', 'dt']

export function readDeck(file: OfficePackage, main: string, pages: Range[] | undefined, links: LinkOptions): Document {
  const relationships = file.relationships(main)
  const slides = childrenNamed(child(file.tree(main), 'sldIdLst'), 'sldId')
  if (slides.length === 0) throw new DocumentFailure({ code: 'empty' })
  const authors = new Map(
    ['commentAuthors', 'authors']
      .flatMap((type) => targetsOf(relationships, type))
      .flatMap((part) => file.tree(part)?.children ?? [])
      .map(({ attributes: { id, name } }) => [id, name]),
  )
  const layouts = new Layouts(file)

  function slideBlocks(number: number): Block[] {
    const part = relationships.get(relationshipId(slides[number - 1] as XmlElement))?.target
    const slide = file.tree(part)
    if (!part || !slide) throw file.damaged(`slide ${number} is missing`)
    const own = file.relationships(part)
    const stylesOf = layouts.stylesFor(targetsOf(own, 'slideLayout')[0])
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
      ...(isTrue(slide.attributes.show ?? '1') ? [] : [textBlock('(hidden slide)')]),
      ...(shapes ? shapeBlocks(shapes, { file, relationships: own, stylesOf }) : []),
      ...speakerNotes(file, own),
      ...comments.map(textBlock),
    ]
  }

  const parts = [...pageNumbers(pages, slides.length, 'slide')].map(
    (number): Part => ({ page: { unit: 'slide', number }, blocks: slideBlocks(number) }),
  )
  const { text, ...structure } = writeOfficeText(parts, [], links)
  return documentOf(file.format, text, { ...structure, paging: { unit: 'slide', count: slides.length } })
}

const speakerNotes = (file: OfficePackage, slide: Map<string, Relationship>): Block[] =>
  targetsOf(slide, 'notesSlide').map((part) => {
    const relationships = file.relationships(part)
    const blocks = descendants(file.tree(part), 'sp')
      .filter((shape) => !NOTES_PAGE_FURNITURE.includes(placeholderOf(shape)?.attributes.type ?? ''))
      .flatMap((shape) => textBodyBlocks(child(shape, 'txBody'), relationships))
    return { kind: 'blockQuote', blocks }
  })
