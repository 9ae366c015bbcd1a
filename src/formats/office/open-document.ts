/** Prepares an OpenDocument spreadsheet or presentation for the converter, and notes what that will not tell. */
import { randomUUID } from 'node:crypto'
import { posix } from 'node:path'
import { escapeUTF8 } from 'entities'
import { Parser } from 'htmlparser2'
import { commentLine } from './comments.ts'
import type { Listing } from './office-pages.ts'
import { CONTENT, chartOf, contentOf, type Edit, paragraphOf, withEdits } from './open-content.ts'
import { type Attributes, localName, OfficePackage } from './open-xml.ts'
import { shift } from './raised-text.ts'
import { odsRows, type UsedRows } from './sheet-rows.ts'

export interface Prepared {
  bytes: Uint8Array
  listing?: Listing
  usedRows?: UsedRows
}

interface OpenElement {
  name: string
  attributes: Attributes
  start: number
}

/** The converter builds every empty row, so a run of this many becomes one. */
const MIN_LONG_GAP_ROWS = 100
const FILLS_A_ROW = /^(?:text:|draw:|table:covered-table-cell$)/

const frameOf = (text: string): string => `<draw:frame><draw:text-box>${paragraphOf(text)}</draw:text-box></draw:frame>`

export function prepareOpenDocument(bytes: Uint8Array, kind: 'ods' | 'odp'): Prepared {
  const file = new OfficePackage(bytes, 'OpenDocument')
  const xml = contentOf(file)
  const divider = `d${randomUUID()}`
  const { edits, titles } = findEdits(file, xml, divider)
  const listing: Listing = kind === 'ods' ? { unit: 'sheet', titles } : { unit: 'slide', count: titles.length, divider }
  let rows: number[][] | undefined
  const usedRows: UsedRows = (index) => {
    rows ??= odsRows(xml)
    return rows[index]
  }
  const known = { listing: titles.length > 0 ? listing : undefined, usedRows: kind === 'ods' ? usedRows : undefined }
  return { bytes: edits.length === 0 ? bytes : withEdits(file, xml, edits), ...known }
}

/** `titles` has an entry for each sheet or slide. */
function findEdits(file: OfficePackage, xml: string, divider: string): { edits: Edit[]; titles: string[] } {
  const edits: Edit[] = []
  const titles: string[] = []
  const open: OpenElement[] = []
  const raisedStyles = new Set<string | undefined>()
  const hiddenStyles = new Set<string | undefined>()
  let comment: { text: string; author: string } | undefined
  let cellComments: string[] = []
  let isRowFilled = false
  const insert = (at: number, text: string): void => void edits.push({ start: at, end: at, text })

  const parser = new Parser(
    {
      onopentag(name, attributes) {
        const parent = open.at(-1)
        const element = { name, attributes, start: parser.startIndex }
        open.push(element)
        const position = attributes['style:text-position'] ?? ''
        if (position.startsWith('super') || Number.parseFloat(position) > 0)
          raisedStyles.add(parent?.attributes['style:name'])
        if (attributes['presentation:visibility'] === 'hidden') hiddenStyles.add(parent?.attributes['style:name'])
        if (name === 'table:table' && parent?.name === 'office:spreadsheet') titles.push(attributes['table:name'] ?? '')
        if (name === 'draw:page' && parent?.name === 'office:presentation') {
          titles.push('')
          const style = attributes['draw:style-name']
          const label = style && hiddenStyles.has(style) ? frameOf('(hidden slide)') : ''
          insert(element.start, `<draw:page>${frameOf(divider)}${label}</draw:page>`)
        }
        if (localName(name) === 'annotation' && name.startsWith('office')) comment = { text: '', author: '' }
        if (comment && (name === 'text:p' || name === 'text:s')) comment.text += ' '
        isRowFilled =
          name !== 'table:table-row' && (isRowFilled || FILLS_A_ROW.test(name) || 'office:value-type' in attributes)
      },
      ontext(text) {
        const parent = open.at(-1)
        if (comment) {
          if (parent?.name === 'dc:creator') comment.author += text
          else if (parent?.name.startsWith('text:')) comment.text += text
          return
        }
        const isRaised = parent?.name === 'text:span' && raisedStyles.has(parent.attributes['text:style-name'])
        if (isRaised)
          edits.push({ start: parser.startIndex, end: parser.endIndex + 1, text: escapeUTF8(shift(text, 'raised')) })
      },
      onclosetag(name) {
        const { start, attributes } = open.pop() as OpenElement
        const end = parser.endIndex + 1
        if (comment && localName(name) === 'annotation') {
          const line = commentLine(comment.text, comment.author)
          const isOnSlide = open.at(-1)?.name === 'draw:page'
          if (!isOnSlide) cellComments.push(line)
          edits.push({ start, end, text: isOnSlide ? frameOf(line) : '' })
          comment = undefined
        }
        if (name === 'draw:object' && attributes['xlink:href'] && open.some((one) => one.name === 'draw:page')) {
          const chart = chartOf(file, posix.join(attributes['xlink:href'], CONTENT))
          if (chart) edits.push({ start, end, text: `<draw:text-box>${chart}</draw:text-box>` })
        }
        if (name === 'table:table-cell' && cellComments.length > 0) {
          insert(xml.lastIndexOf('<', end - 1), cellComments.map((line) => paragraphOf(`[${line}]`)).join(''))
          cellComments = []
        }
        const isLongGap =
          name === 'table:table-row' &&
          !isRowFilled &&
          Number(attributes['table:number-rows-repeated']) >= MIN_LONG_GAP_ROWS
        if (isLongGap)
          edits.push({
            start,
            end,
            text: '<table:table-row><table:table-cell/></table:table-row>',
          })
      },
    },
    { xmlMode: true },
  )
  parser.end(xml)
  return { edits, titles }
}
