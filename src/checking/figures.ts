import type { WrittenNumber } from './numbers.ts'
import { isMoney, meaningOf, SCALE_LETTERS, SCALES, UNITS, type Unit } from './units.ts'

/** A number with what the text says of it. Its span takes in the sign, the currency, the scale and the unit. */
export interface Figure extends WrittenNumber {
  /** `bracketed` is how accounts write a negative, and how prose writes an aside. */
  sign?: 'minus' | 'bracketed'
  scale?: number
  unit?: Unit
  /** Set once a number that looks like a year is known to be an amount or a count. */
  isQuantity?: boolean
}

/** Words such as "in thousands", which hold for the bare numbers after them. */
export interface ScaleNote {
  start: number
  scale: number
}

const OPENING =
  /(?:((?<![\p{Ll}\p{Lu}\p{N})%°€¦]|\d\p{Lo}{1,3}|\d )[-−–△▲]|(?<=\d )[-−△▲]|零下)|(\())?(?:((?<![a-z])(?:[a-z]{1,3}\$|[a-z]{2,3})|[$€£¥￥₹₩₽]|人民币|百分之)[ \t]?)?(?:((?<![\p{Ll}\p{Lu}\p{N})%°¦]|\d€|\d\p{L}{1,3})[-−])|(\())?$/iu
const NEXT_WORDS =
  /^(\)?(?:[ \t\n\u00a0]|-(?=[a-z]{3}))?)([%％‰$€£¥₹₩₽℃]|°?\p{L}{1,13})([ \u00a0][A-Za-z]{1,10}|[²³]|\^?[23]\b)?/u
/** Chinese words that only begin like a unit: crown, carat, upgrade, anniversary and so on. */
const UNIT_LOOKALIKE = /^(?:克[朗拉]|升[级至]|周年|元[旦素]|天然|年级)/
const SCALE_NOTE =
  /(?:\bin |\(|[$€£] ?|\b(?:USD|EUR|GBP|CHF|RMB) ?)(?:(?:US|U\.S\. )?(?:\$|USD|dollars,?) ?)?(thousand|million|billion|['’]?000)s?\b(?!,\d)|(?:单位[:：] ?(?:人民币)?|[(（])(千|万|百万|亿)[美欧]?元/gi

/** How much text is read before a number for its sign and currency, and after it for its scale or unit. */
const OPENING_REACH = 8
const UNIT_REACH = 24
const MIN_UNIT_CHARS_APART = 3
/** What a zero at the end tells, in digits. */
const ZERO_WORTH = { decimal: 0.9, whole: 0.4 }
const YEARS = { first: 1900, last: 2100 }

/** `km²` and `km^2` are `km2`. */
const plainName = (name: string): string =>
  name.replace(/[²³\u00a0]/, (sign) => sign.normalize('NFKC')).replace('^', '')

export function figureOf(text: string, number: WrittenNumber): Figure {
  const figure: Figure = { ...number }
  const [opening = '', minus, bracket, name = '', innerMinus, innerBracket] =
    OPENING.exec(text.slice(Math.max(0, number.start - OPENING_REACH), number.start)) ?? []
  const prefix = UNITS.get(name === '百分之' ? '%' : name.toLowerCase())
  if (isMoney(prefix) || name === '百分之') figure.unit = prefix
  const isOwn = !name || figure.unit !== undefined
  const isMinus = Boolean(isOwn ? (minus ?? innerMinus) : innerMinus && opening.endsWith(` ${innerMinus}`))
  const opensBracket = Boolean(isOwn ? (bracket ?? innerBracket) : innerBracket)
  if (isMinus) figure.sign = 'minus'
  else if (opensBracket && /^ ?%?\)/.test(text.slice(number.end, number.end + 3))) figure.sign = 'bracketed'
  const own = opening.replace(/^\(+/, figure.sign === 'bracketed' ? '(' : '')
  figure.start -= isOwn ? own.length : Number(figure.sign !== undefined)

  const take = <Meaning>(table: ReadonlyMap<string, Meaning>): Meaning | undefined => {
    const [, gap = '', word = '', second = ''] = NEXT_WORDS.exec(text.slice(figure.end, figure.end + UNIT_REACH)) ?? []
    if ((gap.startsWith(')') && figure.sign !== 'bracketed') || UNIT_LOOKALIKE.test(word)) return undefined
    // Chinese has no space to end a unit.
    const names = /^\p{sc=Han}/u.test(word)
      ? [5, 4, 3, 2, 1].map((length) => word.slice(0, length))
      : [word + second, word]
    const found = names.find((each) => meaningOf(table, plainName(each)) !== undefined)
    // In the next cell or line, a currency opens the next figure, and a letter may be anything.
    const isApart = /[\t\n]/.test(gap) && word !== '%' && (found?.length ?? 0) < MIN_UNIT_CHARS_APART
    const opensNext = gap && /^.\p{Sc} ?\(?\d/su.test(text.slice(figure.end, figure.end + 5))
    if (!found || isApart || opensNext) return undefined
    figure.end += gap.length + found.length
    return meaningOf(table, plainName(found))
  }
  const takesLetter = figure.unit !== undefined || /^[MB](?!\p{L})/u.test(text.slice(figure.end, figure.end + 2))
  const startsUnit = /^千[克米]/.test(text.slice(figure.end, figure.end + 2))
  figure.scale = startsUnit ? undefined : (take(SCALES) ?? (takesLetter ? take(SCALE_LETTERS) : undefined))
  // A code after the sum says which dollar is meant.
  const code = /^ [A-Z]{3}\b/.exec(text.slice(figure.end, figure.end + 5))?.[0].trim()
  const named = code ? meaningOf(UNITS, code) : undefined
  figure.unit = named && named.kind === figure.unit?.kind ? named : (figure.unit ?? take(UNITS))
  if (figure.sign === 'bracketed' && text[figure.end] === ')' && !text.slice(number.end, figure.end).includes(')'))
    figure.end++
  return figure
}

export const scaleNotesIn = (text: string): ScaleNote[] =>
  [...text.matchAll(SCALE_NOTE)].map(({ 1: english, 2: chinese = '', index: start }) => ({
    start,
    scale: SCALES.get((english ?? chinese).toLowerCase()) ?? 1000,
  }))

/** With its scale and unit applied. */
export const amountOf = ({ value, scale = 1, unit }: Figure): number => value * scale * (unit?.size ?? 1)

/** What 1 is worth in the figure's scale and unit. */
export const oneOf = (figure: Figure): number => amountOf({ ...figure, value: 1 })

/** Whether `exact` is `value` when rounded to `step`. The allowance is for binary fractions. */
export const roundsTo = (exact: number, value: number, step: number): boolean =>
  Math.abs(exact - value) <= step / 2 + Math.abs(value) * 1e-12

/** Zeros at the end of a whole number count for little, since round numbers are common. */
export function significantDigits({ value, step }: WrittenNumber): number {
  const digits = String(Math.round(value / step))
  let end = digits.length
  while (end > 1 && digits[end - 1] === '0') end--
  return end + (digits.length - end) * (step < 1 ? ZERO_WORTH.decimal : ZERO_WORTH.whole)
}

export const isYear = ({ value, step, scale, unit, start, end, isQuantity }: Figure): boolean =>
  !isQuantity &&
  value >= YEARS.first &&
  value <= YEARS.last &&
  step === 1 &&
  !scale &&
  (unit ? unit.kind === 'months' : end - start === 4)
