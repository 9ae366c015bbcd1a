import { joinContent, mapText } from './join-content.ts'
import type { Piece, Row } from './rows.ts'

const CURRENCY = /^\(?[A-Z]{0,3}\p{Sc}\(?$/u
const ENDS_IN_CURRENCY = /[\d)%—–-] (\p{Sc})$/u
const CLOSING = /^(?:\)|\)? ?%\)?)$/
/** In ems. A percent sign that stands further from a figure is a column of its own. */
const MAX_CLOSING_GAP = 1.5

const isAmount = (cell: Piece | undefined): cell is Piece =>
  cell !== undefined && /[\d—–-]/.test(cell.text) && !/\p{L}/u.test(cell.text)

/** Accounts set "$", "%" and ")" apart from their figure. Joined to it again, they take up no column. */
export function joinSigns(row: Row): Row {
  if (row.length === 1) return row
  // A row that ends "12,50 €" has its signs after the figures.
  const last = row.at(-1) as Piece
  const signsFollow = CURRENCY.test(last.text) || ENDS_IN_CURRENCY.test(last.text)
  const cells: Row = []
  for (const cell of signsFollow ? row : withSignsSplitOff(row)) {
    const before = cells.at(-1)
    const space = before && spaceBetween(before, cell, signsFollow)
    if (!before || space === undefined) cells.push(cell)
    else {
      const content = joinContent(before.content, space, cell.content)
      cells[cells.length - 1] = { ...cell, left: before.left, text: before.text + space + cell.text, content }
    }
  }
  return cells
}

/** Undefined where the two are separate cells. */
function spaceBetween(before: Piece, cell: Piece, signsFollow: boolean): string | undefined {
  if (!signsFollow && CURRENCY.test(before.text) && isAmount(cell)) return ''
  const isNear = cell.left - before.right < MAX_CLOSING_GAP * cell.size
  if (!isNear || !isAmount(before)) return undefined
  if (CLOSING.test(cell.text)) return ''
  return signsFollow && CURRENCY.test(cell.text) ? ' ' : undefined
}

/** In "$ | 32,765 $ | 31,657", the second sign stands nearer to the figure before it than to its own. */
function withSignsSplitOff(row: Row): Row {
  let leads = false
  return row.flatMap((cell, index) => {
    leads ||= /^\p{Sc}/u.test(cell.text)
    const sign = leads && isAmount(row[index + 1]) && ENDS_IN_CURRENCY.exec(cell.text)?.[1]
    if (!sign) return cell
    const without = (text: string): string => (text.endsWith(sign) ? text.slice(0, -sign.length).trimEnd() : text)
    return [
      { ...cell, text: without(cell.text), content: mapText(cell.content, without), right: cell.right - cell.size },
      { ...cell, text: sign, content: sign, left: cell.right - cell.size / 2 },
    ]
  })
}
