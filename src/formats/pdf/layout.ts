import { splitColumns } from './columns.ts'
import { groupRows, isRightToLeft, joinCells, joinDrawnTogether, type Piece, type Row } from './rows.ts'
import { joinWrappedCells } from './wrapped-cells.ts'

export interface Line {
  text: string
  isHeading: boolean
}

export const HEADING_SIGNS = '## '
const HEADING_SIZE = 1.17
const MAX_HEADING_CHARS = 120
const MAX_ALIGNED_COLUMNS = 64
const DOT_LEADER = /\.(?: {0,2}\.){4,}/g
/** pdf.js turns this ligature's letters round. After the article's own alef, the result is no Arabic at all. */
const REVERSED_LAM_ALEF = /ا([اأإآ])ل/g

/** Text in reading order, with a table's row on one line and tabs between its cells. */
export function layOut(pieces: Piece[]): Line[] {
  const bodySize = commonSize(pieces)
  const blocks = splitColumns(joinDrawnTogether(pieces))
  return blocks
    .flatMap((block) => {
      const cells = groupRows(block).flatMap(joinCells)
      return writeRows(groupRows(joinWrappedCells(cells)), bodySize)
    })
    .map((line) => ({ ...line, text: line.text.replace(DOT_LEADER, '...').replace(REVERSED_LAM_ALEF, 'ال$1') }))
}

function commonSize(pieces: Piece[]): number {
  const charsBySize = new Map<number, number>()
  for (const { size, text } of pieces)
    charsBySize.set(Math.round(size), (charsBySize.get(Math.round(size)) ?? 0) + text.length)
  return [...charsBySize].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0
}

function writeRows(rows: Row[], bodySize: number): Line[] {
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
    } else for (const text of writeTable(rows.slice(start, end))) lines.push({ text, isHeading: false })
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

/** An empty cell keeps its tab, so that the figures after it stay under their headings. */
function writeTable(rows: Row[]): string[] {
  const columns = rows.reduce((fullest, row) => (row.length >= fullest.length ? row : fullest))
  const isRegular = columns.length <= MAX_ALIGNED_COLUMNS && rows.length > 2 && columns.length > 2
  return rows.map((row) => {
    const cells =
      (isRegular && row.length > 1 && row.length < columns.length && alignCells(row, columns)) ||
      row.map(({ text }) => text)
    return (isRightToLeft(row) ? cells.reverse() : cells).join('\t').trimEnd()
  })
}

function alignCells(row: Row, columns: Row): string[] | undefined {
  const cells = columns.map(() => '')
  let previous = -1
  for (const { text, left, right } of row) {
    const distances = columns.map((column) => Math.max(column.left, left) - Math.min(column.right, right))
    const index = left < (columns[0] as Piece).right ? 0 : distances.indexOf(Math.min(...distances))
    if (index <= previous) return undefined
    cells[index] = text
    previous = index
  }
  return cells
}
