import type { Block } from '../../../documents/blocks.ts'
import { child, descendants, type OfficePackage, type XmlElement } from '../open-xml.ts'
import type { Pictures } from '../pictures.ts'
import type { Numbering } from './numbering.ts'
import type { Styles } from './styles.ts'

/** What it takes to read one XML part of a docx, such as the body, a header or the footnotes. */
export interface Part {
  file: OfficePackage
  styles: Styles
  numbering: Numbering
  /** The content of each file that is embedded in the body, by the name of its part. */
  chunks: Map<string, Block[]>
  pictures: Pictures
  /** The tables of an embedded workbook, by the name of its part. */
  sheetsIn(part: string | undefined): Block[]
  /** True in a Word file that is embedded in the body of another. */
  isEmbedded: boolean
  /** True for a header or footer, which stands on many pages. */
  isRepeated: boolean
  /** The part or address that a relationship leads to. */
  targetOf(id?: string): string | undefined
  /** Gives the number of a note such as "footnote 5". Notes are counted in the order in which they are cited. */
  cite(noteId: string): number
}

export const isDeletion = ({ name }: XmlElement): boolean => name === 'del' || name === 'moveFrom'

/** The children that count: none of a tracked deletion, and only one of several renderings of the same thing. */
export function shownChildren(element: XmlElement): XmlElement[] {
  if (isDeletion(element) || element.name.endsWith('Pr')) return []
  if (element.name !== 'AlternateContent') return element.children
  const choice = child(element, 'Choice')
  const isReadable = ['drawing', 't'].some((name) => descendants(choice, name).length > 0)
  return ((isReadable ? choice : child(element, 'Fallback')) ?? choice)?.children ?? []
}

/** Looks through wrappers, such as content controls and tracked insertions. */
export const shownNamed = (owner: XmlElement, names: string[]): XmlElement[] =>
  shownChildren(owner).flatMap((one) => (names.includes(one.name) ? [one] : shownNamed(one, names)))
