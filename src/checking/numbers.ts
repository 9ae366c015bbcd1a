import { toCardinal } from 'n2words/en-US'
import chinese from 'nzh/cn'
import type { Span } from '../documents/document.ts'

/** A number as it stands in a text, without its sign, scale or unit. */
export interface WrittenNumber extends Span {
  value: number
  /** What one unit of its last digit is worth. */
  step: number
  isSpelled?: boolean
}

const DIGIT_RUN = /\d+(?:[.,'’_ \u00a0\u2009\u202f]\d+){0,60}/g
const SPACE = /[ \u00a0\u2009\u202f]/
const PLAIN = /^\d+(?:\.\d+)?$/
const COMMA_GROUPS = /^[1-9]\d{0,2}(?:(?:,\d{3})+|(?:,\d\d)+,\d{3})(?:\.\d+)?$/
const DOT_GROUPS = /^[1-9]\d{0,2}(?:(?:\.\d{3}){2,}|(?:\.\d{3})+,\d+)$/
const ONE_DOT_GROUP = /^[1-9]\d{0,2}\.\d{3}$/
/** As in ".5 mg", but not the last of a row of dots. */
const BARE_POINT = /(?:^|(?<!\.)[\s$(=<])\.$/
const EXPONENT = /^(?:[eE]| ?[×x] ?10\^)([-+]?\d{1,2})(?![\da-f])/

const MAY_OPEN_EXPONENT = 'eE ×x'

function isDigits(run: string): boolean {
  for (let index = 1; index < run.length; index++) {
    const code = run.charCodeAt(index)
    if (code < 0x30 || code > 0x39) return false
  }
  return true
}

const wordsOnly = (spelled: string): string => spelled.toLowerCase().replace(/[- ](?:and )?/g, ' ')
const ENGLISH = new Map(Array.from({ length: 1000 }, (_, value) => [wordsOnly(toCardinal(value)), value]))
const ENGLISH_WORD = [...ENGLISH.keys()].filter((spelled) => !spelled.includes(' ')).join('|')
const SPELLED = new RegExp(
  String.raw`\b(?:${ENGLISH_WORD})\b(?:[- ](?:and )?(?:${ENGLISH_WORD}|hundred)\b){0,3}|[一二两三四五六七八九十][〇○零一二两三四五六七八九十百千万亿点]{0,20}`,
  'gi',
)

/** Full-width, Arabic, Persian, Devanagari and Thai digits become ours. Every offset stays as it was. */
export const westernDigits = (text: string): string =>
  text.replace(/[０-９٠-٩۰-۹०-९๐-๙]/g, (digit) => {
    const code = digit.charCodeAt(0)
    return String((code >= 0x966 && code <= 0x96f ? code - 6 : code) & 15)
  })

/** Each way to read each number. Where one can be read in two ways, the likelier comes first. */
export function* numbersIn(
  text: string,
  commasPartCells: (offset: number) => boolean = () => false,
): Generator<WrittenNumber> {
  for (const { 0: run, index: start } of text.matchAll(DIGIT_RUN)) {
    const end = start + run.length
    // Most numbers are bare digits with no point before them and no exponent after, and a log has millions.
    if (text[start - 1] !== '.' && !MAY_OPEN_EXPONENT.includes(text[end] ?? ' ') && isDigits(run))
      yield { start, end, value: Number(run), step: 1 }
    else
      yield* (SPACE.test(run) ? spacedNumbers : unspacedNumbers)(
        text,
        run,
        start,
        run.includes(',') && commasPartCells(start),
      )
  }
  for (const { 0: words, index: start } of text.matchAll(SPELLED)) {
    const value = /^[a-z]/i.test(words) ? ENGLISH.get(wordsOnly(words)) : chineseValue(words)
    if (value !== undefined)
      yield { start, end: start + words.length, value, step: stepOf(String(value)), isSpelled: true }
  }
}

/** A year is written digit by digit. */
function chineseValue(words: string): number {
  const digits = [...words.replace(/[零○]/g, '〇')].map((digit) => '〇一二三四五六七八九'.indexOf(digit))
  return Number(
    digits.length > 2 && !digits.includes(-1) ? digits.join('') : chinese.decodeS(words.replaceAll('两', '二')),
  )
}

const stepOf = (plain: string): number => (plain.includes('.') ? 10 ** (plain.indexOf('.') + 1 - plain.length) : 1)

function* unspacedNumbers(text: string, run: string, start: number, parted: boolean): Generator<WrittenNumber> {
  const end = start + run.length
  const as = (plain: string): WrittenNumber => ({ start, end, value: Number(plain), step: stepOf(plain) })
  const bare = run.replace(/['’_](?=\d{3})/g, '')
  if (/^\d+$/.test(bare) && text[start - 1] === '.' && BARE_POINT.test(text.slice(Math.max(0, start - 3), start))) {
    yield { ...as(`0.${bare}`), start: start - 1 }
    return
  }
  if (PLAIN.test(bare)) {
    const exponent = /[eE ×x]/.test(text[end] ?? '') ? EXPONENT.exec(text.slice(end, end + 12)) : null
    const power = 10 ** Number(exponent?.[1] ?? 0)
    yield { start, end: end + (exponent?.[0].length ?? 0), value: Number(bare) * power, step: stepOf(bare) * power }
    if (ONE_DOT_GROUP.test(bare) && /€|EUR/i.test(text.slice(Math.max(0, start - 4), end + 4)))
      yield as(bare.replace('.', ''))
    return
  }
  const isGrouped = COMMA_GROUPS.test(bare)
  const isEuropean = DOT_GROUPS.test(bare) || /^\d+,\d+$/.test(bare)
  if (!parted && isGrouped) yield as(bare.replaceAll(',', ''))
  else if (!parted && isEuropean) yield as(bare.replaceAll('.', '').replace(',', '.'))
  // In brackets, as in minified JSON, what looks like one number is as likely a list.
  if (!parted && text[start - 1] !== '[' && (isGrouped || isEuropean)) return
  let at = start
  for (const cell of run.split(',')) {
    if (PLAIN.test(cell)) yield { ...as(cell), start: at, end: at + cell.length }
    at += cell.length + 1
  }
}

/** "10 000" is one number, but "12 345" may as well be two cells of a table, so both readings count. */
function* spacedNumbers(text: string, run: string, start: number, parted: boolean): Generator<WrittenNumber> {
  const chunks = run.split(SPACE)
  for (let first = 0, at = start; first < chunks.length; ) {
    let next = first + 1
    if (/^[1-9]\d{0,2}$/.test(chunks[first] as string)) {
      while (/^\d{3}(?:[.,]\d{1,2})?$/.test(chunks[next] ?? '') && /^\d+$/.test(chunks[next - 1] as string)) next++
    }
    const group = chunks.slice(first, next)
    const joined = group.join('').replace(',', '.')
    if (group.length > 1)
      yield { start: at, end: at + group.join(' ').length, value: Number(joined), step: stepOf(joined) }
    const surelyOneNumber = group.slice(1).some((chunk) => chunk.startsWith('0'))
    for (const chunk of group) {
      if (!surelyOneNumber) yield* unspacedNumbers(text, chunk, at, parted)
      at += chunk.length + 1
    }
    first = next
  }
}
