import { plainText } from '../../documents/blocks.ts'
import { nearestColumn } from '../pdf/cells.ts'
import { isTable, type PageBlock, type PageTable } from '../pdf/layout.ts'

/** Besides the lines that both pages have, this many may stand at a page's foot or head within one table. */
const MAX_STRAY_LINES = 3
/** Fewer rows under no header may be only a page's running foot, which lines up with the next page's head. */
const MIN_HEADERLESS_ROWS = 4
/** Of a column's cells. It is low, since short words such as "Uig" or "n/a" count with the figures. */
const MIN_ALIKE_SHARE = 0.2
const SAYS_CONTINUED = /\bcont(?:inued|'d|’d|\.)|continuaci|\(suite\)|fortsetzung|продолжение|续表|[(（][续續]|続き/i
const NAMES_PAGE = /\b(?:page|seite|p[áa]gina)\b|стр\.|[页頁]/i
const ENDS_INTRODUCTION = /[.。:：]$/

/** Sets `continues` on the page's first table if it is the rest of the last table of the page before. */
export function markContinued(before: PageBlock[], page: PageBlock[]): void {
  const [end, start] = [before.findLastIndex(isTable), page.findIndex(isTable)]
  const [above, table] = [before[end] as PageTable | undefined, page[start] as PageTable | undefined]
  if (!above || !table || !haveSameColumns(above, table)) return
  const foot = linesNotIn(page, before.slice(end + 1))
  const head = linesNotIn(before, page.slice(0, start))
  if (foot.length > MAX_STRAY_LINES || head.length > MAX_STRAY_LINES || foot.some(({ kind }) => kind === 'heading'))
    return

  // Rows of words have no header that can be told, until a second page opens with the same row.
  const headerRows = table.headerRows || above.headerRows || 1
  const isRepeated = topRows(above, headerRows) === topRows(table, headerRows)
  const isSurelyTable =
    above.headerRows > 0 ||
    above.continues ||
    above.rows.filter(({ cells }) => cells.length > 1).length >= MIN_HEADERLESS_ROWS
  if (!isRepeated && (table.headerRows > 0 || !isSurelyTable || !opensAlike(above, table))) return
  // Two statements may share their years, so under a repeated header any new title opens a new table.
  const isTitle = (line: PageBlock): boolean =>
    isRepeated || line.kind === 'heading' || ENDS_INTRODUCTION.test(textOf(line))
  if (head.some(isTitle) && !head.some((line) => SAYS_CONTINUED.test(textOf(line)))) return
  table.continues = true
  if (!isRepeated) return
  table.headerRows = headerRows
  above.headerRows ||= headerRows
}

const haveSameColumns = (above: PageTable, { columns, headerRows }: PageTable): boolean =>
  columns.length > 0 &&
  columns.length === above.columns.length &&
  // Under a header, the names decide. Facing pages may have different margins.
  (headerRows > 0 || columns.every((column, index) => nearestColumn(column, above.columns) === index))

/** Whether the first row has words and figures where the table above mostly has them, which a running head has not. */
function opensAlike(above: PageTable, table: PageTable): boolean {
  const hasWords = (text: string): boolean => /\p{L}{4}|\p{Lo}{2}/u.test(text)
  const body = above.rows.slice(above.headerRows)
  return (table.rows[0]?.cells ?? []).every(({ content }, column) => {
    const own = plainText(content)
    const others = body.map(({ cells }) => plainText(cells[column]?.content ?? '')).filter(Boolean)
    const alike = others.filter((other) => hasWords(other) === hasWords(own))
    // Labels may be anything.
    return column === 0 || own === '' || alike.length >= others.length * MIN_ALIKE_SHARE
  })
}

const topRows = ({ rows }: PageTable, count: number): string =>
  JSON.stringify(rows.slice(0, count).map(({ cells }) => cells.map(({ content }) => plainText(content))))

const textOf = (block: PageBlock): string => (isTable(block) ? '' : plainText(block.content))

/** Leaves out running heads and feet, and page numbers. */
function linesNotIn(other: PageBlock[], lines: PageBlock[]): PageBlock[] {
  const known = new Set(other.map(textOf))
  const isPageNumber = (text: string): boolean => !/\p{L}/u.test(text) || (NAMES_PAGE.test(text) && /\d/.test(text))
  return lines.filter((line) => !known.has(textOf(line)) && !isPageNumber(textOf(line)))
}
