import type { PlacedRow } from '../documents/document.ts'
import { isFigure } from './figures.ts'
import { totalLabel } from './labels.ts'

/** From the first column up to, and without, the second. */
export type Columns = [start: number, end: number]

/** A label and a figure. */
const MIN_COLUMNS = 2

/**
 * The columns of tables that stand side by side, or none if this is one table. An empty column is often only a
 * spacer, so it divides tables only where one has its total in a row in which the other has data.
 */
export function tablesSideBySide(opening: PlacedRow[], all: Iterable<PlacedRow>): Columns[] {
  const groups = groupsOf(opening)
  if (groups.length < 2) return []
  let disagree = false
  for (const row of all) {
    const { cells } = row
    if (cells.some(({ text }, column) => text && !groups.some(([start, end]) => start <= column && column < end)))
      return []
    const kinds = groups.map((group) => kindOf(row, group))
    disagree ||= kinds.includes('total') && kinds.includes('data')
  }
  return disagree ? groups : []
}

/** Figures after an empty column belong to the labels on their left. */
function groupsOf(rows: PlacedRow[]): Columns[] {
  const width = Math.max(0, ...rows.map(({ cells }) => cells.length))
  const groups: Columns[] = []
  let isAfterEmpty = true
  for (let column = 0; column < width; column++) {
    const filled = rows.flatMap(({ cells }) => (cells[column]?.text ? (cells[column] ?? []) : []))
    const last = groups.at(-1)
    const hasLabels = filled.some((cell) => !isFigure(cell))
    if (filled.length > 0 && last && !(isAfterEmpty && hasLabels)) last[1] = column + 1
    else if (filled.length > 0) groups.push([column, column + 1])
    isAfterEmpty = filled.length === 0
  }
  return groups.every(([start, end]) => end - start >= MIN_COLUMNS) ? groups : []
}

function kindOf({ cells }: PlacedRow, [start, end]: Columns): 'total' | 'data' | undefined {
  const [label, ...rest] = cells.slice(start, end)
  if (!label?.text || label.isRepeat || !/[\p{L}\d]/u.test(label.text) || !rest.some(isFigure)) return undefined
  const total = totalLabel(label.text)
  if (!total) return 'data'
  return total === 'sure' || total === 'bare' ? 'total' : undefined
}
