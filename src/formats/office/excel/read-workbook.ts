import { type Document, documentOf, type Range, type Section, type Table } from '../../../documents/document.ts'
import type { LinkOptions } from '../../links.ts'
import { pageNumbers } from '../../sections.ts'
import { writeOfficeText } from '../office-text.ts'
import {
  child,
  childrenNamed,
  isTrue,
  type OfficePackage,
  relationshipId,
  targetsOf,
  type XmlElement,
} from '../open-xml.ts'
import { cellStyles, type RichText, richText } from './cell-styles.ts'
import { readCells, type Workbook } from './sheet-cells.ts'
import { addTickBoxes, commentBlocks, drawingBlocks } from './sheet-overlays.ts'
import { writeSheetTable } from './sheet-table.ts'

export function readWorkbook(
  file: OfficePackage,
  main: string,
  pages: Range[] | undefined,
  links: LinkOptions,
): Document {
  const root = file.tree(main)
  const relationships = file.relationships(main)
  const partOf = (type: string, usual: string): string => targetsOf(relationships, type)[0] ?? usual
  const sheets = childrenNamed(child(root, 'sheets'), 'sheet')
  if (sheets.length === 0) throw file.damaged('it lists no sheets')
  const strings: RichText[] = []
  file.each(
    partOf('sharedStrings', 'xl/sharedStrings.xml'),
    (name) => name === 'si',
    (item) => strings.push(richText(item)),
  )
  const { fullCalcOnLoad, forceFullCalc, calcCompleted = '1' } = child(root, 'calcPr')?.attributes ?? {}
  const book: Workbook = {
    file,
    strings,
    styles: cellStyles(
      file.tree(partOf('styles', 'xl/styles.xml')),
      isTrue(child(root, 'workbookPr')?.attributes.date1904),
    ),
    awaitsCalculation: isTrue(fullCalcOnLoad) || isTrue(forceFullCalc) || !isTrue(calcCompleted),
    links,
  }
  const persons = childrenNamed(file.tree(targetsOf(relationships, 'person')[0]), 'person')
  const people = new Map(persons.map(({ attributes }) => [attributes.id, attributes.displayName]))

  const sections: Section[] = []
  const tables: Table[] = []
  let text = ''
  for (const number of pageNumbers(pages, sheets.length, 'sheet')) {
    const sheet = sheets[number - 1] as XmlElement
    const { name = '', state = 'visible' } = sheet.attributes
    const title = state === 'visible' ? name : `${name} (hidden)`
    const part = relationships.get(relationshipId(sheet))?.target
    // A module of old macros is listed as a sheet, with no part.
    if (!part && state !== 'visible') continue
    if (!part || !file.has(part)) throw file.damaged(`sheet ${number} is missing`)
    const own = file.relationships(part)
    const { cells, merges } = readCells(book, part, own)
    addTickBoxes(file, own, cells)
    const start = text.length
    const heading = sheets.length > 1 ? `## ${title}\n\n` : ''
    const grid = writeSheetTable(cells, merges, start + heading.length)
    const blocks = [...drawingBlocks(file, own), ...commentBlocks(file, own, cells, people)]
    const overlays = writeOfficeText([{ blocks }], [], links).text
    if (!grid.text && !overlays) continue
    text += `${heading}${[grid.text, overlays].filter(Boolean).join('\n')}\n`
    if (grid.table) tables.push(grid.table)
    sections.push({ unit: 'sheet', number, title, start, end: text.length })
  }
  text = text.slice(0, -1)
  const last = sections.at(-1)
  if (last) last.end = text.length
  return documentOf(file.format, text, { sections, tables, paging: { unit: 'sheet', count: sheets.length } })
}
