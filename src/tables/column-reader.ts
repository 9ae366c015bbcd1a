/** Turns one column's cells into values by one style, and gathers the evidence for the style that it should have. */
import { clip } from '../common/text.ts'
import type { PlacedCell } from '../documents/document.ts'
import type { CellValue } from '../documents/grid.ts'
import type { Column, ColumnDoubt, SqlValue } from './dataset.ts'
import { type DecimalMark, type Figure, figureOf, plainNumber } from './figures.ts'

export interface ColumnStyle {
  mark: DecimalMark
  /** It holds ids or names, so `10417` stays text as `00417` does. */
  keepsDigits?: boolean
  /** Beside bare numbers, which may or may not be percentages too, `12%` stays text. */
  keepsPercent?: boolean
}

const MAX_EXAMPLE_CHARS = 60
/** More different texts than this are no mere stand-ins for a number, such as `n/a`. */
const MAX_STAND_INS = 8
const ISO_DATE = /^\d{4}-\d\d-\d\d(?:$|[T ]\d\d:\d\d)/
const BARE = /^[\d.eE]+$/
/** `£1,204` is never a fraction of a pound. */
const POINT_CURRENCY = /^[£$¥₹₩元円]$/

function storedAs(value: CellValue): SqlValue {
  if (!(value instanceof Date)) return Number(value)
  // With a space, as SQLite's own date functions write it.
  return value
    .toISOString()
    .replace('T', ' ')
    .replace(/(?: 00:00:00)?\.000Z$|Z$/, '')
}

export class ColumnReader {
  readonly style: ColumnStyle
  readonly #isTyped: boolean
  /** How many values fit only this mark. */
  #points = 0
  #commas = 0
  #twoWays = 0
  #twoWayExample = ''
  #numbers = 0
  /** Numbers that an id would not be: stored as such, or with a sign, a unit or a separator. */
  #amounts = 0
  /** Numbers that are percentages, or zero. */
  #likePercents = 0
  #percents = 0
  #codes = 0
  #dates = 0
  #texts = 0
  readonly #someTexts = new Set<string>()
  #code = ''
  #percent = ''
  #currency: string | undefined
  #sample: SqlValue = null
  /** What the last cell showed, to be counted if its row is data. */
  #last: 'empty' | 'stored' | 'date' | 'plain' | 'text' | Figure = 'empty'

  constructor(style: ColumnStyle, isTyped: boolean) {
    this.style = style
    this.#isTyped = isTyped
  }

