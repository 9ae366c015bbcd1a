import { format, isDateFormat } from 'numfmt'

const DATE = 'yyyy-mm-dd'
const TIME = 'hh:mm:ss'
const DAYS_FROM_1900_TO_1904 = 1462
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
  22: `${DATE} ${TIME}`,
  37: '#,##0;(#,##0)',
  38: '#,##0;(#,##0)',
  39: '#,##0.00;(#,##0.00)',
  40: '#,##0.00;(#,##0.00)',
  46: '[h]:mm:ss',
  48: '##0.0E+0',
}
type IdRanges = [first: number, last: number][]
/** East Asian and Thai. Some are a date in one country and a time in the next, so the value decides. */
const REGIONAL: IdRanges = [
  [27, 36],
  [50, 58],
  [71, 81],
]
const DATES_AND_TIMES: IdRanges = [[14, 21], [45, 45], [47, 47], ...REGIONAL]
const [STANDARD_TIME_ID, STANDARD_DATE_AND_TIME_ID] = [21, 22]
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

/** Dates are written year first whatever their format, since 03/04 means another day in each country. */
export function numberWriter(code = 'General', isFrom1904 = false): (value: number) => string {
  const plain = (value: number): string => String(Number.isInteger(value) ? value : +value.toPrecision(PRECISION))
  if (code.toLowerCase() === 'general' || code === '@') return plain
  const write = (pattern: string, value: number): string => {
    const text = format(pattern, value, { throws: false, nbsp: false, invalid: '', overflow: '' }).trim()
    return text || plain(value)
  }
  const letters = code.replace(/"[^"]*"?|\\.|\[[^\]]*\]?|AM\/PM/gi, '')
  if (/\[[hms]{1,2}\]/i.test(code) || !isDateCode(code)) return (value) => write(code, value)
  const hasTime = /[hs]/i.test(letters)
  const hasDate = !hasTime || /[yd]/i.test(letters)
  return (value) => {
    if (value < 0) return plain(value)
    if (value < 1 || !hasDate) return write(hasDate ? TIME : code, value)
    const showsTime = hasTime && Math.round(value * SECONDS_A_DAY) % SECONDS_A_DAY !== 0
    return write(showsTime ? `${DATE} ${TIME}` : DATE, value + (isFrom1904 ? DAYS_FROM_1900_TO_1904 : 0))
  }
}

function isDateCode(code: string): boolean {
  try {
    return isDateFormat(code)
  } catch {
    return false
  }
}

/** The id that every country's Excel has for a regional date or time format. */
export function standardDateId(id: number): number | undefined {
  if (!isIn(REGIONAL, id)) return undefined
  return isIn(TIMES, id) ? STANDARD_TIME_ID : STANDARD_DATE_AND_TIME_ID
}
