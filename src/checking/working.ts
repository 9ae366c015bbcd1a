import jsep from 'jsep'
import type { FigureClaim } from './claims.ts'
import { amountOf, type Figure, isYear, oneOf, roundsTo } from './figures.ts'
import { isMoney, isPercent, unitsClash } from './units.ts'

/** A calculation that the answer shows, and the figure that it gives as the result. */
export interface Working {
  result: FigureClaim
  operands: FigureClaim[]
  /** What the result should be, in its own scale and unit, where it is something else. */
  rightValue?: number
}

/** Each figure is put as one character, so that the arithmetic can be cut out of the words around it. */
const FIRST_STAND_IN = 0xf000
const FIGURE = /[\uf000-\uf8ff]/g
const OPERATORS: [RegExp, string][] = [
  [/[×·]| x | times | multiplied by |乘以/g, ' * '],
  [/÷| divided by |除以/g, ' / '],
  [/[−–－]/g, '-'],
  [/ minus |减去/g, ' - '],
  [/＋| plus |加上/g, '+'],
  [/＝| equals |等于/g, '='],
  [/[[（]/g, '('],
  [/[\]）]/g, ')'],
  // What a figure counts or is, as in "18 spare units × 240", "$5/month × 12" and "980 (Cloud) + 45".
  [/(?<=[\uf000-\uf8ff])(?:(?:[ /]\p{Ll}{3,12}){1,2}| \(\p{L}[\p{L} ]{1,30}\))(?= {1,2}[-*/+=≈] )/gu, ''],
]
/** One figure, which opens no further arithmetic, ratio or sum of hours and minutes. */
const RESULT =
  /^ {0,3}(?:approximately|about|roughly|[~约])? ?-?([\uf000-\uf8ff])(?! {0,2}(?:[+*^]|\/[ (]|(?:[-/:]|in|and|out of)? {0,2}\(?-?[\uf000-\uf8ff](?!\))))/
const IN_BRACKETS = /(?<![-+*/(] ?)([\uf000-\uf8ff])[\p{L} ]{0,24}\(([\uf000-\uf8ff +*/-]{3,200})\)(?! {0,2}[-+*/=])/gu
/** The arithmetic began before these words, as in "20% of 50 + 10". */
const UNFINISHED = /(?:[\uf000-\uf8ff][\p{L} ]{0,20}|[√∛!¦]|(?:average|mean|half|third|twice|root|log|ln)(?: of)?) ?$/iu
/** A fall that is put in words has a size, which may be worked out in either order. */
const FALL = /decreas|declin|f[ae]ll|drop|down|reduc|loss|less|lower|short|differ|gap|sav|outflow|[降减跌亏差少]/i
/** A model divides in its head, and is not blamed for the fifth digit. */
const LONG_DIVISION_SLACK = 3e-4
/** Cents, per cent or a table's scale may go unsaid, and a kilobyte may be 1,024 bytes. */
const UNSAID_FACTORS = [100, 1e3, 1e4, 1e6, 1e8, 1e9].flatMap((factor) => [factor, 1 / factor])
/** A sum in brackets that is further than this from the figure before it explains something else. */
const MAX_ASIDE_ERROR = 0.25

/** Working that is neither borne out nor surely wrong is left out. Nothing is run but five operators on figures. */
export function findWorkings(prose: string, figures: FigureClaim[]): Working[] {
  const pieces = figures.map(({ start, end, figure }, index) => {
    const isOperand =
      /[-+*/×÷−=] $/.test(prose.slice(start - 2, start)) || /^ [-+*/×÷−] /.test(prose.slice(end, end + 3))
    const standIn = (figure.sign === 'minus' ? '-' : '') + String.fromCharCode(FIRST_STAND_IN + index)
    const isWord = figure.isSpelled || (isYear(figure) && !isOperand)
    return prose.slice(figures[index - 1]?.end ?? 0, start) + (isWord ? 'word' : standIn)
  })
  const marked = pieces.join('') + prose.slice(figures.at(-1)?.end ?? 0)
  const claimOf = (standIn: string): FigureClaim => figures[standIn.charCodeAt(0) - FIRST_STAND_IN] as FigureClaim

  const workings: Working[] = []
  const add = (left: string, standIn: string | undefined, isAside = false): void => {
    const cut = left.split('').findLastIndex((character) => !/[\uf000-\uf8ff ()+*/^-]/.test(character)) + 1
    const [before, piece] = [left.slice(0, cut), left.slice(cut).trim()]
    const operands = (piece.match(FIGURE) ?? []).map(claimOf)
    if (!standIn || operands.length < 2 || (before && /^(?:\+|- )/.test(piece))) return
    if (/[a-z]$/i.test(before) && left[cut] !== ' ') return
    const working = judge(piece, { result: claimOf(standIn), operands }, prose, workings)
    const error = Math.abs((working?.rightValue ?? 0) / claimOf(standIn).figure.value - 1)
    // "18-25" and "3/4" may be a range and a score.
    const mayBeNone = UNFINISHED.test(before) || /^.[-/].$/.test(piece) || (isAside && error > MAX_ASIDE_ERROR)
    if (working && (working.rightValue === undefined || !mayBeNone)) workings.push(working)
  }
  let carried = { label: '', side: '' }
  for (const line of OPERATORS.reduce((text, [words, sign]) => text.replace(words, sign), marked).match(/\S.*/g) ??
    []) {
    const sides = line.replace(/^[-*] /, '').split(/[=≈]/)
    const label = (sides[0] as string).trim()
    // A line that opens with "=", or names the same thing again, goes on from the line before.
    if (sides.length > 1 && (label === '' || (label === carried.label && !label.match(FIGURE)))) sides[0] = carried.side
    for (const [index, side] of sides.slice(1).entries()) add(sides[index] as string, RESULT.exec(side)?.[1])
    carried = { label: label || carried.label, side: sides.at(-1) as string }
    for (const [, result, shown = ''] of line.matchAll(IN_BRACKETS)) add(shown, result, true)
  }
  return workings
}

function evaluate(node: jsep.Expression, values: number[]): number {
  if (node.type === 'Literal') return values[node.value as number] as number
  if (node.type === 'UnaryExpression' && node.operator === '-')
    return -evaluate(node.argument as jsep.Expression, values)
  if (node.type !== 'BinaryExpression') return Number.NaN
  const [a, b] = [evaluate(node.left as jsep.Expression, values), evaluate(node.right as jsep.Expression, values)]
  return { '+': a + b, '-': a - b, '*': a * b, '/': a / b, '**': a ** b }[node.operator as string] ?? Number.NaN
}

function parse(piece: string): jsep.Expression | undefined {
  let count = 0
  try {
    return jsep(piece.replace(FIGURE, () => ` ${count++} `).replaceAll('^', '**'))
  } catch {
    return undefined
  }
}

function judge(piece: string, working: Working, prose: string, earlier: Working[]): Working | undefined {
  const { figure, sentence, start } = working.result
  const operands = working.operands.map((each) => each.figure)
  const money = operands.filter(({ unit }) => isMoney(unit))
  const tree = parse(piece)
  if (!tree || (isMoney(figure.unit) && money.some(({ unit }) => unitsClash(unit, figure.unit)))) return undefined
  // Answers drop a scale or a per cent sign halfway through, unless every figure has its scale.
  const isScaled = [figure, ...operands].every(({ scale }) => scale)
  const sizes = [oneOf, (): number => 1, ({ unit }: Figure): number => (isPercent(unit) ? 0.01 : 1)]
  const readings = sizes
    .slice(0, isScaled ? 1 : undefined)
    .flatMap((sizeOf) =>
      [1, -1].flatMap((bracket) => {
        const valueWith = (nudged?: Figure): number =>
          evaluate(
            tree,
            operands.map(
              (each) =>
                (each.value + (each === nudged ? each.step / 2 : 0)) *
                sizeOf(each) *
                (each.sign === 'bracketed' ? bracket : 1),
            ),
          )
        const value = valueWith()
        // How far the result moves if those operands were rounded.
        const play = (some: Figure[]): number => some.reduce((sum, each) => sum + Math.abs(valueWith(each) - value), 0)
        const sure = play(
          operands.filter((each) =>
            earlier.some(({ result }) => amountOf(result.figure) === amountOf(each) && each.step < 1),
          ),
        )
        const most = play(
          operands.filter(
            (each) =>
              each.step < 1 || oneOf(each) !== 1 || earlier.some(({ result }) => result.figure.value === each.value),
          ),
        )
        return [oneOf(figure), isScaled ? 0 : 1].map((one) => ({
          value: value / one,
          sure: sure / one,
          most: most / one,
        }))
      }),
    )
    .filter(({ value }) => Number.isFinite(value))
  const isFall = FALL.test(prose.slice(sentence.start, sentence.end))
  const isNear = (value: number, slack: number): boolean =>
    (isFall || (figure.sign ? value <= 0 : value >= 0)) && roundsTo(Math.abs(value), figure.value, 2 * slack)
  const isHedged = /[≈~约]|about|approx|roughly/.test(prose.slice(Math.max(0, start - 16), start))
  const slack = figure.step / 2 + (piece.includes('/') && figure.step < 1 ? figure.value * LONG_DIVISION_SLACK : 0)
  const loose = roundedStep(figure)
  if (readings.some(({ value, sure }) => isNear(value, Math.max(slack, isHedged ? loose / 2 : 0) + sure)))
    return working

  // A product or a quotient may be cut off or rounded up, by anything short of a whole step.
  const widest = Math.max(slack, /[*/^]/.test(piece) ? loose * 0.99 : 0)
  const units = [figure, ...operands].flatMap(({ unit }) => (unit && !isMoney(unit) && !isPercent(unit) ? unit : []))
  const mayBeRight =
    [figure, ...operands].some(isYear) ||
    units.some(({ kind, size }) => size !== units[0]?.size || kind !== units[0].kind) ||
    // "$80 - 15%" takes a share of the sum.
    (/[-+] ?.$/.test(piece) && isPercent(operands.at(-1)?.unit) && !isPercent(operands.at(-2)?.unit)) ||
    readings.some(({ value, most }) => isNear(value, widest + most)) ||
    (!isScaled && readings.some(({ value }) => UNSAID_FACTORS.some((factor) => isNear(value * factor, slack)))) ||
    // A ratio may be given as growth.
    (isPercent(figure.unit) && piece.includes('/') && readings.some(({ value }) => isNear(value - 100, slack)))
  const distance = (value: number): number => Math.abs(Math.log(Math.abs(value) / figure.value)) || 0
  const [rightValue] = readings.map(({ value }) => value).sort((a, b) => distance(a) - distance(b))
  return mayBeRight || rightValue === undefined ? undefined : { ...working, rightValue }
}

/** What the last digit of a whole number is worth if its zeros are rounding. Two digits always count. */
function roundedStep({ value, step }: Figure): number {
  let size = step
  while (size >= 1 && size * 100 <= value && Math.round(value / size) % 10 === 0) size *= 10
  return size
}
