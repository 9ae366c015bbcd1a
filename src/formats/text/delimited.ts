import type { Block } from '../../documents/blocks.ts'
import { csvRows } from '../../documents/csv.ts'
import type { Span } from '../../documents/document.ts'
import { verbatim } from './verbatim.ts'

interface Row extends Span {
  cells: string[]
  filled: number
  /** Up to the last cell that is filled. */
  width: number
}

/** How the sample reads with one delimiter. */
interface Reading {
  delimiter: string
  /** The header's row, or else the first of the data. */
  first: Row
  isHeader: boolean
  /** How many more rows fit the first than do not. */
  fit: number
}

/** Of two that fit alike the earlier wins, since commas also stand in numbers and sentences. */
const DELIMITERS = ['\t', ';', '|', ',']
/** Excel's way to state the delimiter. */
const STATED_DELIMITER = /^"?sep=([^\r\n"])"?[,;\t]{0,1000}(?:\r\n?|\n)/i
const SAMPLE_ROWS = 100
const LIMITS = {
  named: { sampleChars: 512 * 1024, titleRows: 40 },
  unnamed: { sampleChars: 32 * 1024, titleRows: 6 },
}
/** In a file that is not named as a table, fewer rows of one width may be chance. */
const MIN_UNNAMED_ROWS = 4
/** Fewer rising numbers in a row may be chance. */
const MIN_SERIES = 3
const NUMBER = /^[-+−(]?\p{Sc}?[.,]?\d[\d.,' ]{0,40}(?:e[-+]?\d{1,3})?[%)]?$/iu
const DATE = /^\d{1,4}[-/]\d\d?[-/]\d{1,4}(?:$|[T ]\d)/
const YEAR = /^(?:19|20)\d\d$/

/** Undefined for a text that is no table. */
export function delimitedBlocks(text: string, isNamed: boolean): Block[] | undefined {
  const [statement = '', stated] = STATED_DELIMITER.exec(text) ?? []
  const isTable = isNamed || stated !== undefined
  const { sampleChars, titleRows } = isTable ? LIMITS.named : LIMITS.unnamed
  const sample = text.slice(0, sampleChars)
  const rowsBy = (delimiter: string): Row[] => {
    const rows = sampleRows(sample, delimiter, statement.length)
    return text.length > sampleChars && rows.length > 1 ? rows.slice(0, -1) : rows
  }
  const delimiters = stated ? [stated] : DELIMITERS.filter((each) => sample.includes(each))
  const readings = delimiters.flatMap((each) => readingOf(rowsBy(each), each, titleRows, isTable) ?? [])
  const [best] = readings.sort((a, b) => b.fit - a.fit || b.first.width - a.first.width)
  // In a single column, a delimiter that occurs is part of a value.
  const unused = stated ?? DELIMITERS.find((each) => !delimiters.includes(each)) ?? '\t'
  const reading = best ?? (isTable ? singleColumn(rowsBy(unused), unused, titleRows) : undefined)
  if (!reading) return undefined
  const { delimiter, first, isHeader } = reading
  const start = isHeader ? statement.length : first.start
  const table = { syntax: { kind: 'csv', delimiter } as const, headerChars: isHeader ? first.end - start : 0 }
  return [verbatim(text.slice(0, start)), verbatim(text.slice(start), { table })]
}

function sampleRows(sample: string, delimiter: string, start: number): Row[] {
  const rows: Row[] = []
  for (const row of csvRows(sample, delimiter, { start, end: sample.length })) {
    const cells = row.cells.map(({ text }) => text)
    rows.push({ ...row, cells, filled: cells.filter(Boolean).length, width: cells.findLastIndex(Boolean) + 1 })
    if (rows.length === SAMPLE_ROWS) break
  }
  return rows
}

const median = (numbers: number[]): number => numbers.sort((a, b) => a - b)[(numbers.length - 1) >> 1] ?? 0
const kindOf = (cell = ''): string => (DATE.test(cell) ? 'date' : NUMBER.test(cell) ? 'number' : 'text')
const hasFigures = (row: Row | undefined): boolean => row?.cells.some((cell) => kindOf(cell) !== 'text') ?? false

/** The header is the first row that fills most of the columns which the rows below it have. */
function readingOf(rows: Row[], delimiter: string, titleRows: number, isTable: boolean): Reading | undefined {
  const wide = rows.filter(({ width }) => width > 1)
  const lower = wide.slice(wide.length >> 1)
  const [width, filled] = [median(lower.map((row) => row.width)), median(lower.map((row) => row.filled))]
  let index = rows.findIndex((row, at) => {
    // The corner above a column of row labels is often empty.
    const named = row.filled + Number(row.cells[0] === '' && row.width === width)
    const next = rows[at + 1]
    const isAboveNames = next && named < next.filled && !hasFigures(next) && hasFigures(rows[at + 2])
    return row.cells.length >= width && named > Math.max(1, filled / 2) && !isAboveNames
  })
  if (index < 0 || index > titleRows) return undefined
  let isHeader = !isData(rows[index] as Row, rows[index + 1])
  // Above the first data, even a row with few names is the header.
  if (!isHeader && (rows[index - 1]?.width ?? 0) > 1) [index, isHeader] = [index - 1, true]
  const [first, ...body] = rows.slice(index) as [Row, ...Row[]]
  const fitting = body.filter((row) => row.cells.length > 1 && row.width <= Math.max(width, first.cells.length))
  const fit = 2 * fitting.length - body.length + Number(isHeader)
  const isDecimalComma = delimiter === ',' && index > 0 && !isHeader && body.every(isOneNumber)
  if (isDecimalComma || (index > 0 && fit <= 0)) return undefined
  return isTable || (isHeader && namesColumns(first, body)) ? { delimiter, first, isHeader, fit } : undefined
}

const isOneNumber = ({ cells }: Row): boolean => /^-?\d[\d.]{0,20}(?:,\d{1,9})?$/.test(cells.join())

/** A row with figures where the next has them. Years and other rising series are names of columns all the same. */
function isData(row: Row, next: Row | undefined): boolean {
  const figures = row.cells.filter((cell) => kindOf(cell) !== 'text')
  const isRising = figures.every((cell, index) => index === 0 || Number(cell) > Number(figures[index - 1]))
  const isSeries = figures.every((cell) => YEAR.test(cell)) || (figures.length >= MIN_SERIES && isRising)
  const isLikeNext = row.cells.every(
    (cell, column) => !next?.cells[column] || kindOf(cell) === kindOf(next.cells[column]),
  )
  return next !== undefined && isLikeNext && !isSeries
}

/** Above a column of figures, the last line of text is the name. */
function singleColumn(rows: Row[], delimiter: string, titleRows: number): Reading | undefined {
  const firstFigure = rows.findIndex(hasFigures)
  const isFigures = firstFigure <= titleRows && rows.filter(hasFigures).length > rows.length / 2
  const first = rows[isFigures ? Math.max(0, firstFigure - 1) : 0]
  return first && { delimiter, first, isHeader: !hasFigures(first), fit: 0 }
}

/** A log's first line can look like names too, but its words come again further down. */
const namesColumns = (header: Row, body: Row[]): boolean =>
  body.length >= MIN_UNNAMED_ROWS &&
  header.cells.every((cell) => /^\p{L}[^:={}]{0,40}$/u.test(cell)) &&
  body.every(
    ({ cells }) => cells.length === header.cells.length && cells.every((cell, column) => cell !== header.cells[column]),
  )
