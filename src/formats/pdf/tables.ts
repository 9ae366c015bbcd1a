import { isRightToLeft, type Piece, type Row } from './rows.ts'

/** Both ends are indexes of lines, and both are included. */
interface Lines {
  first: number
  last: number
}

export interface FoundTable extends Lines {
  /** 0 where no header can be told, since a wrong one misleads. */
  headerRows: number
  /** How many of the lines above it are its title and units. */
  titleLines: number
}

/** Rows that follow one another, all with figures or all without. */
interface Band extends Lines {
  hasFigures: boolean
}

interface Line {
  /** In reading order. */
  cells: Row
  /** Of its last cell. */
  text: string
  isHeading: boolean
  isRow: boolean
}

const MAX_HEADER_ROWS = 8
const MAX_TITLE_LINES = 3
/** Lines with only a label, such as "Current assets", that may stand between a table's rows. */
const MAX_LABEL_LINES = 6
const MAX_LABEL_CHARS = 90
const MAX_COLUMN_NAME_CHARS = 30
const MIN_WORD_TABLE = { rows: 3, columns: 3 }
/** After a bullet or an item's number, a cell this long is running text. */
const MIN_ITEM_CHARS = 20
const MAX_MARGIN_CELLS = 3
/** In ems. */
const MAX_LABEL_INDENT = 5
const MIN_MARGIN_GAP = 3.5
/** A year, a range of years or a date, with any footnote mark. It names a column although it has no letter. */
const PERIOD = /^(?:\d{1,2}[./-]){0,2}(?:19|20)\d\d(?: ?[./–-] ?\d{1,4}){0,2} ?(?:\(\d\)|\*)?$/
const HOLDS_YEAR = /^.{0,30}(?:19|20)\d\d/
const BULLET = /^(?:[^\p{L}\d]|\(?[\p{L}\d]{1,2}[.)])$/u
const PAGE_NUMBER = /^(?:page|seite|p[áa]gina|стр\.) ?\d{1,5}(?: ?\S{1,3} ?\d{1,5})?$|^第 ?\d{1,5} ?[页頁]/i
const ENDS_SENTENCE = /[.。]$/
const INTRODUCES = /[:：]$/

const isFigure = ({ text }: Piece): boolean => !/\p{L}/u.test(text) && /[\d—–-]/.test(text) && !PERIOD.test(text)
const figuresIn = ({ cells }: Line): number => cells.slice(1).filter(isFigure).length
const isLabel = ({ text, isHeading }: Line): boolean =>
  !isHeading && text.length <= MAX_LABEL_CHARS && !ENDS_SENTENCE.test(text)

/** Which rows make up each table, and which of them name its columns. */
export function tablesIn(rows: Row[], headings: Set<Row>): FoundTable[] {
  const lines = rows.map((row, index): Line => {
    const cells = row.length > 1 && isRightToLeft(row) ? row.toReversed() : row
    const { text } = cells.at(-1) as Piece
    const isItem = row.length === 2 && BULLET.test((cells[0] as Piece).text) && text.length >= MIN_ITEM_CHARS
    const isHeading = headings.has(row)
    const isRow = row.some(({ isRuled }) => isRuled) || (row.length > 1 && !isItem && !isInMargin(rows, index))
    return { cells, text, isHeading, isRow: isRow && !isHeading }
  })
  const bands = bandsIn(lines)
  const tables: FoundTable[] = []
  for (const [index, band] of bands.entries()) {
    const [before, after, open] = [bands[index - 1], bands[index + 1], tables.at(-1)]
    const follows = before && isOneTable(lines, before, band)
    const isBody = band.hasFigures || (follows && isAmongRows(lines, before, band))
    const headerRows = isBody ? 0 : headerRowsOf(lines, band, after)
    // Words under figures, or under a paragraph, are something else.
    const goesOn =
      isBody || (headerRows === 0 && !before?.hasFigures && band.first - (before?.last ?? 0) <= MAX_TITLE_LINES)
    if (open && follows && goesOn) open.last = band.last
    else {
      const above = lines.slice(Math.max((open?.last ?? -1) + 1, band.first - MAX_TITLE_LINES), band.first)
      tables.push({ first: band.first, last: band.last, headerRows, titleLines: headerRows && titleLinesIn(above) })
    }
  }
  return tables
}

