import { type Column, cellsOf, columnsOf, widened } from './cells.ts'
import { splitColumns } from './columns.ts'
import { groupRows, isRightToLeft, joinCells, joinDrawnTogether, type Piece, type Row } from './rows.ts'
import { joinWrappedCells } from './wrapped-cells.ts'

export interface Line {
  text: string
  isHeading: boolean
  /** Those of the table in which it is a row. */
  columns?: Column[]
}

export const HEADING_SIGNS = '## '
const HEADING_SIZE = 1.17
const MAX_HEADING_CHARS = 120
const DOT_LEADER = /\.(?: {0,2}\.){4,}/g
/** pdf.js turns this ligature's letters round. After the article's own alef, the result is no Arabic at all. */
const REVERSED_LAM_ALEF = /ا([اأإآ])ل/g

/** Text in reading order, with a table's row on one line and tabs between its cells. A table may go on in the `carried` columns of the page before. */
export function layOut(pieces: Piece[], carried: Column[] = []): Line[] {
  const bodySize = commonSize(pieces)
  const blocks = splitColumns(joinDrawnTogether(pieces))
  return blocks
    .flatMap((block) => {
      const cells = groupRows(block).flatMap(joinCells)
      return writeRows(groupRows(joinWrappedCells(cells)), bodySize, carried)
    })
    .map((line) => ({ ...line, text: line.text.replace(DOT_LEADER, '...').replace(REVERSED_LAM_ALEF, 'ال$1') }))
}

function commonSize(pieces: Piece[]): number {
  const charsBySize = new Map<number, number>()
  for (const { size, text } of pieces)
    charsBySize.set(Math.round(size), (charsBySize.get(Math.round(size)) ?? 0) + text.length)
  return [...charsBySize].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0
}

function writeRows(rows: Row[], bodySize: number, carried: Column[]): Line[] {
  let open = carried
  const lines: Line[] = []
  const isHeading = (row: Row | undefined): boolean => {
    const { size = 0, text = '' } = row?.at(-1) ?? {}
    const isNumbered = row?.length === 2 && /^[\p{Nd}\p{Lu}][\p{Nd}.]*$/u.test(row[0]?.text ?? '')
    return (
      (row?.length === 1 || isNumbered) &&
      size > Math.max(bodySize, 9) * HEADING_SIZE &&
      text.length < MAX_HEADING_CHARS &&
      /\p{L}{2}/u.test(text)
    )
  }
  for (let start = 0; start < rows.length; ) {
    const row = rows[start] as Row
    let end = row.length > 1 ? tableEnd(rows, start) : start + 1
    if (isHeading(row) && !isHeading(rows[start - 1])) {
      lines.push({ text: HEADING_SIGNS + row.map(({ text }) => text).join(' '), isHeading: true })
      end = start + 1
    } else {
      const table = rows.slice(start, end)
      const columns = columnsOf(table, open)
      const known = columns.length > 0 && { columns: widened(columns, table) }
      for (const row of table) lines.push({ text: writeRow(row, columns), isHeading: false, ...known })
      if (known && columns !== open) open = []
    }
    start = end
  }
  return lines
}

/** A table goes on past a line or two that hold only a label. */
function tableEnd(rows: Row[], start: number): number {
  let end = start + 1
  for (let next = end; next < rows.length && next < end + 3; next++) if ((rows[next] as Row).length > 1) end = next + 1
  return end
}

function writeRow(row: Row, columns: Column[]): string {
  const cells = cellsOf(row, columns)
  return (isRightToLeft(row) ? cells.reverse() : cells).join('\t').trimEnd()
}
