/** The Office converter builds every empty place between a sheet's cells, so wide gaps are closed before it runs. */

const PLACED_TAG = /<(?:\w+:)?(c|row|mergeCell|hyperlink)(?=[\s/>])[^<>]*/g
const PLACE = /(\s(?:r|ref)=["'])([A-Z]{0,3})(\d{1,7})(?::([A-Z]{1,3})(\d{1,7}))?/
/** A sheet with fewer empty places than this costs too little to be worth rewriting. */
const MAX_EMPTY_PLACES = 20_000
const LETTERS = 26

const columnNumber = (name: string): number =>
  [...name].reduce((number, letter) => number * LETTERS + letter.charCodeAt(0) - 64, 0)

const columnName = (number: number): string =>
  number === 0
    ? ''
    : columnName(Math.floor((number - 1) / LETTERS)) + String.fromCharCode(65 + ((number - 1) % LETTERS))

/** Renumbers the rows and columns of an xlsx sheet that are in use, keeping their order. */
export function closeXlsxGaps(xml: string): string {
  const rows = new Set<number>()
  const columns = new Set<string>()
  for (const [tag] of xml.matchAll(PLACED_TAG)) {
    const [, , column, row, lastColumn, lastRow] = PLACE.exec(tag) ?? []
    // One that names no place follows the one before it, and could land on another after a renumbering.
    if (!row) return xml
    rows.add(Number(row)).add(Number(lastRow ?? row))
    if (column) columns.add(column).add(lastColumn ?? column)
  }
  const ranksOf = (numbers: number[]): Map<number, number> =>
    new Map(numbers.sort((a, b) => a - b).map((number, index) => [number, index + 1]))
  const [rowNumbers, columnNumbers] = [[...rows], [...columns].map(columnNumber)]
  const [rowRanks, columnRanks] = [ranksOf(rowNumbers), ranksOf(columnNumbers)]
  const places = (rowNumbers.at(-1) ?? 0) * (columnNumbers.at(-1) ?? 0)
  if (places - rows.size * columns.size <= MAX_EMPTY_PLACES) return xml
  const moved = (column: string, row: string): string =>
    columnName(columnRanks.get(columnNumber(column)) ?? 0) + rowRanks.get(Number(row))
  return xml.replace(PLACED_TAG, (tag) =>
    tag.replace(
      PLACE,
      (_place, opening: string, column: string, row: string, lastColumn = '', lastRow = '') =>
        opening + moved(column, row) + (lastRow && `:${moved(lastColumn, lastRow)}`),
    ),
  )
}

/** Makes one row of each long run of empty rows in an ods file. */
export function closeOdsGaps(xml: string): string {
  const [before, ...rows] = xml.split('<table:table-row ')
  const shortened = rows.map((row) => {
    const content = row.slice(0, row.indexOf('</table:table-row>'))
    if (/<text:|<draw:|office:value|covered-table-cell/.test(content)) return row
    return content.replace(/table:number-rows-repeated="\d{3,10}"/, '') + row.slice(content.length)
  })
  return [before, ...shortened].join('<table:table-row ')
}
