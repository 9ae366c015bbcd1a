import { type Block, type Content, flatten, ours } from '../../../documents/blocks.ts'
import type { Range } from '../../../documents/document.ts'
import { DocumentFailure } from '../../../documents/problems.ts'
import type { Contents } from '../../../documents/render.ts'
import { pageNumbers } from '../../page-numbers.ts'
import { joined, onOneLine } from '../inlines.ts'
import { child, childrenNamed, descendants, OfficePackage, type XmlElement } from '../open-xml.ts'
import type { Pictures } from '../pictures.ts'
import { footnoteBlock, type NamedSheet, nested, workbookContents } from '../shared-blocks.ts'
import { TextReader } from './text.ts'
import { readXml } from './xml.ts'

const FORMAT = 'OpenDocument'
const CONTENT = 'content.xml'
/** What a slide or its notes repeat from the master page. */
const PAGE_FURNITURE = ['page-number', 'date-time', 'header', 'footer']

/** A text, a spreadsheet or a presentation. */
export function readOpenDocument(bytes: Uint8Array, pages: Range[] | undefined, pictures: Pictures): Contents {
  const file = new OfficePackage(bytes, FORMAT)
  if (descendants(file.tree('META-INF/manifest.xml'), 'encryption-data').length > 0)
    throw new DocumentFailure({ code: 'password', format: FORMAT })
  const reader = new TextReader(file)
  readXml(file, 'styles.xml', (element) => reader.styles.add(element))

  // A sheet's rows are read as they pass, and so are not in the tree afterwards.
  const sheets = new Map<XmlElement, NamedSheet>()
  const sheetOf = (table: XmlElement): NamedSheet =>
    sheets.get(table) ?? (sheets.set(table, emptySheet(reader, table)).get(table) as NamedSheet)
  const root = readXml(file, CONTENT, (element, ancestors) => {
    if (element.name !== 'table-row') return reader.styles.add(element)
    const at = ancestors.findLastIndex(({ name }) => name === 'table')
    const book = ancestors[at - 1]
    if (book?.name !== 'spreadsheet') return false
    const number = childrenNamed(book, 'table').length + 1
    const sheet = sheetOf(ancestors[at] as XmlElement)
    if (pages?.some(({ first, last }) => first <= number && number <= last) ?? true)
      reader.tables.addRow(sheet, element, (cell) => cellContent(reader, cell, sheet))
    return true
  })

  const body = child(root, 'body')
  const [text, book, deck] = ['text', 'spreadsheet', 'presentation'].map((name) => child(body, name))
  if (!book) reader.pictures = pictures
  for (const slide of childrenNamed(deck, 'page'))
    pictures.countUses(descendants(slide, 'image').flatMap(({ attributes }) => attributes.href ?? []))
  if (deck) return deckContents(reader, childrenNamed(deck, 'page'), pages)
  if (book) {
    const tables = childrenNamed(book, 'table')
    return workbookContents(FORMAT, tables.length, pages, (index) => {
      const table = tables[index] as XmlElement
      const sheet = sheetOf(table)
      return { ...sheet, overlays: [...sheet.overlays, ...reader.blocksOf(child(table, 'shapes')?.children)] }
    })
  }
  if (!text) throw file.damaged(`${CONTENT} has no body`)
  const blocks = reader.blocksOf(text.children)
  return { format: FORMAT, blocks: [...blocks, ...takeComments(reader), ...reader.footnotes.map(footnoteBlock)] }
}

const takeComments = (reader: TextReader): Block[] =>
  reader.comments.splice(0).map((content) => ({ kind: 'text', content }))

function emptySheet(reader: TextReader, { attributes }: XmlElement): NamedSheet {
  const { isHidden = false } = reader.styles.lookOf('table', attributes['style-name'])
  return { name: attributes.name ?? '', isHidden, cells: new Map(), merges: [], overlays: [] }
}

/** A cell's comments stay in it. Its drawings only hang on it, so they follow the table. */
function cellContent(reader: TextReader, { attributes, children }: XmlElement, sheet: NamedSheet): Content {
  if (children.length === 0) return ''
  const { isStruck } = reader.styles.lookOf('table-cell', attributes['style-name'])
  const isText = ({ name }: XmlElement): boolean => ['p', 'h', 'list', 'table'].includes(name)
  const text = flatten(reader.blocksOf(children.filter(isText), { isStruck }))
  for (const block of reader.blocksOf(children.filter((one) => !isText(one)))) sheet.overlays.push(block)
  if (reader.comments.length > 0)
    return joined([text, ...reader.comments.splice(0).map((line) => [ours('['), ...line, ours(']')])], '\n')
  // A string takes far less memory than runs.
  const [only] = text
  return text.length === 1 && typeof only === 'object' && !(only.script || only.isStruck || only.href || only.isOurs)
    ? only.text
    : text
}

function deckContents(reader: TextReader, slides: XmlElement[], pages: Range[] | undefined): Contents {
  const shapesOf = (page: XmlElement | undefined): XmlElement[] =>
    page?.children.filter(
      ({ name, attributes }) => name !== 'notes' && !PAGE_FURNITURE.includes(attributes.class ?? ''),
    ) ?? []
  const isTitle = ({ attributes }: XmlElement): boolean => attributes.class === 'title'
  const blocks = [...pageNumbers(pages, slides.length, 'slide')].flatMap((number): Block[] => {
    const slide = slides[number - 1] as XmlElement
    const { isHidden } = reader.styles.lookOf('drawing-page', slide.attributes['style-name'])
    const shapes = shapesOf(slide)
    return [
      { kind: 'page', unit: 'slide', number },
      { kind: 'text', content: isHidden ? [ours('(hidden slide)')] : '' },
      { kind: 'heading', level: 2, content: onOneLine(flatten(reader.blocksOf(shapes.filter(isTitle)))) },
      ...reader.blocksOf(shapes.filter((shape) => !isTitle(shape))),
      ...nested(reader.blocksOf(shapesOf(child(slide, 'notes'))), 'quote', false),
      ...takeComments(reader),
    ]
  })
  if (flatten(blocks).length === 0) throw new DocumentFailure({ code: 'empty' })
  return { format: FORMAT, blocks, paging: { unit: 'slide', count: slides.length } }
}
