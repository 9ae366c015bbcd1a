import jsep from 'jsep'
import type { FigureClaim } from './claims.ts'
import { amountOf, type Figure, isYear, oneOf, roundsTo } from './figures.ts'
import { type Direction, directionOf } from './qualifiers.ts'
import { isPercent } from './units.ts'

/** A calculation that the answer shows, and the figure that it gives as the result. */
export interface Working {
  result: FigureClaim
  operands: FigureClaim[]
  /** What the result should be, in its own scale and unit, where it is something else. */
  rightValue?: number
}

interface Side {
  tree: jsep.Expression
  divides: boolean
  operands: FigureClaim[]
}

/** Each figure is put as one character, so that the arithmetic can be cut out of the words around it. */
const FIRST_STAND_IN = 0xf000
const ARITHMETIC = /[\uf000-\uf8ff ()+*/^-]/
const OPERATORS: [RegExp, string][] = [
  // What a figure counts, as in "18 units × 240".
  [/(?<=[\uf000-\uf8ff]) \p{Ll}{3,12}(?= [×*/+=÷] )/gu, ''],
  [/[×·]| x | times | multiplied by |乘以/g, '*'],
  [/÷| divided by |除以/g, '/'],
  [/[−–－]| minus |减去/g, '-'],
  [/＋| plus |加上/g, '+'],
  [/[[（]/g, '('],
  [/[\]）]/g, ')'],
]
const EQUALS = /[=≈＝]| equals |等于/
/** A model divides in its head, and is not blamed for the fifth digit. */
const LONG_DIVISION_SLACK = 3e-4

