// Finds an answer's result without the checker's own reader, so that a figure it overlooks is still tried.
const NUMBER = /(?<![A-Za-z\d.])\d{1,15}(?:,\d{3}){0,5}(?:\.\d{1,15})?/g
const YEAR = /^(?:19|20)\d\d$/
/** Thousands, millions and billions either way, and a percentage written as a fraction. */
const SCALES = [1, 1e3, 1e6, 1e9, 1e-3, 1e-6, 1e-9, 100, 0.01]
/** Rounded to one digit, unrelated figures would be equal. */
const MIN_ROUNDED_DIGITS = 2

const ungrouped = (written) => written.replaceAll(',', '')
const figuresIn = (text) => [...text.matchAll(NUMBER)].filter(([written]) => !YEAR.test(written))

/** Money, a percentage, or a decimal or grouped number: not the day of a date or the name of an aircraft. */
const isAmount = ({ 0: written, index, input }) =>
  /[.,]/.test(written) || input[index - 1] === '$' || input[index + written.length] === '%'

function measure(written, scale) {
  const value = Number(ungrouped(written))
  // The annotators pad with zeros: their 8.70 is 8.738 rounded.
  const decimals = String(value).split('.')[1]?.length ?? 0
  return { value: value * scale, step: scale / 10 ** decimals }
}

function isSameFigure(written, gold) {
  const theirs = measure(gold, 1)
  return SCALES.some((scale) => {
    const ours = measure(written, scale)
    const step = Math.max(ours.step, theirs.step)
    const mayRound = theirs.value / step >= 10 ** (MIN_ROUNDED_DIGITS - 1)
    return Math.abs(ours.value - theirs.value) <= (mayRound ? step / 2 : 0) + theirs.value * 1e-12
  })
}

/** The first amount of `gold` that `answer` states, in the form in which it last does. */
function resultOf(answer, gold) {
  // A lone digit numbers a list, and is not 100% as a fraction.
  const stated = figuresIn(answer)
    .filter((figure) => figure[0].length > 1 || isAmount(figure))
    .map(([written]) => written)
  return figuresIn(gold)
    .filter(isAmount)
    .map(([amount]) => stated.findLast((written) => isSameFigure(written, amount)))
    .find(Boolean)
}

/** `answer` with one digit of its result changed wherever that stands, or nothing if it states no result. */
export function changeResult(answer, gold, random) {
  const result = resultOf(answer, gold)
  if (!result) return undefined
  const { 0: old, index } = random.pick([...ungrouped(result).matchAll(/\d/g)])
  const digit = random.pick([...(index === 0 ? '123456789' : '0123456789')].filter((each) => each !== old))
  const change = (written) => {
    let position = 0
    return written.replace(/[\d.]/g, (character) => (position++ === index ? digit : character))
  }
  return {
    answer: answer.replace(NUMBER, (written) => (ungrouped(written) === ungrouped(result) ? change(written) : written)),
    result,
    changed: change(result),
  }
}

export const holdsFigure = (text, figure) =>
  (text.match(NUMBER) ?? []).some((written) => ungrouped(written) === ungrouped(figure))
