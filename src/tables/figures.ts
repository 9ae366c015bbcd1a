/** Reads a cell's text as a number, in each style that it fits. */
import { wordSet } from '../common/text.ts'
import type { PlacedCell } from '../documents/document.ts'

export type DecimalMark = '.' | ','

/** Its value under each decimal mark that it fits. `1.204` has two, and they differ. */
export interface Figure extends Partial<Record<DecimalMark, number | bigint>> {
  /** A currency or `%`. */
  unit?: string
  /** Digits that a number would lose, as in `00417`. It has no value. */
  isCode?: true
}

const MAX_FIGURE_CHARS = 64
const OTHER_DIGITS = /(?![0-9])\p{Nd}/gu
const DIGIT = /\p{Nd}/u
/** No currency is written so. It spares most texts the slower tests. */
const OPENS_WITH_WORD = /^[A-Za-z]{4}/
const CODE = /^(?:0\d{1,63}(?:\.\d{1,30})?|\+\d{9,15})$/
const PARTS = /^([^\d.,]{0,9}(?:(?<=Rs|kr|Fr)\. ?)?)([.,]?\d[\d.,' ]{0,60})([eE][-+]?\d{1,3})?(\D{0,9})$/
const WITH_POINT = /^(?:\d{0,60}|[1-9]\d{0,2}(?:[,' ]\d{3}){1,9}|[1-9]\d?(?:,\d\d){1,9},\d{3})(?:\.\d{0,60})?$/
const WITH_COMMA = /^(?:\d{1,60}|[1-9]\d{0,2}(?:[.' ]\d{3}){1,9})(?:,\d{1,60})?$/
const CURRENCY_SIGN = /^(?:US|AU?|CA?|NZ|HK|NT|MX|CN|JP|[RS])?\p{Sc}$/u
const CURRENCY_WORDS = wordSet('kr kr. Kč zł Ft lei лв руб руб. р. грн Rs Rs. Rp RM RMB Fr. TL 元 円 원 บาท')
const CURRENCY_CODES = wordSet(`USD EUR GBP JPY CNY CHF CAD AUD NZD HKD SGD INR KRW SEK NOK DKK PLN CZK HUF RON RUB UAH
  TRY BRL MXN ZAR AED SAR ILS THB IDR MYR TWD VND`)

/** Unicode keeps each script's digits in a run from zero to nine. */
function westernDigit(digit: string): string {
  const code = digit.codePointAt(0) as number
  let zero = code
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--
  return String((code - zero) % 10)
}

const inAscii = (text: string): string =>
  /^[ -~£€]*$/.test(text)
    ? text
    : text
        .replace(/[\u200e\u200f\u061c]/g, '')
        .replace(/[\s\uff00-\uffef]/g, (wide) => wide.normalize('NFKC'))
        .replace(OTHER_DIGITS, westernDigit)
        .replace(/[−–‒]/g, '-')
        .replace(/[’ʼ٬]/g, "'")
        .replace('٫', '.')
        .replace('٪', '%')

/** Undefined for a text that is no number. */
export function figureOf(written: string): Figure | undefined {
  if (written.length > MAX_FIGURE_CHARS || OPENS_WITH_WORD.test(written) || !DIGIT.test(written)) return undefined
  const text = inAscii(written)
  if (CODE.test(text)) return { isCode: true }
  const [, before = '', spaced, exponent = '', after = ''] = PARTS.exec(text) ?? []
  if (spaced === undefined) return undefined
  // In "12,-" the dash stands for no cents.
  const isWhole = /[.,]$/.test(spaced) && after.startsWith('-')
  const digits = isWhole ? spaced.slice(0, -1) : spaced.trimEnd()
  const around = `${before}#${isWhole ? after.slice(1) : after}`.replaceAll(' ', '')
  const signs = around.replace(/[^-+()#]/g, '')
  const units = around.replace(/[-+()]/g, '').split('#')
  const unit = units.join('')
  if (!/^(?:[-+]?#|#-|\(#\))$/.test(signs) || units.length > 2 || units.every(Boolean)) return undefined
  if (unit && unit !== '%' && !CURRENCY_SIGN.test(unit) && !CURRENCY_WORDS.has(unit) && !CURRENCY_CODES.has(unit))
    return undefined
  const sign = /[-(]/.test(signs) ? '-' : ''
  const power = Number(exponent.slice(1)) - (unit === '%' ? 2 : 0)
  const point = WITH_POINT.test(digits) ? exactly(sign + digits.replace(/[,' ]/g, ''), power) : undefined
  const comma = WITH_COMMA.test(digits)
    ? exactly(sign + digits.replace(/[.' ]/g, '').replace(',', '.'), power)
    : undefined
  if (point !== undefined || comma !== undefined) return { '.': point, ',': comma, unit: unit || undefined }
  return /^\d+$/.test(text) ? { isCode: true } : undefined
}

/** Undefined for what SQLite cannot hold. */
function exactly(plain: string, power: number): number | bigint | undefined {
  const value = Number(power ? `${plain}e${power}` : plain) + 0
  if (!Number.isFinite(value)) return undefined
  if (power || Number.isSafeInteger(value) || plain.includes('.')) return value
  const whole = BigInt(plain)
  return BigInt.asIntN(64, whole) === whole ? whole : undefined
}

/** A double holds this many digits exactly. */
const EXACT_DIGITS = 15
const POWERS = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`))

/** The quick way for most cells: `-12` or `3.25`, which can be read in one way only. Otherwise undefined. */
export function plainNumber(text: string): number | undefined {
  const first = text.charCodeAt(0) === 45 ? 1 : 0
  let whole = 0
  let point = -1
  for (let at = first; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 48
    if (digit >= 0 && digit <= 9) whole = whole * 10 + digit
    else if (digit === -2 && point < 0 && at > first) point = at
    else return undefined
  }
  const length = text.length - first
  const wholeDigits = point < 0 ? length : point - first
  const decimals = point < 0 ? 0 : text.length - point - 1
  const opensWithZero = text.charCodeAt(first) === 48
  if (length === 0 || wholeDigits > EXACT_DIGITS || (opensWithZero && wholeDigits > 1)) return undefined
  if (decimals === 3 && wholeDigits <= 3 && !opensWithZero) return undefined
  if (length > EXACT_DIGITS) return Number(text)
  return (first ? 0 - whole : whole) / (POWERS[decimals] as number)
}

const DATE = /^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:$|[T ]\d)/

/** A number or a date, as opposed to words. */
export const isFigure = (cell: PlacedCell | undefined): boolean =>
  cell !== undefined && (cell.value !== undefined || DATE.test(cell.text) || figureOf(cell.text) !== undefined)
