import { format, isDateFormat } from 'numfmt'
import type { CellValue } from '../../documents/grid.ts'

const DATE = 'yyyy-mm-dd'
const MONTH = 'yyyy-mm'
const TIME = 'hh:mm:ss'
const DAYS_FROM_1900_TO_1904 = 1462
const DAYS_FROM_1900_TO_1970 = 25_569
/** Excel counts a 29 February 1900, which never was. */
const FALSE_LEAP_DAY = 60
const DAYS_FROM_1900_TO_10000 = 2_958_466
const SECONDS_A_DAY = 86_400
/** As many digits as Excel keeps, which hides the noise of binary fractions. */
const PRECISION = 15
const BUILT_IN: Record<number, string> = {
  1: '0',
  2: '0.00',
  3: '#,##0',
  4: '#,##0.00',
  9: '0%',
  10: '0.00%',
  11: '0.00E+00',
  12: '# ?/?',
  13: '# ??/??',
  17: MONTH,
  22: `${DATE} ${TIME}`,
  37: '#,##0;(#,##0)',
  38: '#,##0;(#,##0)',
  39: '#,##0.00;(#,##0.00)',
  40: '#,##0.00;(#,##0.00)',
  46: '[h]:mm:ss',
  47: `${TIME}.0`,
  48: '##0.0E+0',
}
type IdRanges = [first: number, last: number][]
/** East Asian and Thai. Some are a date in one country and a time in the next, so the value decides. */
const REGIONAL: IdRanges = [
  [27, 36],
  [50, 58],
  [71, 81],
]
const DATES_AND_TIMES: IdRanges = [[14, 16], [18, 21], [45, 45], ...REGIONAL]
const TIMES: IdRanges = [
  [18, 21],
  [32, 33],
  [45, 47],
]
const isIn = (ranges: IdRanges, id: number): boolean => ranges.some(([first, last]) => id >= first && id <= last)

export function builtInFormat(id: number): string | undefined {
  if (!isIn(DATES_AND_TIMES, id)) return BUILT_IN[id]
  return isIn(TIMES, id) ? TIME : DATE
}

/** A number as a cell or a chart shows it. A date's value is a `Date`, and a time's or a duration's is in days. */
export interface ShownNumber {
  content: string
  value?: CellValue
}

const plain = (value: number): string => String(Number.isInteger(value) ? value : +value.toPrecision(PRECISION))

const write = (pattern: string, value: number): string =>
  format(pattern, value, { throws: false, nbsp: false, invalid: '', overflow: '' }).trim() || plain(value)

/** Takes a number as the file spells it. Whatever JavaScript cannot hold as a number stays as text, with no value. */
export function numberReader(code?: string, isFrom1904?: boolean): (stored: string) => ShownNumber {
  const show = numberShower(code, isFrom1904)
  return (stored) => {
    const value = stored.trim() === '' ? Number.NaN : Number(stored)
    const losesDigits = Math.abs(value) > Number.MAX_SAFE_INTEGER && !/e/i.test(stored)
    return Number.isFinite(value) && !losesDigits ? show(value) : { content: stored }
  }
}

/** Dates are written year first whatever their format, since 03/04 means another day in each country. */
function numberShower(code = 'General', isFrom1904 = false): (value: number) => ShownNumber {
  if (code.toLowerCase() === 'general' || code === '@') return (value) => ({ content: plain(value), value })
  if (/\[[hms]{1,2}\]/i.test(code) || !isDateCode(code)) return (value) => ({ content: write(code, value), value })
  const letters = code.replace(/"[^"]*"?|\\.|\[[^\]]*\]?|AM\/PM/gi, '')
  const hasTime = /[hs]/i.test(letters)
  const hasDate = !hasTime || /[yd]/i.test(letters)
  const time = TIME + (/s(\.0{1,3})/i.exec(letters)?.[1] ?? '')
  // A format that shows no day, such as mmm-yy, names a month or a year.
  const date = hasTime || /d/i.test(letters) || !/y/i.test(letters) ? DATE : /m/i.test(letters) ? MONTH : 'yyyy'
  return (value) => {
    const days = value + (isFrom1904 ? DAYS_FROM_1900_TO_1904 : 0)
    if (value < 0 || days >= DAYS_FROM_1900_TO_10000) return { content: plain(value), value }
    if (value < 1 || !hasDate) return { content: write(hasDate ? time : code, value), value }
    const showsTime = hasTime && Math.round(value * SECONDS_A_DAY) % SECONDS_A_DAY !== 0
    return { content: write(showsTime ? `${DATE} ${time}` : date, days), value: dateOf(days) }
  }
}

function dateOf(days: number): Date | undefined {
  if (Math.floor(days) === FALSE_LEAP_DAY) return undefined
  const since1970 = days - DAYS_FROM_1900_TO_1970 + (days < FALSE_LEAP_DAY ? 1 : 0)
  return new Date(Math.round(since1970 * SECONDS_A_DAY * 1000))
}

function isDateCode(code: string): boolean {
  try {
    return isDateFormat(code)
  } catch {
    return false
  }
}