/** Nothing is evaluated but a tree of the answer's own figures and five operators. */
export function findWorkings(prose: string, figures: FigureClaim[]): Working[] {
  let marked = ''
  let end = 0
  for (const [index, { start, end: figureEnd, figure }] of figures.entries()) {
    const standIn = String.fromCharCode(FIRST_STAND_IN + index)
    marked +=
      prose.slice(end, start) +
      (isYear(figure) || figure.isSpelled ? 'year' : figure.sign === 'minus' ? `-${standIn}` : standIn)
    end = figureEnd
  }
  const lines = OPERATORS.reduce((text, [words, sign]) => text.replace(words, sign), marked + prose.slice(end))
    .split('\n')
    .filter((line) => line.trim())

  const workings: Working[] = []
  const add = (left: Side | undefined, right: Side | undefined): void => {
    const [result, other] = right?.operands ?? []
    if (left && left.operands.length > 1 && result && !other)
      workings.push(judge(left, result, directionOf(prose, result.figure)))
  }
  let carried: { label: string; side?: Side } = { label: '' }
  for (const line of lines) {
    const sides = line.split(EQUALS)
    const label = (sides[0] ?? '').replace(/^[\s*-]+/, '').trim()
    // A line that opens with "=", or names the same thing again, goes on from the line before.
    const goesOn = sides.length > 1 && (label === '' || label === carried.label)
    for (const [index, side] of sides.entries()) {
      if (index > 0)
        add(
          index === 1 && goesOn ? carried.side : sideOf(sides[index - 1] ?? '', 'end', figures),
          sideOf(side, 'start', figures),
        )
    }
    carried = { label: goesOn ? carried.label : label, side: sideOf(sides.at(-1) ?? '', 'end', figures) }
    for (const { 1: result = '', 2: shown = '' } of line.matchAll(
      /(?<![-+*/(] ?)([\uf000-\uf8ff])[\p{L} ]{0,24}\(([^()]+)\)(?! ?[-+*/=])/gu,
    )) {
      if (/[+*/]| - /.test(shown) && [...shown].every((character) => ARITHMETIC.test(character)))
        add(sideOf(shown, 'end', figures), sideOf(result, 'start', figures))
    }
  }
  return workings
}

/** The arithmetic at one end of a text. Undefined where it is only a piece of a calculation with words in it. */
function sideOf(written: string, at: 'start' | 'end', figures: FigureClaim[]): Side | undefined {
  const characters = [
    ...(at === 'start'
      ? written.replace(/^ ?(?:approximately|about|约)/, '')
      : written.replace(/^ {0,8}[-*] /, '').trimEnd()),
  ]
  const isWord = (character: string): boolean => !ARITHMETIC.test(character)
  const first = characters.findIndex(isWord)
  let piece = (
    at === 'start'
      ? characters.slice(0, first < 0 ? undefined : first)
      : characters.slice(characters.findLastIndex(isWord) + 1)
  )
    .join('')
    .trim()
  if (at === 'start') piece = piece.replace(/ ?\($|(?<=^[^(]{1,3})\)$| \([\uf000-\uf8ff]\)?$/, '')
  else if (first >= 0 && (piece.startsWith('- ') || /[a-z]$/i.test(characters.join('').slice(0, -piece.length))))
    return undefined
  const operands: FigureClaim[] = []
  const source = piece.replace(
    /[\uf000-\uf8ff]/g,
    (standIn) => ` ${operands.push(figures[standIn.charCodeAt(0) - FIRST_STAND_IN] as FigureClaim) - 1} `,
  )
  try {
    const tree = jsep(source.replaceAll('^', '**'))
    return piece.startsWith('+') ||
      (Number.isNaN(evaluate(tree, () => 1.5 + operands.length)) && tree.type !== 'BinaryExpression')
      ? undefined
      : { tree, operands, divides: piece.includes('/') }
  } catch {
    return undefined
  }
}

function evaluate(node: jsep.Expression, valueAt: (index: number) => number): number {
  if (node.type === 'Literal') return valueAt(node.value as number)
  if (node.type === 'UnaryExpression' && node.operator === '-')
    return -evaluate(node.argument as jsep.Expression, valueAt)
  if (node.type !== 'BinaryExpression') return Number.NaN
  const [left, right] = [node.left, node.right].map((side) => evaluate(side as jsep.Expression, valueAt)) as [
    number,
    number,
  ]
  return (
    { '+': left + right, '-': left - right, '*': left * right, '/': left / right, '**': left ** right }[
      node.operator as string
    ] ?? Number.NaN
  )
}

/** Answers drop a scale or a per cent sign halfway through, so the working may be right in any of these readings. */
function judge({ tree, operands, divides }: Side, result: FigureClaim, direction: Direction): Working {
  const { figure } = result
  const readings: ((each: Figure) => number)[] = [
    amountOf,
    ({ value }) => value,
    ({ value, unit }) => value * (isPercent(unit) ? 0.01 : 1),
  ]
  const signs = operands.some((each) => each.figure.sign === 'bracketed') ? [1, -1] : [1]
  const values = readings
    .flatMap((read) =>
      signs.flatMap((sign) => {
        const value = evaluate(tree, (index) => {
          const operand = (operands[index] as FigureClaim).figure
          return read(operand) * (operand.sign === 'bracketed' ? sign : 1)
        })
        return [value / oneOf(figure), value]
      }),
    )
    .filter(Number.isFinite)
  const step = figure.step + (divides && figure.step < 1 ? 2 * figure.value * LONG_DIVISION_SLACK : 0)
  if (values.length === 0) return { result, operands: [] }
  // A fall that is put in words has a size, which may be worked out in either order.
  const hasItsSign = (value: number): boolean => (figure.sign ? value <= 0 : value >= 0 || direction === 'down')
  if (values.some((value) => hasItsSign(value) && roundsTo(Math.abs(value), figure.value, step)))
    return { result, operands }
  const distance = (value: number): number => Math.abs(Math.log(Math.abs(value) / figure.value))
  return {
    result,
    operands,
    rightValue: values.reduce((best, value) => (distance(value) < distance(best) ? value : best)),
  }
}
