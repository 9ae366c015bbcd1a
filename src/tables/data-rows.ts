/** One pass over a table's rows, which hands on the data and counts the rest. */
import { oneLine } from '../common/text.ts'
import type { PlacedCell, PlacedRow } from '../documents/document.ts'
import type { ColumnReader } from './column-reader.ts'
import type { LeftOutRows, SqlValue, TableFacts } from './dataset.ts'
import { isFigure } from './figures.ts'
import { mentionsTotal, opensNote, readsAsNote, type TotalLabel, totalLabel } from './labels.ts'
import { type Body, cellsOf, followsGap, rowsIn, signatureOf } from './layout.ts'
import { isTotal, Sums } from './totals.ts'

/** The rows held back until it is known whether data follows them. More notes than this are taken for data. */
const MAX_HELD_ROWS = 60
/** A column that this share of the rows fill is one that data fills. */
const USUALLY_FILLED = 0.9
const MAX_EXAMPLE_CHARS = 60
const YEAR = /^(?:19|20)\d\d$/

export interface Pass extends Pick<TableFacts, 'rowCount' | 'leftOut' | 'keptTotals'> {
  readers: ColumnReader[]
  take(values: SqlValue[]): void
  /** Where totals start that stand above what they add up. A pass finds them too late, so the next leaves them out. */
  leadingTotals: Map<Body, Set<number>>
}

interface Held {
  row: PlacedRow
  cells: (PlacedCell | undefined)[]
  isAfterGap: boolean
  /** It may be a note, since it has words and nothing else, in one cell or after "Source:". */
  isWords: boolean
}

const openingOf = ({ cells }: PlacedRow): string =>
  oneLine(cells.flatMap(({ text, isRepeat }) => (text && !isRepeat ? text : [])).join(' | '), MAX_EXAMPLE_CHARS)

const ownCells = ({ cells }: PlacedRow): PlacedCell[] => cells.filter(({ text, isRepeat }) => text && !isRepeat)

function isWords(row: PlacedRow): boolean {
  let first: PlacedCell | undefined
  let count = 0
  for (const cell of row.cells) {
    if (!cell.text || cell.isRepeat) continue
    first ??= cell
    if (++count > 2) return false
  }
  if (!first || (count === 2 && !(opensNote(first.text) && !row.cells.some(isFigure)))) return false
  return !isFigure(first)
}

export class DataRows {
  readonly #body: Body
  readonly #pass: Pass
  readonly #values: SqlValue[]
  readonly #filled: Uint32Array
  readonly #all: Sums
  readonly #sinceTotal: Sums
  /** Since the last total that added up more than its own group. */
  readonly #sinceOuterTotal: Sums
  readonly #sinceSuspect: Sums
  /** The last row that is labelled as a total and is not the sum of those above it. */
  #suspect: { start: number; values: SqlValue[] } | undefined
  #held: Held[] = []
  #rowCount = 0
  #hasTotals = false
  #isAfterTotal = false

  constructor(body: Body, pass: Pass) {
    const width = pass.readers.length
    this.#body = body
    this.#pass = pass
    this.#values = Array(width).fill(null)
    this.#filled = new Uint32Array(width)
    this.#all = new Sums(width)
    this.#sinceTotal = new Sums(width)
    this.#sinceOuterTotal = new Sums(width)
    this.#sinceSuspect = new Sums(width)
  }

  /** True if it reached the table's end within `maxRows`. */
  read(maxRows: number): boolean {
    const body = this.#body
    // Each row of these is a record, with no place for a title or a total.
    const isAllData = body.document.isTyped || body.keys !== undefined
    let previous: PlacedRow | undefined
    let count = 0
    for (const row of rowsIn(body)) {
      if (count++ >= maxRows) return false
      const cells = cellsOf(body, row)
      if (isAllData) {
        this.#readValues(cells)
        this.#give(cells)
        continue
      }
      const isAfterGap = followsGap(body, previous, row)
      previous = row
      if (this.#repeatsHeader(row)) {
        this.#release(true, false)
        this.#leaveOut('header', row)
        continue
      }
      const held = { row, cells, isAfterGap, isWords: this.#values.length > 1 ? isWords(row) : this.#isLoneNote(row) }
      if (this.#held.length >= MAX_HELD_ROWS || !(held.isWords || this.#isAverage(row))) this.#release(false, false)
      this.#held.push(held)
    }
    this.#release(true, true)
    this.#settleSuspect()
    return true
  }

  #isLoneNote({ cells: [cell] }: PlacedRow): boolean {
    return this.#pass.readers[0]?.isMostlyNumbers === true && readsAsNote(cell?.text ?? '')
  }

  #isAverage({ cells: [cell] }: PlacedRow): boolean {
    return cell !== undefined && mentionsTotal(cell.text) && totalLabel(cell.text) === 'average'
  }