/** A page's running head or foot, such as a name on the left and a number on the right. */
function isInMargin(rows: Row[], index: number): boolean {
  const step = index === 0 ? 1 : -1
  if (index > 0 && index < rows.length - 1) return false
  const [row, neighbour, next] = [rows[index] as Row, rows[index + step], rows[index + step * 2]]
  if (row.some(({ text }) => PAGE_NUMBER.test(text))) return true
  if (!neighbour || row.length > MAX_MARGIN_CELLS || row.length === neighbour.length) return false
  if (row.filter(isFigure).length > 1) return false
  const { baseline, size } = neighbour[0] as Piece
  const gapTo = (other: Row = neighbour): number => Math.abs((other[0] as Piece).baseline - baseline)
  // A loosely set table has such gaps between all of its rows.
  return gapTo(row) > Math.max(MIN_MARGIN_GAP * size, gapTo(next) * 2)
}

function bandsIn(lines: Line[]): Band[] {
  const bands: Band[] = []
  for (const [index, line] of lines.entries()) {
    if (!line.isRow) continue
    // A header may hold a footnote's number or a range among its years.
    const hasFigures = figuresIn(line) > line.cells.slice(1).filter(({ text }) => PERIOD.test(text)).length / 2
    const band = bands.at(-1)
    // A column's name may wrap onto a line of its own.
    const wraps = band?.last === index - 2 && !hasFigures && isLabel(lines[index - 1] as Line)
    // One ruled cell alone says nothing about its row's kind.
    const isAlike = band?.hasFigures === hasFigures || (line.cells.length === 1 && band?.last === index - 1)
    if (band && isAlike && (band.last === index - 1 || wraps)) band.last = index
    else bands.push({ first: index, last: index, hasFigures })
  }
  return bands
}

/** Whether only labels part the two bands. A long label is told from a paragraph by the like rows around it. */
function isOneTable(lines: Line[], above: Band, below: Band): boolean {
  const between = lines.slice(above.last + 1, below.first)
  if (between.length > MAX_LABEL_LINES || between.some(({ text, isHeading }) => isHeading || ENDS_SENTENCE.test(text)))
    return false
  const figures = figuresIn(lines[below.first] as Line)
  if (!above.hasFigures || (figures > 1 && figures === figuresIn(lines[above.last] as Line))) return true
  return between.length <= MAX_TITLE_LINES && between.every(isLabel)
}

/** A labelled row of words such as "n/a", straight under figures, is one more row and no new header. */
function isAmongRows(lines: Line[], above: Band, band: Band): boolean {
  const labels = lines.slice(above.first, above.last + 1).map(({ cells }) => cells[0] as Piece)
  const isLabelled = ([label, next]: Row): boolean => {
    const { left, right, size } = label as Piece
    const indent = (other: Piece): number => (next && next.left < left ? other.right - right : left - other.left)
    return labels.every((other) => indent(other) < MAX_LABEL_INDENT * size)
  }
  return (
    band.first === above.last + 1 &&
    lines
      .slice(band.first, band.last + 1)
      .every(({ cells }) => isLabelled(cells) && !cells.slice(1).some(({ text }) => HOLDS_YEAR.test(text)))
  )
}

/** Words above figures are a header. Without figures nothing sets one apart, so the table must be seen to begin here. */
function headerRowsOf(lines: Line[], band: Band, after: Band | undefined): number {
  const count = band.last - band.first + 1
  if (after?.hasFigures && count <= MAX_HEADER_ROWS && isOneTable(lines, band, after)) return count
  const above = lines[band.first - 1]
  const names = (lines[band.first] as Line).cells
  const opens =
    above !== undefined &&
    (above.isHeading || INTRODUCES.test(above.text) || ENDS_SENTENCE.test(above.text)) &&
    count >= MIN_WORD_TABLE.rows &&
    names.length >= MIN_WORD_TABLE.columns &&
    names.every(({ text }) => text.length <= MAX_COLUMN_NAME_CHARS && !/\d/.test(text))
  return opens ? 1 : 0
}

/** A title reaches up to a heading or a line that introduces the table, and never into a paragraph. */
function titleLinesIn(above: Line[]): number {
  let count = 0
  for (const line of above.toReversed()) {
    if (line.isHeading || (line.cells.length === 1 && INTRODUCES.test(line.text))) return count + 1
    if (line.cells.length > 1 || !isLabel(line)) break
    count++
  }
  return count
}
