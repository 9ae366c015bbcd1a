/** Reads a sheet as a stream, and keeps only the text that each cell shows. */
import { absoluteAddress, type LinkOptions } from '../../links.ts'
import {
  child,
  childrenNamed,
  isTrue,
  type OfficePackage,
  type Relationship,
  relationshipId,
  type XmlElement,
} from '../open-xml.ts'
import { type CellStyle, PLAIN_STYLE, type RichText, richText, unescapeText, writeRichText } from './cell-styles.ts'
import { type Area, areaOf, type Cells, type Place, placeOf, setText, textAt } from './places.ts'

export interface Workbook {
  file: OfficePackage
  strings: RichText[]
  styles: CellStyle[]
  /** Programs that write formulas without working them out save 0 for each, and ask Excel to calculate on opening. */
  awaitsCalculation: boolean
  links: LinkOptions
}

const WANTED = new Set(['row', 'mergeCell', 'hyperlink', 'sheetCalcPr'])

export function readCells(
  book: Workbook,
  part: string,
  relationships: Map<string, Relationship>,
): { cells: Cells; merges: Area[] } {
  const cells: Cells = new Map()
  const merges: Area[] = []
  const sharedFormulas = new Map<string | undefined, string>()
  const blankResults: { place: Place; formula: string }[] = []
  let { awaitsCalculation } = book
  let [row, hasResults] = [0, false]

  function readCell(cell: XmlElement, place: Place): void {
    const [source, value] = [child(cell, 'f'), child(cell, 'v')?.text]
    // People break lines to fit a column, and search for the phrase whole.
    setText(cells, place, cellText(cell, book).replace(/\r\n?|\n/g, ' '))
    if (!source) return
    const { si } = source.attributes
    if (source.text && si) sharedFormulas.set(si, `=${source.text} filled from ${cell.attributes.r ?? 'another cell'}`)
    const formula = source.text ? `=${source.text}` : (sharedFormulas.get(si) ?? '')
    const isEmptyText = value === '' && cell.attributes.t === 'str'
    if (!value && !isEmptyText && !child(cell, 'is')) setText(cells, place, uncalculated(formula))
    else if (isEmptyText || Number(value) === 0) blankResults.push({ place, formula })
    else hasResults = true
  }

  function addLink(element: XmlElement, place: Place): void {
    const link = relationships.get(relationshipId(element))
    const address = book.links.links && link?.isExternal && absoluteAddress(link.target, book.links.baseUrl)
    if (address) setText(cells, place, `[${textAt(cells, place)}](${address})`)
  }

  book.file.each(
    part,
    (name) => WANTED.has(name),
    (element) => {
      const { r, ref, fullCalcOnLoad } = element.attributes
      const area = areaOf(ref)
      if (element.name === 'mergeCell' && area) merges.push(area)
      if (element.name === 'hyperlink' && area) addLink(element, area.first)
      awaitsCalculation ||= isTrue(fullCalcOnLoad)
      if (element.name !== 'row') return
      row = Number(r) || row + 1
      let column = 0
      for (const cell of childrenNamed(element, 'c')) {
        const place = placeOf(cell.attributes.r) ?? { row, column: column + 1 }
        column = place.column
        readCell(cell, place)
      }
    },
  )
  // Beside real results, a zero may be real too.
  for (const { place, formula } of awaitsCalculation ? blankResults : []) {
    const saved = textAt(cells, place)
    setText(
      cells,
      place,
      hasResults ? saved && `${saved} [formula that may await calculation: ${formula}]` : uncalculated(formula),
    )
  }
  return { cells, merges }
}

const uncalculated = (formula: string): string => `[formula not calculated: ${formula}]`

function cellText(cell: XmlElement, { file, strings, styles }: Workbook): string {
  const { t: type = 'n', s: style = '0' } = cell.attributes
  const { look, writeNumber } = styles[Number(style)] ?? PLAIN_STYLE
  const inline = child(cell, 'is')
  if (inline) return writeRichText(richText(inline), look)
  const value = child(cell, 'v')?.text ?? ''
  if (value.trim() === '') return ''
  if (type === 's') {
    const shared = strings[Number(value)]
    if (shared === undefined) throw file.damaged('the text of a cell is missing')
    return writeRichText(shared, look)
  }
  if (type === 'b') return writeRichText(isTrue(value) ? 'TRUE' : 'FALSE', look)
  return writeRichText(
    type === 'n' && Number.isFinite(Number(value)) ? writeNumber(Number(value)) : unescapeText(value),
    look,
  )
}
