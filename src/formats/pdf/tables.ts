import type { Span, Table } from '../../documents/document.ts'
import { MAX_HEADER_CHARS } from '../grid.ts'
import type { Line } from './layout.ts'

type PlacedLine = Line & Span

/** Rows that follow one another, all with figures or all without. Both ends are indexes of lines. */
interface Run {
  first: number
  last: number
  hasFigures: boolean
}

const MAX_HEADER_ROWS = 8
const MAX_TITLE_LINES = 3
/** Lines with only a label, such as "Current assets", that may stand between a table's rows. */
const MAX_LABEL_LINES = 6
const MAX_LABEL_CHARS = 90
const MAX_COLUMN_NAME_CHARS = 30
const MIN_WORD_TABLE = { rows: 3, columns: 3 }
/** A year, a range of years or a date, with any footnote mark. It names a column although it has no letter. */
const PERIOD = /^(?:\d{1,2}[./-]){0,2}(?:19|20)\d\d(?: ?[./–-] ?\d{1,4}){0,2} ?(?:\^?\(\d\)|\^\d|\*)?$/
const BULLET = /^(?:[^\p{L}\d]|\(?[\p{L}\d]{1,2}[.)])\t[^\t]{20,}$/u
const ENDS_SENTENCE = /[.。]$/
const INTRODUCES = /[:：]$/

const isFigure = (cell: string): boolean => !/\p{L}/u.test(cell) && /[\d—–-]/.test(cell) && !PERIOD.test(cell)
const figuresIn = ({ text }: Line): number => text.split('\t').slice(1).filter(isFigure).length
const isRow = ({ text }: Line): boolean => text.includes('\t') && !BULLET.test(text)

/** The tables of one page whose header can be told. Rows under no header are left out, since a wrong one misleads. */
export function tablesIn(lines: PlacedLine[]): Table[] {
  const at = (index: number): PlacedLine => lines[index] as PlacedLine
  const runs = runsIn(lines)
  const tables: Table[] = []
  let open: Table | undefined
  for (const [index, run] of runs.entries()) {
    const [before, after] = [runs[index - 1], runs[index + 1]]
    const goesOn = open && before && continues(lines, before, run)
    if (!run.hasFigures && !(goesOn && isAmongRows(lines, before, run))) {
      const isHeader = after?.hasFigures && run.last - run.first < MAX_HEADER_ROWS && continues(lines, run, after)
      const last = isHeader ? run.last : opensWordTable(lines, run) ? run.first : undefined
      const header = last === undefined ? undefined : headerOf(lines, run.first, last)
      open = header && { start: header.start, end: at(run.last).end, header, delimiter: '\t' }
      if (open) tables.push(open)
    } else if (open && goesOn) open.end = at(run.last).end
    else open = undefined
  }
  return tables
}

function runsIn(lines: Line[]): Run[] {
  const runs: Run[] = []
  for (const [index, line] of lines.entries()) {
    if (!isRow(line)) continue
    const cells = line.text.split('\t').slice(1).filter(Boolean)
    // A header may hold a footnote's number or a range among its years.
    const hasFigures = figuresIn(line) > cells.filter((cell) => PERIOD.test(cell)).length / 2
    const run = runs.at(-1)
    // A column's name may wrap onto a line of its own.
    const wraps = run?.last === index - 2 && !hasFigures && isLabel(lines[index - 1] as Line)
    if (run?.hasFigures === hasFigures && (run.last === index - 1 || wraps)) run.last = index
    else runs.push({ first: index, last: index, hasFigures })
  }
  return runs
}

const isLabel = ({ text, isHeading }: Line): boolean =>
  !isHeading && text.length <= MAX_LABEL_CHARS && !ENDS_SENTENCE.test(text)

/** Whether only labels part the two runs. A long label is told from a paragraph by the like rows around it. */
function continues(lines: Line[], above: Run, below: Run): boolean {
  const between = lines.slice(above.last + 1, below.first)
  if (between.length > MAX_LABEL_LINES || between.some(({ text, isHeading }) => isHeading || ENDS_SENTENCE.test(text)))
    return false
  const figures = figuresIn(lines[below.first] as Line)
  if (!above.hasFigures || (figures > 1 && figures === figuresIn(lines[above.last] as Line))) return true
  return between.length <= MAX_TITLE_LINES && between.every(isLabel)
}

/** A labelled row of words such as "n/a", straight under figures, is one more row and no new header. */
function isAmongRows(lines: Line[], above: Run, run: Run): boolean {
  const rows = lines.slice(run.first, run.last + 1)
  return run.first === above.last + 1 && rows.every(({ text }) => !/^\t|\t[^\t]{0,30}(?:19|20)\d\d/.test(text))
}

/** Without figures nothing sets a header apart, so the table must be seen to begin here. */
function opensWordTable(lines: Line[], { first, last }: Run): boolean {
  const above = lines[first - 1]
  const names = (lines[first] as Line).text.split('\t')
  return (
    above !== undefined &&
    (above.isHeading || INTRODUCES.test(above.text) || ENDS_SENTENCE.test(above.text)) &&
    last - first + 1 >= MIN_WORD_TABLE.rows &&
    names.length >= MIN_WORD_TABLE.columns &&
    names.every((name) => name.length <= MAX_COLUMN_NAME_CHARS && !/\d/.test(name))
  )
}

/** The rows that name the columns, with the title and unit lines above them. */
function headerOf(lines: PlacedLine[], first: number, last: number): Span | undefined {
  const header = { start: (lines[first] as Span).start, end: (lines[last] as Span).end }
  for (const line of lines.slice(Math.max(0, first - MAX_TITLE_LINES), first).reverse()) {
    const isTopmost = line.isHeading || INTRODUCES.test(line.text)
    if (line.text.includes('\t') || !(isTopmost || isLabel(line)) || header.end - line.start > MAX_HEADER_CHARS) break
    header.start = line.start
    if (isTopmost) break
  }
  return header.end - header.start <= MAX_HEADER_CHARS ? header : undefined
}
