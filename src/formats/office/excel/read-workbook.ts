import { type Block, flatten } from '../../../documents/blocks.ts'
import type { Range } from '../../../documents/document.ts'
import { DocumentFailure } from '../../../documents/problems.ts'
import type { Contents } from '../../../documents/render.ts'
import { pageNumbers } from '../../page-numbers.ts'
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
import { readSheet, type Workbook } from './sheet-cells.ts'
import { addTickBoxes, commentBlocks, drawingBlocks } from './sheet-overlays.ts'
import { sheetTable } from './sheet-table.ts'

/** A sheet is read when its blocks are asked for, so a failure may be thrown then. */
export function readWorkbook(file: OfficePackage, main: string, pages: Range[] | undefined): Contents {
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
  }
  const persons = childrenNamed(file.tree(targetsOf(relationships, 'person')[0]), 'person')
  const people = new Map(persons.map(({ attributes }) => [attributes.id, attributes.displayName]))

  function* blocks(): Generator<Block> {
    let isEmpty = true
    for (const number of pageNumbers(pages, sheets.length, 'sheet')) {
      const entry = sheets[number - 1] as XmlElement
      const { name = '', state = 'visible' } = entry.attributes
      const part = relationships.get(relationshipId(entry))?.target
      // A module of old macros is listed as a sheet, with no part.
      if (!part && state !== 'visible') continue
      if (!part || !file.has(part)) throw file.damaged(`sheet ${number} is missing`)
      const own = file.relationships(part)
      const sheet = readSheet(book, part, own)
      addTickBoxes(file, own, sheet.cells)
      const overlays = [...drawingBlocks(file, own), ...commentBlocks(file, own, sheet.cells, people)]
      if (sheet.cells.size === 0 && flatten(overlays).length === 0) continue
      isEmpty = false
      yield { kind: 'page', unit: 'sheet', number, title: name, isHidden: state !== 'visible' }
      yield sheetTable(sheet)
      yield* overlays
    }
    if (isEmpty) throw new DocumentFailure({ code: 'empty' })
  }
  return { format: file.format, blocks: blocks(), paging: { unit: 'sheet', count: sheets.length } }
}
