import { randomUUID } from 'node:crypto'
import type { Block, Format } from '@firecrawl/anydoc-wasm'
import { Parser } from 'htmlparser2'
import type { Document, Section } from '../../documents/document.ts'
import { asBuffer } from '../format.ts'

export type Files = Record<string, Uint8Array>

/** What the package says of its pages. The converter runs slides together, so a `divider` slide is put before each. */
export type Listing = { unit: 'sheet'; titles: string[] } | { unit: 'slide'; count: number; divider: string }

export interface Part {
  page?: Pick<Section, 'unit' | 'number' | 'title'>
  blocks: Block[]
}

const OPEN_XML = 'http://schemas.openxmlformats.org'
const RELATIONS = `${OPEN_XML}/officeDocument/2006/relationships`
const PRESENTATION = `${OPEN_XML}/presentationml/2006/main`
const DECK = 'ppt/presentation.xml'
const DECK_RELATIONS = 'ppt/_rels/presentation.xml.rels'

/** The binary formats have no listing that we can read. `rewritten` must take the place of the package's own files. */
export function listPages(files: Files, format: Format): { listing?: Listing; rewritten?: Files } {
  const xmlOf = (name: string): string => asBuffer(files[name] ?? new Uint8Array()).toString()
  if (format === 'xlsx' || format === 'ods') {
    const sheets =
      format === 'ods'
        ? childrenOf(xmlOf('content.xml'), 'spreadsheet', 'table')
        : childrenOf(xmlOf('xl/workbook.xml'), 'sheets', 'sheet')
    const titles = sheets.map(({ attributes }) => attributes.name ?? attributes['table:name'] ?? '')
    return titles.length > 0 ? { listing: { unit: 'sheet', titles } } : {}
  }
  if (format !== 'pptx' && format !== 'odp') return {}
  const divider = `d${randomUUID()}`
  const name = format === 'odp' ? 'content.xml' : DECK
  const xml = xmlOf(name)
  const slides = format === 'odp' ? childrenOf(xml, 'presentation', 'page') : childrenOf(xml, 'sldIdLst', 'sldId')
  if (slides.length === 0) return {}
  const listing: Listing = { unit: 'slide', count: slides.length, divider }
  if (format === 'odp') {
    const page = `<draw:page><draw:frame><draw:text-box><text:p>${divider}</text:p></draw:text-box></draw:frame></draw:page>`
    return { listing, rewritten: { [name]: insertBefore(xml, slides, page) } }
  }
  const relations = xmlOf(DECK_RELATIONS)
  const relation = `<Relationship Id="${divider}" Type="${RELATIONS}/slide" Target="slides/${divider}.xml"/>`
  const body = `<txBody><p xmlns="${OPEN_XML}/drawingml/2006/main"><r><t>${divider}</t></r></p></txBody>`
  const rewritten = {
    [DECK]: insertBefore(xml, slides, `<sldId xmlns="${PRESENTATION}" xmlns:r="${RELATIONS}" r:id="${divider}"/>`),
    [DECK_RELATIONS]: insertBefore(
      relations,
      childrenOf(relations, 'Relationships', 'Relationship').slice(0, 1),
      relation,
    ),
    [`ppt/slides/${divider}.xml`]: Buffer.from(
      `<sld xmlns="${PRESENTATION}"><cSld><spTree><sp>${body}</sp></spTree></cSld></sld>`,
    ),
  }
  return { listing, rewritten }
}

/** One part for each slide or sheet, empty ones included. Where blocks and listing disagree, nothing is numbered. */
export function dividePages(
  blocks: Block[],
  listing: Listing | undefined,
): { parts: Part[] } & Pick<Document, 'paging'> {
  if (!listing) return { parts: [{ blocks }] }
  const { unit } = listing
  const titles = unit === 'sheet' ? listing.titles : Array<undefined>(listing.count).fill(undefined)
  const parts = titles.map((title, index): Part => ({ page: { unit, number: index + 1, title }, blocks: [] }))
  const isDivider = (block: Block): boolean => unit === 'slide' && plainText(block) === listing.divider
  const unnumbered = { parts: [{ blocks: blocks.filter((block) => !isDivider(block)) }] }
  // The converter names no sheet where there is only one.
  let index = unit === 'sheet' && titles.length === 1 ? 0 : -1
  for (const block of blocks) {
    if (unit === 'sheet' && block.kind === 'heading' && titles.length > 1)
      index = listing.titles.indexOf(plainText(block), index + 1)
    const part = parts[isDivider(block) ? ++index : index]
    if (!part) return unnumbered
    if (!isDivider(block)) part.blocks.push(block)
  }
  return unit === 'slide' && index !== parts.length - 1 ? unnumbered : { parts, paging: { unit, count: parts.length } }
}

const plainText = ({ content = [] }: Block): string => content.map(({ text = '' }) => text).join('')

export const localName = (name: string): string => name.slice(name.indexOf(':') + 1)

interface Tag {
  start: number
  attributes: Record<string, string>
}

/** Names are without their prefixes. Only the first such parent counts: a deck's sections list its slides again. */
export function childrenOf(xml: string, parent: string, child: string): Tag[] {
  const tags: Tag[] = []
  const open: string[] = []
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        const local = localName(name)
        if (local === child && open.at(-1) === parent) tags.push({ start: parser.startIndex, attributes })
        open.push(local)
      },
      onclosetag() {
        if (open.pop() === parent) parser.pause()
      },
    },
    { xmlMode: true },
  )
  parser.write(xml)
  return tags
}

function insertBefore(xml: string, tags: Tag[], added: string): Uint8Array {
  const cuts = [0, ...tags.map(({ start }) => start)]
  return Buffer.from(cuts.map((cut, index) => xml.slice(cut, cuts[index + 1])).join(added))
}
