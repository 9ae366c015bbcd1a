/** The converter drops the empty rows above a sheet's cells, so the numbers of its rows are read from the file. */
import { posix } from 'node:path'
import type { Cell, Table } from '@firecrawl/anydoc-wasm'
import { Parser } from 'htmlparser2'
import { asBuffer } from '../format.ts'
import { childrenOf, type Files, localName } from './office-pages.ts'

/** For each sheet, the numbers of the rows that may show something. None that does is missing. */
export type UsedRows = (sheetIndex: number) => number[] | undefined

const MAX_SHEET_ROWS = 2 ** 20
const ODS_CONTENT = /^(?:text|draw):/

const xmlOf = (files: Files, name: string): string => asBuffer(files[name] ?? new Uint8Array()).toString()

/** Nothing is parsed until a sheet is asked for. */
export function usedRowsIn(files: Files, format: 'xlsx' | 'ods'): UsedRows {
  let sheets: number[][] | undefined
  let paths: string[] | undefined
  return (index) => {
    if (format === 'ods') {
      sheets ??= odsRows(xmlOf(files, 'content.xml'))
      return sheets[index]
    }
    paths ??= sheetPaths(files)
    return xlsxRows(xmlOf(files, paths[index] ?? ''))
  }
}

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

function sheetPaths(files: Files): string[] {
  const relations = childrenOf(xmlOf(files, 'xl/_rels/workbook.xml.rels'), 'Relationships', 'Relationship')
  const targets = new Map(relations.map(({ attributes }) => [attributes.Id, attributes.Target]))
  return childrenOf(xmlOf(files, 'xl/workbook.xml'), 'sheets', 'sheet').map(({ attributes }) => {
    const id = Object.entries(attributes).find(([name]) => localName(name) === 'id')?.[1]
    return posix.resolve('/xl', targets.get(id) ?? '').slice(1)
  })
}

function xlsxRows(xml: string): number[] {
  const used = new Set<number>()
  let [row, cellRow, inValue] = [0, 0, false]
  new Parser(
    {
      onopentag(name, { r }) {
        const local = localName(name)
        if (local === 'row') row = r ? Number(r) : row + 1
        if (local === 'c') cellRow = r ? Number(r.replace(/^\D+/, '')) : row
        inValue = local === 'v' || local === 't'
      },
      ontext() {
        if (inValue) used.add(cellRow)
      },
      onclosetag() {
        inValue = false
      },
    },
    { xmlMode: true, decodeEntities: false },
  ).end(xml)
  return [...used].every((number) => Number.isInteger(number) && number > 0) ? [...used].sort((a, b) => a - b) : []
}

function odsRows(xml: string): number[][] {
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
