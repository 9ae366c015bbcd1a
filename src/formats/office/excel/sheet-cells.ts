/** Reads a sheet as a stream, and keeps only what each cell shows and its value. */
import { type Cell, type Content, type Inline, note, ours } from '../../../documents/blocks.ts'
import { isBlank, joined, runsOf } from '../inlines.ts'
import {
  child,
  childrenNamed,
  isTrue,
  type OfficePackage,
  type Relationship,
  relationshipId,
  targetsOf,
  type XmlElement,
} from '../open-xml.ts'
import { type CellStyle, PLAIN_STYLE, type RichText, richText, styled, unescapeText } from './cell-styles.ts'
import { type Area, areaOf, type Cells, cellAt, type Place, placeOf, setCell } from './places.ts'

export interface Workbook {
  file: OfficePackage
  strings: RichText[]
  styles: CellStyle[]
  /** Programs that write formulas without working them out save 0 for each, and ask Excel to calculate on opening. */
  awaitsCalculation: boolean
}

export interface Sheet {
  cells: Cells
  merges: Area[]
  /** The number of the row that names the columns, where the sheet has one table or filter to say so. */
  headerRow?: number
}

/** A saved view is taken whole, so that its filter does not pass for the sheet's. */
const WANTED = new Set(['row', 'mergeCell', 'hyperlink', 'sheetCalcPr', 'autoFilter', 'customSheetViews'])

export function readSheet(book: Workbook, part: string, relationships: Map<string, Relationship>): Sheet {
  const cells: Cells = new Map()
  const merges: Area[] = []
  const tables = targetsOf(relationships, 'table').map((name) => book.file.tree(name))
  const sharedFormulas = new Map<string | undefined, Content>()
  const blankResults: { place: Place; formula: Content }[] = []
  let { awaitsCalculation } = book
  let [row, hasResults] = [0, false]

  function readCell(cell: XmlElement, place: Place): void {
    setCell(cells, place, savedCell(cell, book))
    const [source, value] = [child(cell, 'f'), child(cell, 'v')?.text]
    if (!source) return
    const { si } = source.attributes
    const formula = source.text ? `=${source.text}` : (sharedFormulas.get(si) ?? '')
    if (source.text && si)
      sharedFormulas.set(si, [`=${source.text}`, ours(` filled from ${cell.attributes.r ?? 'another cell'}`)])
    const isEmptyText = value === '' && cell.attributes.t === 'str'
    if (!value && !isEmptyText && !child(cell, 'is')) setCell(cells, place, { content: uncalculated(formula) })
    else if (isEmptyText || Number(value) === 0) blankResults.push({ place, formula })
    else hasResults = true
  }

  function addLink(element: XmlElement, place: Place): void {
    const link = relationships.get(relationshipId(element))
    if (!link?.isExternal) return
    const { content, value } = cellAt(cells, place)
    setCell(cells, place, { content: runsOf(content).map((run) => ({ ...run, href: link.target })), value })
  }

  book.file.each(
    part,
    (name) => WANTED.has(name),
    (element) => {
      const { r, ref, fullCalcOnLoad } = element.attributes
      const area = areaOf(ref)
      if (element.name === 'mergeCell' && area) merges.push(area)
      if (element.name === 'hyperlink' && area) addLink(element, area.first)
      if (element.name === 'autoFilter') tables.push(element)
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
  for (const { place, formula } of awaitsCalculation ? blankResults : []) {
    const saved = cellAt(cells, place).content
    if (!hasResults) setCell(cells, place, { content: uncalculated(formula) })
    // Beside real results, a zero may be real too. It is shown, but has no value to compute with.
    else if (!isBlank(saved))
      setCell(cells, place, { content: joined([saved, note('formula that may await calculation', formula)], ' ') })
  }
  const { ref, headerRowCount } = (tables.length === 1 && tables[0]?.attributes) || {}
  return { cells, merges, headerRow: headerRowCount === '0' ? undefined : areaOf(ref)?.first.row }
}

const uncalculated = (formula: Content): Inline[] => note('formula not calculated', formula)

function savedCell(cell: XmlElement, { file, strings, styles }: Workbook): Cell {
  const { t: type = 'n', s: style = '0' } = cell.attributes
  const { look, readNumber } = styles[Number(style)] ?? PLAIN_STYLE
  const shown = (text: RichText, value?: Cell['value']): Cell => ({ content: styled(text, look), value })
  const inline = child(cell, 'is')
  if (inline) return shown(richText(inline))
  const stored = child(cell, 'v')?.text ?? ''
  if (stored.trim() === '') return shown('')
  switch (type) {
    case 's': {
      const shared = strings[Number(stored)]
      if (shared === undefined) throw file.damaged('the text of a cell is missing')
      return shown(shared)
    }
    case 'n': {
      const { content, value } = readNumber(stored)
      return shown(content, value)
    }
    case 'b':
      return shown(isTrue(stored) ? 'TRUE' : 'FALSE', isTrue(stored))
    case 'd':
      return shown(stored, isoDate(stored))
    default:
      return shown(unescapeText(stored))
  }
}

/** Without a zone, JavaScript would read a time of day as local. */
function isoDate(text: string): Date | undefined {
  const date = new Date(/T[\d:.]{1,40}$/.test(text) ? `${text}Z` : text)
  return Number.isNaN(date.getTime()) ? undefined : date
}
