/** Tells a row of totals from the rows that it adds up. */
import type { SqlValue } from './dataset.ts'
import type { TotalLabel } from './labels.ts'

/** Rounded figures may miss their labelled total by half a last digit each, but never by more than this share. */
const MAX_ROUNDING = 0.01
const FLOAT_NOISE = 1e-11
/** In points: one for each significant digit that agrees, and for each term past two. 10 + 20 = 30 has one. */
const PROOF = { withGaps: 2, withGapsMidway: 4, alone: 6 }

export interface Agreement {
  /** How many of the row's numbers are the sum of their column. */
  columns: number
  points: number
  /** The most numbers that went into one of those sums. */
  terms: number
}

export class Sums {
  readonly #sums: Float64Array
  readonly #terms: Uint32Array

  constructor(width: number) {
    this.#sums = new Float64Array(width)
    this.#terms = new Uint32Array(width)
  }

  add(values: SqlValue[]): void {
    for (let column = 0; column < values.length; column++) {
      const value = values[column]
      if (typeof value !== 'number' || value === 0) continue
      this.#sums[column] = (this.#sums[column] as number) + value
      this.#terms[column] = (this.#terms[column] as number) + 1
    }
  }

  copy(other: Sums): void {
    this.#sums.set(other.#sums)
    this.#terms.set(other.#terms)
  }

  clear(): void {
    this.#sums.fill(0)
    this.#terms.fill(0)
  }

  compare(values: SqlValue[], mayBeRounded: boolean): Agreement {
    const agreement = { columns: 0, points: 0, terms: 0 }
    for (let column = 0; column < values.length; column++) {
      const value = values[column]
      if (typeof value !== 'number' || value === 0) continue
      const terms = this.#terms[column] as number
      const miss = Math.abs((value - (this.#sums[column] as number)) / value)
      if (miss > (mayBeRounded ? MAX_ROUNDING : FLOAT_NOISE)) continue
      const step = 10 ** -(String(value).split('.')[1]?.length ?? 0)
      if (miss > FLOAT_NOISE && miss * Math.abs(value) > (step * terms) / 2) continue
      const digits = Math.abs(Number(value.toPrecision(12)))
        .toExponential()
        .replace('.', '')
        .indexOf('e')
      agreement.columns++
      if (terms > 1) agreement.points += digits + terms - 2
      agreement.terms = Math.max(agreement.terms, terms)
    }
    return agreement
  }
}

export interface TotalSigns {
  label: TotalLabel | undefined
  agreement: Agreement
  numbers: number
  /** Its cells with words, the label included. */
  texts: number
  /** It leaves a column empty that the rows above it fill. */
  hasGaps: boolean
  /** No data follows it. */
  isClosing: boolean
  followsTotals: boolean
}

export function isTotal({ label, agreement, numbers, texts, hasGaps, isClosing, followsTotals }: TotalSigns): boolean {
  const { columns, points, terms } = agreement
  if (label === 'average') return isClosing && (texts === 1 || hasGaps)
  if (label && columns > 0 && (terms > 1 || hasGaps || followsTotals || label !== 'partial')) return true
  if (label === 'sure') return texts === 1 || hasGaps || isClosing
  if (label === 'bare') return isClosing ? texts === 1 || hasGaps : texts === 1 && hasGaps
  if (label === 'partial' && texts === 1 && hasGaps && isClosing) return true
  if (hasGaps && points >= (isClosing ? PROOF.withGaps : PROOF.withGapsMidway) && (isClosing || texts <= 1)) return true
  return isClosing && points >= PROOF.alone && 2 * columns >= numbers && (terms > 2 || columns > 1)
}