  #repeatsHeader(row: PlacedRow): boolean {
    const { headerOpenings, headerRows } = this.#body
    return headerOpenings.includes(row.cells[0]?.text ?? '') && headerRows.has(signatureOf(row))
  }

  #release(areNotesDue: boolean, isEnd: boolean): void {
    const rows = this.#held
    this.#held = []
    let isApart = false
    for (const held of rows) {
      if (held.isWords) {
        const text = ownCells(held.row)[0]?.text ?? ''
        isApart ||= held.isAfterGap || this.#isAfterTotal
        const isNote = areNotesDue
          ? isApart ||
            this.#isHeading(held, false) ||
            readsAsNote(text) ||
            totalLabel(text) !== undefined ||
            this.#standsAmongNumbers(held)
          : (isApart || opensNote(text) || held.row.cells.length === 1) && this.#isHeading(held, isApart)
        if (isNote && (this.#rowCount === 0 ? !isEnd : this.#hasGaps(held.cells) || this.#values.length === 1)) {
          this.#leaveOut('footnote', held.row)
          isApart = true
          continue
        }
      }
      this.#judge(held, isEnd)
    }
  }

  /** In CSV any row may end early, but elsewhere a row of one cell lies across the table. */
  #isHeading({ row }: Held, isApart: boolean): boolean {
    const isAcross = this.#body.pieces[0]?.table.syntax.kind === 'recorded' && row.cells.length === 1
    return isAcross || opensNote(ownCells(row)[0]?.text ?? '') || (isApart && this.#values.length > 2)
  }

  #standsAmongNumbers({ cells }: Held): boolean {
    return this.#pass.readers[cells.findIndex((cell) => cell?.text)]?.isMostlyNumbers === true
  }

  #readValues(cells: Held['cells']): void {
    const { readers } = this.#pass
    for (let column = 0; column < readers.length; column++) {
      const reader = readers[column] as ColumnReader
      const cell = cells[column]
      const value = reader.read(cell)
      // An amount merged over several rows counts once. A number that labels them belongs to each.
      const isCounted = cell?.isRepeat && typeof value === 'number' && column > 0 && !YEAR.test(cell.text)
      this.#values[column] = isCounted ? reader.read(undefined) : value
    }
  }

  #hasGaps(cells: Held['cells']): boolean {
    const usual = Math.max(1, this.#rowCount * USUALLY_FILLED)
    for (let column = 0; column < this.#filled.length; column++) {
      const cell = cells[column]
      const isOwn = cell?.text && !(cell.isRepeat && cell.text === cells[column - 1]?.text)
      if (!isOwn && (this.#filled[column] as number) >= usual) return true
    }
    return false
  }

  #judge({ row, cells }: Held, isClosing: boolean): void {
    this.#readValues(cells)
    const values = this.#values
    const hasGaps = this.#hasGaps(cells)
    let label: TotalLabel | undefined
    let numbers = 0
    let texts = 0
    for (let column = 0; column < values.length; column++) {
      const value = values[column]
      if (typeof value === 'number') numbers++
      if (typeof value !== 'string' || (cells[column]?.isRepeat && value === values[column - 1])) continue
      // A dash only holds a place.
      if (value.length > 1 || /[\p{L}\d]/u.test(value)) texts++
      if (isClosing || mentionsTotal(value)) label ??= totalLabel(value)
    }
    if (label && numbers > 0) this.#settleSuspect()
    const isLeading = label && this.#pass.leadingTotals.get(this.#body)?.has(row.start)
    const isCandidate = (numbers > 0 || label) && (label || hasGaps || isClosing)
    if (isLeading || (isCandidate && this.#closesGroup({ label, numbers, texts, hasGaps, isClosing }))) {
      this.#leaveOut('total', row)
      this.#sinceTotal.clear()
      if (!this.#hasTotals) this.#sinceOuterTotal.copy(this.#all)
      this.#hasTotals = this.#isAfterTotal = true
      return
    }
    if (this.#suspect) this.#sinceSuspect.add(values)
    if (label && label !== 'average' && numbers > 0)
      this.#keepSuspect(row, label !== 'partial' || texts === 1 || hasGaps)
    this.#all.add(values)
    if (this.#hasTotals) this.#sinceTotal.add(values)
    if (this.#hasTotals) this.#sinceOuterTotal.add(values)
    this.#isAfterTotal = false
    this.#give(cells)
  }

  #closesGroup(signs: Omit<Parameters<typeof isTotal>[0], 'agreement' | 'followsTotals'>): boolean {
    const groups = this.#hasTotals ? [this.#sinceTotal, this.#sinceOuterTotal, this.#all] : [this.#all]
    const agreements = groups.map((sums) => sums.compare(this.#values, signs.label !== undefined))
    const agreement = agreements.reduce((best, each) => (each.columns > best.columns ? each : best))
    if (agreement.columns === 0 && !signs.label) return false
    if (!isTotal({ ...signs, agreement, followsTotals: this.#hasTotals })) return false
    if (agreement !== agreements[0]) this.#sinceOuterTotal.clear()
    return true
  }

  #keepSuspect(row: PlacedRow, isWorthTelling: boolean): void {
    this.#suspect = { start: row.start, values: [...this.#values] }
    if (!isWorthTelling) return
    this.#pass.keptTotals ??= { count: 0, example: openingOf(row) }
    this.#pass.keptTotals.count++
  }

  #settleSuspect(): void {
    if (!this.#suspect) return
    const { leadingTotals } = this.#pass
    if (this.#sinceSuspect.compare(this.#suspect.values, true).terms > 1)
      leadingTotals.set(this.#body, (leadingTotals.get(this.#body) ?? new Set<number>()).add(this.#suspect.start))
    this.#suspect = undefined
    this.#sinceSuspect.clear()
  }

  #give(cells: Held['cells']): void {
    const { readers } = this.#pass
    const values = this.#values
    for (let column = 0; column < readers.length; column++) {
      const cell = cells[column]
      if (!cell || (!cell.text && cell.value === undefined)) continue
      this.#filled[column] = (this.#filled[column] as number) + 1
      readers[column]?.count(cell.text, values[column] as SqlValue)
    }
    this.#rowCount++
    this.#pass.rowCount++
    this.#pass.take(values)
  }

  #leaveOut(why: LeftOutRows['why'], row: PlacedRow): void {
    const known = this.#pass.leftOut.find((each) => each.why === why)
    if (known) known.count++
    else this.#pass.leftOut.push({ why, count: 1, example: openingOf(row) })
  }
}
