import { type Block, type Cell, flatten } from '../../../documents/blocks.ts'
import { child, type XmlElement } from '../open-xml.ts'
import { shownNamed } from './part.ts'
import { isOn, settingOf } from './styles.ts'

/** It covers the columns of Word's grid from `start` up to `end`. */
interface GridCell {
  start: number
  end: number
  rows: number
  blocks: Block[]
  continuesAbove?: boolean
}

/** Word itself allows 63. */
const MAX_COLUMN_SPAN = 64

const spanOf = (value: string | undefined, least: number): number =>
  Math.min(Math.max(Math.trunc(Number(value)) || 0, least), MAX_COLUMN_SPAN)

export function tableBlocks(table: XmlElement, blocksOf: (cell: XmlElement) => Block[]): Block[] {
  const shown = shownNamed(table, ['tr']).filter((row) => !child(row, 'trPr', 'del'))
  const grid = mergedDownwards(shown.map((row) => cellsOf(row, blocksOf)))
  const cells = grid.flat()
  // A table of one cell only draws a frame around its text.
  if (grid.length === 1 && cells.length === 1) return cells.flatMap(({ blocks }) => blocks)

  // Word's grid has a line wherever any cell ends. Only those at which a cell starts divide columns.
  const starts = new Set(cells.map(({ start }) => start))
  const toCell = ({ start, end, rows, blocks }: GridCell): Cell => {
    let columns = 0
    for (let line = start; line < end; line++) if (starts.has(line)) columns++
    return { content: flatten(blocks), rows, columns }
  }
  // Where every row is marked to repeat on each page, the mark tells nothing about the header.
  const marked = shown.findIndex((row) => !isOn(child(row, 'trPr', 'tblHeader')))
  const rows = grid.map((row) => ({ cells: row.map(toCell) }))
  return [{ kind: 'table', rows, headerRows: marked > 0 ? marked : undefined }]
}

function cellsOf(row: XmlElement, blocksOf: (cell: XmlElement) => Block[]): GridCell[] {
  const skipped = spanOf(settingOf(row, 'trPr', 'gridBefore'), 0)
  const cells: GridCell[] = skipped > 0 ? [{ start: 0, end: skipped, rows: 1, blocks: [] }] : []
  for (const element of shownNamed(row, ['tc'])) {
    const continues = (merge: string): boolean =>
      child(element, 'tcPr', merge) !== undefined && settingOf(element, 'tcPr', merge) !== 'restart'
    const left = cells.at(-1)
    const start = left?.end ?? 0
    const end = start + spanOf(settingOf(element, 'tcPr', 'gridSpan'), 1)
    if (left && continues('hMerge')) {
      left.end = end
      for (const block of blocksOf(element)) left.blocks.push(block)
    } else cells.push({ start, end, rows: 1, blocks: blocksOf(element), continuesAbove: continues('vMerge') })
  }
  return cells
}

/** Gives each cell that continues the one above it to that cell. */
function mergedDownwards(grid: GridCell[][]): GridCell[][] {
  let above = new Map<number, GridCell>()
  return grid.map((row) => {
    const owners = row.map((cell) => {
      const upper = above.get(cell.start)
      if (!cell.continuesAbove || upper?.end !== cell.end) return cell
      upper.rows++
      for (const block of cell.blocks) upper.blocks.push(block)
      return upper
    })
    above = new Map(owners.map((cell) => [cell.start, cell]))
    return row.filter((cell, index) => cell === owners[index])
  })
}
