/** What is common to rewriting the content of an OpenDocument text, spreadsheet or presentation. */
import { escapeUTF8 } from 'entities'
import { zipSync } from 'fflate'
import { unpackText } from '../../documents/document.ts'
import { child, descendants, type OfficePackage, type XmlElement } from './open-xml.ts'

/** Offsets are in the content's XML. */
export interface Edit {
  start: number
  end: number
  text: string
}

export const CONTENT = 'content.xml'
const PICTURE = /\.(?:png|jpe?g|gif|tiff?|bmp|emf|wmf|mp4)$/i

export const contentOf = (file: OfficePackage): string => unpackText(file.read(CONTENT) ?? new Uint8Array())

/** The file with its content edited, and without its pictures. */
export function withEdits(file: OfficePackage, xml: string, edits: Edit[]): Uint8Array {
  const sorted = edits.toSorted((a, b) => a.start - b.start)
  const pieces = sorted.map(({ start, text }, index) => xml.slice(sorted[index - 1]?.end ?? 0, start) + text)
  const others = file.names.filter((name) => name !== CONTENT && !PICTURE.test(name))
  const parts = Object.fromEntries(others.map((name) => [name, file.read(name) ?? new Uint8Array()]))
  return zipSync({ ...parts, [CONTENT]: Buffer.from(pieces.join('') + xml.slice(sorted.at(-1)?.end)) }, { level: 0 })
}

export const paragraphOf = (text: string): string => `<text:p>${escapeUTF8(text)}</text:p>`

/** A chart keeps its values in a table of its own, where a blank point is NaN. Undefined for any other part. */
export function chartOf(file: OfficePackage, part: string): string | undefined {
  const chart = child(file.tree(part), 'body', 'chart', 'chart')
  if (!chart) return undefined
  const textIn = (owner: XmlElement | undefined): string =>
    descendants(owner, 'p')
      .map(({ text }) => text)
      .join(' ')
  const rows = descendants(chart, 'table-row').map(({ children }) => {
    const cells = children.map((cell) => {
      const repeats = escapeUTF8(cell.attributes['number-columns-repeated'] ?? '1')
      const text = cell.attributes.value === 'NaN' ? '' : textIn(cell) || (cell.attributes.value ?? '')
      return `<table:table-cell table:number-columns-repeated="${repeats}">${paragraphOf(text)}</table:table-cell>`
    })
    return `<table:table-row>${cells.join('')}</table:table-row>`
  })
  return `${paragraphOf(`Chart: ${textIn(child(chart, 'title'))}`)}<table:table>${rows.join('')}</table:table>`
}
