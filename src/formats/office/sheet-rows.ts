/** The converter drops the empty rows above an ods sheet's cells, so the numbers of its rows are read from the file. */
import type { Cell, Table } from '@firecrawl/anydoc-wasm'
import { Parser } from 'htmlparser2'

/** For each sheet, the numbers of the rows that may show something. None that does is missing. */
export type UsedRows = (sheetIndex: number) => number[] | undefined

const MAX_SHEET_ROWS = 2 ** 20
const ODS_CONTENT = /^(?:text|draw):/

/** The sheet's number for each row of the converter's grid, or undefined where the two cannot be lined up for sure. */
export function numberRows({ grid }: Table, used: number[] = []): number[] | undefined {
  // A form's checkbox floats over the sheet, and fills a row of the grid that the file holds nothing for.
  if (grid.some((row) => row.some(({ cell }) => cell && hasCheckbox(cell)))) return undefined
  const filled = grid.flatMap((row, index) => (row.some(({ cell }) => cell && showsSomething(cell)) ? index : []))
  const [firstFilled, firstUsed] = [filled[0], used[0]]
  if (!((used.at(-1) ?? 0) <= MAX_SHEET_ROWS)) return undefined
  if (firstFilled === undefined || firstUsed === undefined || filled.length > used.length) return undefined
  let shift = firstUsed - firstFilled
  // Some used rows show nothing. If the outermost lie as far apart in both, no row was dropped between them.
  if (filled.length < used.length)
    return (filled.at(-1) as number) + shift === used.at(-1) ? grid.map((_, index) => index + shift) : undefined
  let next = 0
  return grid.map((_, index) => {
    if (filled[next] === index) shift = (used[next++] as number) - index
    return index + shift
  })
}

const hasCheckbox = ({ blocks }: Cell): boolean =>
  blocks.some(({ content }) => content?.some(({ kind }) => kind === 'checkbox'))

const showsSomething = ({ blocks }: Cell): boolean =>
  blocks.some(({ content }) => content?.some(({ text }) => text !== '') ?? true)

export function odsRows(xml: string): number[][] {
  const sheets: number[][] = []
  let [depth, row, repeats, isUsed, inSheets] = [0, 1, 1, false, false]
  new Parser(
    {
      onopentag(name, attributes) {
        if (name === 'office:spreadsheet') inSheets = true
        if (inSheets && name === 'table:table' && ++depth === 1) {
          sheets.push([])
          row = 1
        }
        if (name === 'table:table-row' && depth === 1) {
          repeats = Number(attributes['table:number-rows-repeated'] ?? 1)
          isUsed = false
        }
        isUsed ||= ODS_CONTENT.test(name) || 'office:value-type' in attributes
      },
      onclosetag(name) {
        if (inSheets && name === 'table:table') depth--
        if (name !== 'table:table-row' || depth !== 1) return
        // One row past the limit is enough to leave the sheet without numbers.
        for (let copy = 0; isUsed && copy < repeats; copy++) {
          sheets.at(-1)?.push(row + copy)
          if (row + copy > MAX_SHEET_ROWS) break
        }
        row += repeats
      },
    },
    { xmlMode: true, decodeEntities: false },
  ).end(xml)
  return sheets
}