  /** Counts nothing. */
  read(cell: PlacedCell | undefined): SqlValue {
    if (cell?.value !== undefined) {
      this.#last = cell.value instanceof Date ? 'date' : 'stored'
      // A database's integer past 2^53 has all its digits only in the text.
      const isLong = this.#isTyped && !Number.isSafeInteger(cell.value) && /^-?\d{16,19}$/.test(cell.text)
      return isLong && BigInt.asIntN(64, BigInt(cell.text)) === BigInt(cell.text)
        ? BigInt(cell.text)
        : storedAs(cell.value)
    }
    this.#last = cell?.text ? 'text' : 'empty'
    if (!cell?.text) return null
    const { text } = cell
    if (this.#isTyped) return text
    const { mark, keepsDigits, keepsPercent } = this.style
    const plain = plainNumber(text)
    if (plain !== undefined && (mark === '.' || !text.includes('.'))) {
      this.#last = 'plain'
      return keepsDigits && plain >= 0 ? text : plain
    }
    if (text[4] === '-' && ISO_DATE.test(text)) {
      this.#last = 'date'
      return text
    }
    const figure = figureOf(text)
    if (!figure) return text
    this.#last = figure
    const { unit } = figure
    // Amounts in a second currency cannot be added to those in the first.
    const isOtherUnit = unit === '%' ? keepsPercent : unit && unit !== (this.#currency ?? unit)
    return isOtherUnit || (keepsDigits && mark === '.' && BARE.test(text)) ? text : (figure[mark] ?? text)
  }

  /** Counts the cell that was read last. */
  count(text: string, value: SqlValue): void {
    const last = this.#last
    if (last === 'empty') return
    this.#sample ??= value
    if (last === 'date') this.#dates++
    else if (last === 'text') this.#countText(text)
    else if (last === 'plain' || last === 'stored') {
      this.#numbers++
      if (value === 0) this.#likePercents++
      const hasPoint = last === 'plain' && text.includes('.')
      if (hasPoint) this.#points++
      if (hasPoint || last === 'stored' || text[0] === '-') this.#amounts++
      if (last === 'stored' && text.endsWith('%')) this.#likePercents++
    } else this.#countFigure(last, text, value)
  }

  #countText(text: string): void {
    this.#texts++
    if (this.#someTexts.size <= MAX_STAND_INS) this.#someTexts.add(text)
  }

  #countFigure({ '.': point, ',': comma, unit, isCode }: Figure, text: string, value: SqlValue): void {
    if (isCode) {
      this.#codes++
      this.#code ||= text
      return
    }
    if (comma === undefined) this.#points++
    else if (point === undefined) this.#commas++
    else if (point !== comma && !(POINT_CURRENCY.test(unit ?? '') && text.includes(',') && this.style.mark === '.')) {
      this.#twoWays++
      this.#twoWayExample ||= text
    }
    if (unit === '%') {
      this.#percents++
      this.#percent ||= text
    } else this.#currency ??= unit
    if (!/^\p{Nd}+$/u.test(text)) this.#amounts++
    if (typeof value !== 'string' || (this.style.keepsDigits && BARE.test(text))) this.#numbers++
    else this.#countText(text)
    if (unit === '%' && typeof value !== 'string') this.#likePercents++
  }

  get isMostlyNumbers(): boolean {
    return this.#numbers + this.#dates > this.#texts
  }

  /** The mark that the column's own values prove. */
  get provenMark(): DecimalMark | undefined {
    if (this.#points + this.#commas === 0) return undefined
    return this.#commas > this.#points ? ',' : '.'
  }

  /** `tableMark` is what the table's other columns prove. */
  fittingStyle(tableMark: DecimalMark | undefined, hasSemicolons: boolean): ColumnStyle {
    const example = this.#twoWayExample
    const isEuropean = example.includes(',') ? hasSemicolons : /€|EUR/.test(example)
    const guess = example ? (tableMark ?? (isEuropean ? ',' : '.')) : this.style.mark
    const isNames = this.#someTexts.size > MAX_STAND_INS && this.#texts > this.#numbers && this.#percents === 0
    const hasDigits = this.#numbers > 0
    return {
      mark: this.provenMark ?? guess,
      keepsDigits: hasDigits ? isNames || (this.#codes > 0 && this.#amounts === 0) : this.style.keepsDigits,
      keepsPercent: this.#percents > 0 && this.#numbers > this.#likePercents,
    }
  }

  describe(name: string, tableMark: DecimalMark | undefined): Column {
    if (this.#sample === null) return { name, kind: 'empty' }
    const sample = clip(String(this.#sample), MAX_EXAMPLE_CHARS)
    const texts = this.#texts + this.#codes + this.#dates
    const isIds = this.style.keepsDigits && this.#codes > 0 && this.#amounts === 0 && this.#texts === 0
    if (this.#numbers === 0 || isIds) return { name, kind: this.#dates === texts ? 'date' : 'text', sample }
    if (texts > 0) {
      const [text = this.#code || 'a date'] = this.#someTexts
      const example = clip(text, MAX_EXAMPLE_CHARS)
      return { name, kind: 'mixed', sample, doubt: { kind: 'mixed', numbers: this.#numbers, texts, example } }
    }
    const doubt = this.#ambiguity(tableMark)
    return { name, kind: 'number', sample, ...(doubt && { doubt }) }
  }

  #ambiguity(tableMark: DecimalMark | undefined): ColumnDoubt | undefined {
    const isSettled = this.provenMark || (tableMark && this.#twoWays < this.#numbers)
    const example = (isSettled ? '' : this.#twoWayExample) || this.#percent
    if (!example) return undefined
    return { kind: 'ambiguous', example, readAs: String(figureOf(example)?.[this.style.mark]) }
  }
}
