import { type Block, type Content, plainText, type TableBlock } from '../../documents/blocks.ts'
import { type Column, cellsOf, columnsOf, fitsColumns, widened } from './cells.ts'
import { splitColumns } from './columns.ts'
import { joinSpreadWords, partChartLabels } from './false-cells.ts'
import { bodyOf, findHeadings } from './headings.ts'
import { joinContent, mapText } from './join-content.ts'
import { groupRows, isRightToLeft, joinCells, joinDrawnTogether, type Piece, type Row } from './rows.ts'
import { joinSigns } from './signs.ts'
import { type FoundTable, tablesIn } from './tables.ts'
import { joinRunOnLines, joinWrappedCells } from './wrapped-cells.ts'

/** `columns` say where it stands on its page, by which its rest is known on the next. */
export interface PageTable extends TableBlock {
  rows: { cells: { content: Content }[] }[]
  headerRows: number
  columns: Column[]
}

/** A line or a table. It is plain data, so it can pass between processes. */
export type PageBlock = Extract<Block, { kind: 'text' | 'heading' }> | PageTable

const DOT_LEADER = /\.(?: {0,2}\.){4,}/g
/** Some fonts give this ligature's letters the wrong way round. After the article's own alef, the result is no Arabic at all. */
const REVERSED_LAM_ALEF = /ا([اأإآ])ل/g

export const isTable = (block: PageBlock): block is PageTable => block.kind === 'table'

/** The words alone, a line for each line or cell. */
export const textIn = (blocks: PageBlock[]): string =>
  blocks
    .flatMap((block): { content: Content }[] => (isTable(block) ? block.rows.flatMap(({ cells }) => cells) : [block]))
    .map(({ content }) => plainText(content))
    .join('\n')

/** Lines and tables in reading order. A table under no header may go on in the `carried` columns of the page before. */
export function layOut(pieces: Piece[], carried: Column[] = []): PageBlock[] {
  const body = bodyOf(pieces)
  return splitColumns(joinSpreadWords(joinDrawnTogether(pieces))).flatMap((area) => {
    const rows = groupRows(joinWrappedCells(groupRows(area).flatMap(joinCells))).map(joinSigns)
    const found = findHeadings(partChartLabels(joinRunOnLines(rows)), body)
    return blocksOf(found.rows, found.levels, carried)
  })
}

function blocksOf(rows: Row[], levels: Map<Row, number>, carried: Column[]): PageBlock[] {
  const headings = new Set(levels.keys())
  const blocks: PageBlock[] = []
  let columnsAbove = carried
  let next = 0
  const addLinesUpTo = (end: number): void => {
    for (const row of rows.slice(next, end)) blocks.push(lineOf(row, levels.get(row)))
  }
  for (const found of tablesIn(rows, headings)) {
    const own = rows.slice(found.first, found.last + 1)
    // One row is no table, unless it is the last of a longer one.
    if (own.length === 1 && !fitsColumns(own, columnsAbove)) continue
    addLinesUpTo(found.first)
    const table = tableOf(own, found, found.headerRows === 0 ? columnsAbove : [])
    blocks.push(table)
    columnsAbove = table.columns
    next = found.last + 1
  }
  addLinesUpTo(rows.length)
  return blocks
}

const tidy = (content: Content): Content =>
  mapText(content, (text) => text.replace(DOT_LEADER, '...').replace(REVERSED_LAM_ALEF, 'ال$1'))

function lineOf(row: Row, level?: number): PageBlock {
  const content = (row.length > 1 && isRightToLeft(row) ? row.toReversed() : row)
    .map((piece) => tidy(piece.content))
    .reduce((line, part) => joinContent(line, level ? ' ' : '\t', part))
  return level ? { kind: 'heading', level, content, isTight: true } : { kind: 'text', content, isTight: true }
}

function tableOf(rows: Row[], { headerRows, titleLines }: FoundTable, carried: Column[]): PageTable {
  const columns = columnsOf(rows, carried)
  // The whole table decides, since a row of figures alone has no direction.
  const isReversed = isRightToLeft(rows.flat())
  return {
    kind: 'table',
    rows: rows.map((row) => {
      const cells = cellsOf(row, columns).map((cell) => ({ content: tidy(cell?.content ?? '') }))
      return { cells: isReversed ? cells.reverse() : cells }
    }),
    headerRows,
    titleBlocks: titleLines,
    columns: widened(columns, rows),
    isLaidOut: true,
    isTight: true,
  }
}
