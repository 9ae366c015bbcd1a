/** Finds a table's header among its first rows, and makes names of it. */
import type { PlacedCell, PlacedRow } from '../documents/document.ts'
import { isFigure } from './figures.ts'

/** The header is looked for this far below where the format put it. */
const MAX_TITLE_ROWS = 12
const MAX_NAMING_ROWS = 3
const MAX_UNIT_CHARS = 14
/** Fewer rising numbers in a row may be chance. */
const MIN_SERIES = 3
const YEAR = /^(?:19|20)\d\d$/
const STAND_IN = /^(?:n\.?\/?a\.?|nan|null|none|nil|tb[acd]|unknown|x)$/i

const isWord = (cell: PlacedCell | undefined): boolean =>
  cell !== undefined && /\p{L}/u.test(cell.text) && !isFigure(cell) && !STAND_IN.test(cell.text)

export const filledIn = ({ cells }: PlacedRow): number => cells.filter(({ text, isRepeat }) => text && !isRepeat).length

/** Years and other rising series are names of columns. */
function holdsData({ cells }: PlacedRow): boolean {
  const figures = cells.filter(isFigure).map(({ text, value }) => Number(value ?? text))
  const isRising = figures.every((figure, index) => index === 0 || figure > (figures[index - 1] as number))
  return !figures.every((figure) => YEAR.test(String(figure))) && !(figures.length >= MIN_SERIES && isRising)
}

/** Words with figures under them. */
export const namesFigures = (row: PlacedRow, next: PlacedRow | undefined): boolean =>
  filledIn(row) > 1 &&
  row.cells.every((cell) => !isFigure(cell) || YEAR.test(cell.text)) &&
  row.cells.some((cell, column) => isFigure(next?.cells[column]) && isWord(cell))

/** How many of `rows` are titles and header. A sheet marks no header, so the `stated` count is only a first guess. */
export function countHeaderRows(rows: PlacedRow[], stated: number): number {
  const [first, second] = rows
  if (!first || !second) return stated
  if (stated === 0) return namesFigures(first, second) && !first.cells.some(isFigure) ? 1 : 0
  const lower = rows.slice(Math.max(stated, rows.length >> 1))
  const usual = lower.map(filledIn).sort((a, b) => a - b)[lower.length >> 1] ?? 0
  let at = stated - 1
  if (2 * filledIn(rows[at] as PlacedRow) <= usual) {
    const wide = rows.findIndex((row, index) => index > at && 2 * filledIn(row) > usual)
    const row = rows[wide]
    const isNames =
      row &&
      (namesFigures(row, rows[wide + 1]) ||
        (first.number && !holdsData(row) && row.cells.some(isWord) && filledIn(rows[at] as PlacedRow) === 1))
    if (isNames && wide - at <= MAX_TITLE_ROWS) at = wide
  }
  while (at < stated + MAX_TITLE_ROWS && isUpperRow(rows[at] as PlacedRow, rows[at + 1], rows[at + 2])) at++
  const [header, next] = [rows[at] as PlacedRow, rows[at + 1]]
  const isLikeNext = header.cells.every((cell, column) => isFigure(cell) === isFigure(next?.cells[column]))
  return first.number && next && isLikeNext && holdsData(header) ? at : at + 1
}

/** It leaves columns without a name of their own, and the row below has one for them. */
function isUpperRow(row: PlacedRow, next: PlacedRow | undefined, third: PlacedRow | undefined): boolean {
  if (!next || !third) return false
  const isMerged = row.cells.some((cell) => cell.isRepeat)
  if (
    !namesFigures(next, third) &&
    !(isMerged && filledIn(next) > 1 && !holdsData(next) && next.cells.some(isFigure) && holdsData(third))
  )
    return false
  const isUnnamed = (column: number): boolean => !row.cells[column]?.text || row.cells[column].isRepeat === true
  const isLabelled = row.cells[0]?.text.endsWith(':') === true
  // A title with a comma in it can have more cells than the table has columns.
  const names = next.cells.filter((cell, column) => isWord(cell) && isFigure(third.cells[column]))
  const namesAll = new Set(names.map(({ text }) => text)).size >= Math.max(2, third.cells.filter(isFigure).length)
  if (namesAll && filledIn(row) > Math.max(filledIn(next), filledIn(third))) return true
  return isLabelled || next.cells.some(({ text }, column) => text && isUnnamed(column) && isFigure(third.cells[column]))
}

/** A row such as "kg, [m], %" under the names: no figure of its own, and a unit above each of several. */
export function holdsUnits(row: PlacedRow, next: PlacedRow | undefined): boolean {
  const above = row.cells.filter(({ text }, column) => text && isFigure(next?.cells[column])).map(({ text }) => text)
  if (above.length === 0 || row.cells.some(isFigure) || above.some((text) => STAND_IN.test(text))) return false
  if (above.some((text) => text.length > MAX_UNIT_CHARS) || above.every((text) => /^[-–—.?]$/.test(text))) return false
  const isUnlabelled = above.length === filledIn(row)
  return isUnlabelled || above.every((text) => /^[([]\D/.test(text))
}

/** Gives names that differ in more than letter case, as SQLite needs. */
export class UniqueNames {
  /** With the last number that was put after each. */
  readonly #taken = new Map<string, number>()

  constructor(taken: string[]) {
    for (const name of taken) this.#taken.set(name.toLowerCase(), 1)
  }

  claim(wanted: string): string {
    const key = wanted.toLowerCase()
    let [name, number] = [wanted, this.#taken.get(key) ?? 1]
    while (this.#taken.has(name.toLowerCase())) name = `${wanted}_${++number}`
    this.#taken.set(name.toLowerCase(), 1).set(key, number)
    return name
  }

  /** A name that stands in the source is kept for its own column, before any is made up. */
  claimAll(wanted: string[]): string[] {
    const own = wanted.map((name) => (name && !this.#taken.has(name.toLowerCase()) ? this.claim(name) : ''))
    return own.map((name, index) => name || this.claim(wanted[index] || `column${index + 1}`))
  }
}

export const tidyName = (text: string): string =>
  text.replace(/[\s\p{Cc}]+/gu, (gap) => (/^ +$/.test(gap) ? gap : ' ')).trim()

/** The lowest row names a column. Only where that name is blank or repeated do the rows above it join in. */
export function headerNames(header: PlacedRow[], width: number): string[] {
  const textsOf = (row: PlacedRow | undefined): string[] =>
    Array.from({ length: width }, (_, column) => tidyName(row?.cells[column]?.text ?? ''))
  let names = textsOf(header.at(-1))
  for (const row of header.slice(-MAX_NAMING_ROWS, -1).reverse()) {
    if (filledIn(row) < 2 && row.cells[0]?.text) break
    const counts = new Map<string, number>()
    for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1)
    let group = ''
    names = textsOf(row).map((above, column) => {
      const name = names[column] as string
      group = above || group
      if (!name) return above
      return counts.get(name) === 1 || group === name ? name : `${group} ${name}`.trim()
    })
  }
  return names
}
