import type { Span } from '../documents/document.ts'
import { type Claim, type FigureClaim, figuresIn } from './claims.ts'
import { derive, type Known, restates } from './derive.ts'
import { isYear } from './figures.ts'
import type { Search } from './find-figures.ts'
import { areOpposed, type Direction, directionOf, isStartOfChange } from './qualifiers.ts'
import { UNITS } from './units.ts'
import type { Working } from './working.ts'

export type Calculation =
  /** `isShown` where the answer itself gives the working. */
  | { verdict: 'calculated'; working: string; isShown: boolean }
  | { verdict: 'miscalculated'; working: string; rightValue: string }

/** What a formula brings with it: halves, quarters, months, days, per cent and thousands. */
const CONSTANTS = new Set([0, 1, 2, 3, 4, 7, 12, 24, 30, 52, 60, 100, 360, 365, 1000, 1024, 3600, 1e6])
const MAX_WORKING_CHARS = 80
const EXTRA_DECIMAL_BELOW = 10
const MAX_DECIMALS = 20
const OPERATOR_REACH = 32

/** Which figures follow from found ones, by the working that the answer shows or by one step, and which working is wrong. */
export function recalculate(
  claims: Claim[],
  workings: Working[],
  places: Map<Claim, Span[]>,
  search: Search,
): Map<Claim, Calculation | 'constant'> {
  const { prose, question } = search
  const figures = claims.filter((claim) => claim.kind === 'figure')
  const outcomes = new Map<Claim, Calculation | 'constant'>()
  const asked = new Set(figuresIn(question).map(({ value }) => value))
  const isFound = (claim: Claim): boolean => Boolean(places.get(claim)?.length)
  const isFormulaPart = (claim: Claim): boolean =>
    claim.kind === 'figure' &&
    (CONSTANTS.has(claim.figure.value) || asked.has(claim.figure.value)) &&
    (workings.some(({ operands }) => operands.includes(claim)) || standsByOperator(prose, claim))
  const known: (Known & { start: number; working?: string; direction?: Direction })[] = claims
    .filter((claim) => isFound(claim) && !isFormulaPart(claim))
    .flatMap((claim) =>
      operandsIn(claim).map(({ text, figure }) => ({
        text,
        figure,
        start: claim.start,
        isStart: claim.kind === 'figure' && isStartOfChange(prose, figure),
        direction: claim.kind === 'figure' ? directionOf(prose, figure) : undefined,
      })),
    )
  // What the question gives may be reckoned with, as in "what do 20,000 GB cost?".
  const given = figures.filter((claim) => asked.has(claim.figure.value) && !isFound(claim) && !isYear(claim.figure))
  const wrong: FigureClaim[] = []

  const settle = (claim: FigureClaim): void => {
    const { figure, text, start } = claim
    const shown = workings.find(({ result, operands }) => result === claim && operands.length > 0)
    const written = shown && workingText(prose, shown.operands)
    if (shown?.rightValue !== undefined) {
      outcomes.set(claim, {
        verdict: 'miscalculated',
        working: written as string,
        rightValue: writtenLike(claim, shown.rightValue),
      })
      return void wrong.push(claim)
    }
    if (isFormulaPart(claim)) return void outcomes.set(claim, 'constant')
    const isShown = shown?.operands.every(
      (each) =>
        isFound(each) ||
        outcomes.get(each) === 'constant' ||
        (outcomes.get(each) as Calculation)?.verdict === 'calculated',
    )
    if (!isShown && (shown || isFound(claim) || wrong.some((each) => restates(figure, each)))) return
    const nearest = known.toSorted((a, b) => Math.abs(a.start - start) - Math.abs(b.start - start))
    const direction = directionOf(prose, figure)
    const restated = nearest.find((each) => restates(figure, each) && !areOpposed(direction, each.direction))
    const working = isShown
      ? written
      : restated
        ? (restated.working ?? restated.text)
        : derive(figure, direction, [
            ...nearest,
            ...given.filter((each) => each.figure.value !== figure.value),
            ...monthsFor(claim, prose),
          ])
    if (!working) return
    outcomes.set(claim, { verdict: 'calculated', working, isShown: Boolean(isShown) })
    known.push({ figure, text, start, working, direction })
  }
  // An answer often states its result before it works it out.
  for (let round = 0; round < 2; round++)
    for (const claim of figures) if (!outcomes.has(claim) && !isYear(claim.figure)) settle(claim)
  return outcomes
}

/** What a found claim gives to reckon with. A date or a time is a number of seconds. */
function operandsIn(claim: Claim): Known[] {
  if (claim.kind === 'figure') return isYear(claim.figure) ? [] : [claim]
  if (claim.kind !== 'moment')
    return figuresIn(claim.text).map((figure) => ({ figure, text: claim.text.slice(figure.start, figure.end) }))
  const [{ year = 2001, month = 1, day = 1, hour = 0, minute = 0, second = 0 } = {}] = claim.readings
  const value = Date.UTC(year, month - 1, day, hour, minute, second) / 1000
  return [{ text: claim.text, figure: { start: 0, end: 0, value, step: 1, unit: UNITS.get('s') } }]
}

/** With the claim's own currency, scale and unit. */
function writtenLike({ text, figure }: FigureClaim, value: number): string {
  const size = Math.abs(value)
  const decimals = Math.max(0, Math.round(-Math.log10(figure.step))) + (size < EXTRA_DECIMAL_BELOW ? 1 : 0)
  const digits = size.toLocaleString('en-US', { maximumFractionDigits: Math.min(MAX_DECIMALS, decimals) })
  const unsigned = figure.sign ? text.replace(/[-−–△▲()]|零下/g, '') : text
  return (value < 0 ? '-' : '') + unsigned.replace(/\d[\d,.]*/, () => digits)
}

/** A price for a month is often given for a year as well. */
const monthsFor = ({ sentence }: Claim, prose: string): Known[] =>
  /(?:a|per) year|annual|yearly|每年|一年/i.test(prose.slice(sentence.start, sentence.end))
    ? [{ text: '12', figure: { start: 0, end: 0, value: 12, step: 1 } }]
    : []

const standsByOperator = (prose: string, { start, end }: Span): boolean =>
  /(?:[*/×÷]|\bx|(?:divided?|multipl\w{1,3}|[Dd]ivide [\w ]{1,20}) by) ?\(?$/.test(
    prose.slice(Math.max(0, start - OPERATOR_REACH), start),
  ) || /^ ?[*/×÷] /.test(prose.slice(end, end + 3))

/** With the brackets that belong to it. */
function workingText(prose: string, operands: FigureClaim[]): string {
  const text = prose.slice(operands[0]?.start, operands.at(-1)?.end)
  let [depth, lowest] = [0, 0]
  for (const character of text) {
    depth += Number(character === '(') - Number(character === ')')
    lowest = Math.min(lowest, depth)
  }
  const whole = ('('.repeat(-lowest) + text + ')'.repeat(depth - lowest)).replaceAll('( ', '(').replaceAll(' )', ')')
  return whole.length > MAX_WORKING_CHARS ? `${whole.slice(0, MAX_WORKING_CHARS)}…` : whole
}
