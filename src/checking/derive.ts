import { amountOf, type Figure, oneOf, roundsTo, significantDigits } from './figures.ts'
import { areOpposed, type Direction } from './qualifiers.ts'
import { isPercent, unitsClash } from './units.ts'

export interface Known {
  text: string
  figure: Figure
  /** The answer says that a change set out from it. */
  isStart?: boolean
}

interface Step {
  write(a: string, b: string): string
  apply(a: number, b: number): number
  /** Whether it sets one figure against the other. */
  compares?: true
  /** Whether it is the change from the second to the first, and so has a direction. */
  isChange?: true
  /** Whether it can give such a figure from such operands. */
  suits(result: Figure, a: Figure, b: Figure): boolean
}

/** A unit is often written only once. A percentage is never taken for anything else. */
const isLike = ({ unit: a }: Figure, { unit: b }: Figure): boolean =>
  a?.kind === b?.kind || (!(a && b) && !isPercent(a ?? b))
const allAlike = (result: Figure, a: Figure, b: Figure): boolean =>
  isLike(a, b) && isLike(result, a) && isLike(result, b)
const isFactor = ({ unit, scale }: Figure): boolean => !scale && (!unit || isPercent(unit))

/** A mean lies between its operands, where a short figure often falls by chance. */
const MIN_MEAN_DIGITS = 3
/** Lets a figure of two digits have five operands, and one of three nine. */
const SPARE_DIGITS = 0.2
/** Two terms are a step of their own. */
const MIN_TOTAL_TERMS = 3

const STEPS: Step[] = [
  { write: (a, b) => `${a} + ${b}`, apply: (a, b) => a + b, suits: allAlike },
  { write: (a, b) => `${a} − ${b}`, compares: true, apply: (a, b) => (a >= b ? a - b : Number.NaN), suits: allAlike },
  {
    write: (a, b) => `(${a} − ${b}) ÷ ${b}`,
    compares: true,
    isChange: true,
    apply: (a, b) => (a - b) / b,
    suits: (result, a, b) => isPercent(result.unit) && isLike(a, b),
  },
  {
    write: (a, b) => `${a} ÷ ${b}`,
    compares: true,
    apply: (a, b) => a / b,
    suits: (result, a, b) => (isFactor(result) && isLike(a, b)) || (isFactor(b) && isLike(result, a)),
  },
  { write: (a, b) => `${a} × ${b}`, apply: (a, b) => a * b, suits: (result, a, b) => isFactor(b) && isLike(result, a) },
  {
    write: (a, b) => `(${a} + ${b}) ÷ 2`,
    apply: (a, b) => (a + b) / 2,
    suits: (result, a, b) => allAlike(result, a, b) && significantDigits(result) >= MIN_MEAN_DIGITS,
  },
]

/** The more steps are tried, the likelier one fits by chance. So a figure of few digits gets only the nearest operands. */
const operandsFor = (figure: Figure): number => Math.round(2 ** (significantDigits(figure) + SPARE_DIGITS))

/** Undefined beside a negative, where a rise in size is a fall. */
function changeOf(to: Figure, from: Figure): Direction {
  if (to.sign || from.sign) return undefined
  return (to.scale && from.scale ? amountOf(to) > amountOf(from) : to.value > from.value) ? 'up' : 'down'
}

/** The way that the answer itself says two figures went, as in "from 980 to 1,204". */
function statedChange(a: Known, b: Known): Direction {
  if (Boolean(a.isStart) === Boolean(b.isStart)) return undefined
  return a.isStart ? changeOf(b.figure, a.figure) : changeOf(a.figure, b.figure)
}

/** A single digit is not rounded to. */
const gives = (figure: Figure, value: number): boolean =>
  roundsTo(Math.abs(value), figure.value, figure.value / figure.step >= 10 ? figure.step : 0)

/** Whether it is a figure that is known already, perhaps rounded, in another scale or as a percentage. */
export function restates(figure: Figure, { figure: known }: Known): boolean {
  if (unitsClash(figure.unit, known.unit)) return false
  return (
    gives(figure, amountOf(known) / oneOf(figure)) ||
    (!(figure.scale && known.scale) && isLike(figure, known) && gives(figure, known.value))
  )
}

/** How the figure follows in one step from known ones, the nearest first in `known`. Undefined where it does not. */
export function derive(figure: Figure, direction: Direction, known: Known[]): string | undefined {
  const distinct = known.filter(
    (each, index) => known.findIndex((other) => other.figure.value === each.figure.value) === index,
  )
  const operands = distinct.slice(0, operandsFor(figure))
  for (const [a, b] of operands.flatMap((first) =>
    operands.filter((other) => other !== first).map((other) => [first, other] as const),
  )) {
    for (const { write, apply, suits, compares, isChange } of STEPS) {
      if (compares && areOpposed(direction, statedChange(a, b))) continue
      if (!suits(figure, a.figure, b.figure) || (isChange && areOpposed(direction, changeOf(a.figure, b.figure))))
        continue
      const inFull = apply(amountOf(a.figure), amountOf(b.figure)) / oneOf(figure)
      // Where a scale or unit is written only on some of the three, the others have it too.
      const sizes = new Set(
        [a.figure, b.figure, ...(isPercent(figure.unit) ? [] : [figure])].map(oneOf).filter((size) => size !== 1),
      )
      const asWritten =
        sizes.size === 1 && !isPercent(a.figure.unit) && !isPercent(b.figure.unit)
          ? apply(a.figure.value, b.figure.value) * (isPercent(figure.unit) ? 100 : 1)
          : Number.NaN
      if (gives(figure, inFull) || gives(figure, asWritten)) return write(a.text, b.text)
    }
  }
  return totalOf(
    figure,
    distinct.filter((each) => isLike(each.figure, figure)),
  )
}

/** The exact sum of figures that stand together. */
function totalOf({ value }: Figure, terms: Known[]): string | undefined {
  for (const from of terms.keys()) {
    let total = 0
    for (const [index, { figure }] of terms.slice(from).entries()) {
      total += figure.value
      if (index + 1 >= MIN_TOTAL_TERMS && roundsTo(total, value, 0))
        return terms
          .slice(from, from + index + 1)
          .map(({ text }) => text)
          .join(' + ')
    }
  }
  return undefined
}
