import { de, en, es, fr, zh } from 'chrono-node'
import type { Span } from '../documents/document.ts'

/** A date or a time of day, with the parts that were written. */
export type DateOrTime = Partial<Record<'year' | 'month' | 'day' | 'hour' | 'minute' | 'second', number>>

const MONTHS = [
  ...new Set(
    ['en', 'de', 'fr', 'es'].flatMap((language) => {
      const format = new Intl.DateTimeFormat(language, { month: 'long', timeZone: 'UTC' })
      const names = Array.from({ length: 12 }, (_, month) => format.format(Date.UTC(2000, month)))
      return language === 'en' ? [...names, 'Sept', ...names.map((name) => name.slice(0, 3))] : names
    }),
  ),
].join('|')
const DAY = String.raw`\d\d?(?:st|nd|rd|th|er)?(?![\d%]|[.,:]\d{1,3}\b)`
/** Only finds where one may stand. The library reads it, which would be too slow on a whole document. */
const DATE_OR_TIME = new RegExp(
  [
    String.raw`(?<![\d.])(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d)(?!\.?\d)`,
    '[一二][〇零一二三四五六七八九]{3}年[一二三四五六七八九十]{1,2}月(?:[一二三四五六七八九十]{1,3}[日号])?',
    String.raw`(?:\d{4} ?年 ?)?\d\d? ?月(?: ?\d\d? ?[日号])?`,
    String.raw`(?<![\p{L}\d])(?:(?:${DAY}\.?|(?:twenty-|thirty-)?[a-z]{3,9}(?:st|nd|rd|th)(?= of))[-/\s](?:of |de )?)?(?:${MONTHS})(?!\p{L})\.?(?:\s${DAY})?(?:(?:,? de|,)?[-/\s]?\d{4}(?!\d))?`,
    String.raw`(?:[上下中]午|凌晨|晚上|早上)?\d\d?[点时]\d\d?分`,
    String.raw`(?<![\d:])\d\d?(?::\d\d(?::\d\d(?:\.\d{1,6})?)?(?: ?[ap]\.?m\b)?| ?[ap]\.?m\b)(?!\d)`,
  ].join('|'),
  'gu',
)
const CLOCK = /^\D{0,2}\d\d?(?:[:点时]| ?[ap]\.?m)/
/** A reader may leave off a full stop or an ending, but no part of the date. */
const MAX_UNREAD_CHARS = 2
const READERS = [en.casual, en.GB, zh.hans, de.casual, fr.casual, es.casual]

export function* datesIn(text: string): Generator<Span & { text: string }> {
  for (const { 0: found, index: start } of text.matchAll(DATE_OR_TIME)) {
    if (/[\d年]|^\S+ of/.test(found)) yield { start, end: start + found.length, text: found }
  }
}

export const isClockTime = (text: string): boolean => CLOCK.test(text)

/** 03/04/2025 has two readings. */
export function readDate(text: string): DateOrTime[] {
  const parts = isClockTime(text) ? (['hour', 'minute', 'second'] as const) : (['year', 'month', 'day'] as const)
  const readings: DateOrTime[] = []
  for (const reader of READERS) {
    const [result] = reader.parse(text.replace(/\s/g, ' '))
    if (!result || result.text.length < text.length - MAX_UNREAD_CHARS) continue
    const { start } = result
    readings.push(
      Object.fromEntries(parts.filter((part) => start.isCertain(part)).map((part) => [part, start.get(part)])),
    )
    if (reader !== en.casual || !/^\d\d?[-/.]\d/.test(text)) break
  }
  return readings
}

/** The source may say more than the answer. It may also leave out the year, as a table's heading does. */
export const isSameDate = (claimed: DateOrTime, seen: DateOrTime): boolean =>
  Object.entries(claimed).every(([part, value]) => {
    const other = seen[part as keyof DateOrTime]
    return (
      other === value ||
      (other === undefined && (part === 'year' ? seen.day !== undefined : part !== 'hour' && value === 0))
    )
  })
