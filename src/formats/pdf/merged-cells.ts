// A cell that is merged down several rows is told by the rules that stop at its side.
import { type Drawn, piecesOf } from './pieces.ts'
import { groupRows, joinCells, type Piece } from './rows.ts'
import { crosses, MAX_THICKNESS, MIN_LENGTH, type Rule, type Rules, SLACK } from './rules.ts'
import { joinLines } from './wrapped-cells.ts'

/** The rules above and below a cell, and where its sides are. */
interface Cell {
  top: Rule
  bottom: Rule
  left: number
  right: number
}

/** More than this is a panel of text beside a table, not a cell of it. */
const MAX_CELL = { lines: 6, chars: 240 }
/** In ems. Lines further apart are separate entries. */
const MAX_LINE_STEP = 1.7

const xOf = ({ transform, width }: Drawn): number => transform[4] + width / 2
const yOf = ({ transform, height }: Drawn): number => transform[5] + height * 0.3

/** Some tables have no rule at their outer sides. */
function cellAround(item: Drawn, level: Rule[], upright: Rule[]): Cell | undefined {
  const [x, y] = [xOf(item), yOf(item)]
  const top = level.find((rule) => rule.at > y && crosses(rule, x))
  const bottom = top && level.findLast((rule) => rule.at < y && crosses(rule, x))
  if (!top || !bottom) return undefined
  const isSide = (rule: Rule): boolean =>
    crosses(rule, top.at, MAX_THICKNESS) && crosses(rule, bottom.at, MAX_THICKNESS)
  const left = upright.findLast((rule) => rule.at < x && isSide(rule))?.at ?? -Infinity
  const right = upright.find((rule) => rule.at > x && isSide(rule))?.at ?? Infinity
  return { top, bottom, left: Math.max(left, top.from, bottom.from), right: Math.min(right, top.to, bottom.to) }
}

/** The heights of the rules that part the rows beside a cell. Each of them starts at an upright rule of its table. */
function dividersOf({ top, bottom, left, right }: Cell, level: Rule[], upright: Rule[]): number[] {
  const [from, to] = [Math.max(top.from, bottom.from), Math.min(top.to, bottom.to)]
  const meetsUpright = (x: number, y: number): boolean =>
    upright.some(
      (rule) => Math.abs(rule.at - x) <= SLACK && crosses(rule, y - MIN_LENGTH) && crosses(rule, y + MIN_LENGTH),
    )
  const dividers = level.filter(
    (rule) =>
      rule.at > bottom.at + MIN_LENGTH &&
      rule.at < top.at - MIN_LENGTH &&
      ((rule.from >= right - SLACK && rule.from < to - MIN_LENGTH && meetsUpright(rule.from, rule.at)) ||
        (rule.to <= left + SLACK && rule.to > from + MIN_LENGTH && meetsUpright(rule.to, rule.at))),
  )
  return [...new Set(dividers.map(({ at }) => at))]
}

/** A cell's text on one line, unless its lines are entries of their own. */
function textOf(own: Drawn[], beside: Drawn[][]): Piece | undefined {
  const rows = groupRows(piecesOf(own, []).flat()).map(joinCells)
  const lines = rows.flat()
  if (lines.length > rows.length || lines.length > MAX_CELL.lines) return undefined
  const rowsLevelWithLines = beside.filter((row) =>
    row.some(({ transform }) => lines.some(({ baseline }) => Math.abs(transform[5] + baseline) < 1)),
  )
  const isApart = lines.some((line, at) => line.baseline - (lines[at - 1] ?? line).baseline > MAX_LINE_STEP * line.size)
  if (isApart || rowsLevelWithLines.length > 1) return undefined
  const whole = joinLines(lines)
  return whole.text.length <= MAX_CELL.chars ? whole : undefined
}

/** The baselines that a ruled row's copies go on: its fullest line, or each line of figures if it has several. */
function linesOf(row: Drawn[]): [baseline: number, items: Drawn[]][] {
  const lines = [...Map.groupBy(row, ({ transform }) => Math.round(transform[5])).values()]
  const baselineOf = (line: Drawn[]): number => (line[0] as Drawn).transform[5]
  const withFigures = lines.filter((line) => line.filter(({ str }) => /\d/.test(str) && !/\p{L}/u.test(str)).length > 1)
  if (withFigures.length > 1) return withFigures.map((line) => [baselineOf(line), line])
  return [[baselineOf(lines.reduce((best, line) => (line.length > best.length ? line : best))), row]]
}

/** The items, with the text of each cell that is merged down several rows repeated in all of them. */
export function withMergedCells(items: Drawn[], [level, upright]: Rules): Drawn[] {
  if (level.length < 3 || upright.length === 0) return items
  const texts = items.filter(({ str, transform }) => str.trim() !== '' && transform[0] > 0 && transform[1] === 0)
  const cells = new Map<string, Cell & { own: Drawn[] }>()
  for (const item of texts) {
    const cell = cellAround(item, level, upright)
    if (!cell) continue
    const key = [cell.top.at, cell.bottom.at, cell.left, cell.right].join()
    if (!cells.get(key)?.own.push(item)) cells.set(key, { ...cell, own: [item] })
  }
  const merged = [...cells.values()]
    .map((cell) => ({ ...cell, dividers: dividersOf(cell, level, upright) }))
    .filter(({ dividers }) => dividers.length > 0)
  const inMerged = new Set(merged.flatMap(({ own }) => own))
  const replaced = new Map<Drawn, Drawn[]>()
  for (const { top, bottom, own, dividers } of merged) {
    const edges = [bottom.at, ...dividers, top.at]
    const others = texts.filter((item) => !inMerged.has(item) && crosses(top, xOf(item)) && crosses(bottom, xOf(item)))
    const rows = edges
      .slice(1)
      .map((upper, at) => others.filter((item) => yOf(item) > (edges[at] as number) && yOf(item) < upper))
      .filter((row) => row.length > 0)
    const text = rows.length > 1 && textOf(own, rows)
    if (!text) continue
    for (const item of own) replaced.set(item, [])
    for (const [line, row] of rows.flatMap(linesOf)) {
      // It takes the place in the order of drawing that a cell of this row alone would have.
      const neighbour = row.findLast((item) => xOf(item) < text.left) ?? (row[0] as Drawn)
      const { size, left, right, content } = text
      const transform: Drawn['transform'] = [size, 0, 0, size, left, line]
      const copy = { str: text.text, content, dir: 'ltr', transform, width: right - left, height: size }
      replaced.set(neighbour, [...(replaced.get(neighbour) ?? [neighbour]), copy])
    }
  }
  return items.flatMap((item) => replaced.get(item)?.sort((a, b) => a.transform[4] - b.transform[4]) ?? item)
}
