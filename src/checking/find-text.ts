import type { Span } from '../documents/document.ts'
import type { DateClaim, LiteralClaim } from './claims.ts'
import { type DateOrTime, datesIn, isClockTime, isSameDate, readDate } from './dates.ts'
import { PRE_RELEASE } from './literals.ts'

type Sought = Pick<LiteralClaim, 'text' | 'isExample'> & { kind: LiteralClaim['kind'] | 'year' }

/** Enough to choose the one that the answer cites. */
export const MAX_PLACES = 200
const NAME_CHARACTER = /[\w$@]/
const QUOTATION_MARK = /['"`]/
const ELLIPSIS = /\.{3}|…/
const SHORT_HASH = /^(?=.{0,40}[a-f])[\da-f]{7,40}$/
const LONGER_VERSION = new RegExp(String.raw`^(?:\.\d|${PRE_RELEASE.source})`, 'i')
/** Enough to see whether a name goes on. */
const RUN_ON_REACH = 12

/** Code is exact, but for white space and the kind of its quotation marks. */
export function findExact(text: string, { kind, text: written, isExample }: Sought): Span[] {
  const spellings = {
    name: [written, written.toUpperCase(), written.toLowerCase()].map((each) => each.replace(/^v(?=\d)/, '')),
    address: [written.replace(/\/$/, '')],
    // A function is named with empty brackets, and a method after its class. Of an example, only the name is claimed.
    code: [
      written,
      written.replace(/\(\)$/, '').replace(/^[A-Z]\w*[.#](?=\w+$)/, ''),
      isExample ? written.replace(/ ?[:=].*/, '') : written,
    ],
    quote: [written],
    year: [written],
  }[kind]
  for (const spelling of new Set(spellings)) {
    const pieces = spelling.split(ELLIPSIS).filter((piece) => /[\p{L}\p{N}]/u.test(piece))
    const places = placesInOrder(text, pieces, kind)
    if (places.length > 0) return places
  }
  return []
}

/** The places of the first piece that the others are known to follow, each after the one before. */
function placesInOrder(text: string, [first, ...rest]: string[], kind: Sought['kind']): Span[] {
  const places = first ? placesOf(text, first.trim(), kind) : []
  const chain = places.slice(0, 1)
  for (const piece of chain.length > 0 ? rest : []) {
    const [next] = placesOf(text, piece.trim(), kind, (chain.at(-1) as Span).end)
    if (!next) return []
    chain.push(next)
  }
  return places.filter(({ end }) => end <= (chain[1]?.start ?? text.length))
}

function placesOf(text: string, code: string, kind: Sought['kind'], from = 0): Span[] {
  // The longest word is looked for, and the rest is compared from there in both directions.
  const anchor = code
    .split(/[\s'"`]+|(?<=[^\w\s])|(?=[^\w\s])/)
    .reduce((longest, word) => (word.length > longest.length ? word : longest))
  const at = code.indexOf(anchor)
  const places: Span[] = []
  let index = text.indexOf(anchor, from)
  for (; index >= 0 && places.length < MAX_PLACES; index = text.indexOf(anchor, index + 1)) {
    const start = compare(text, index - 1, code, at - 1, -1) + 1
    const end = compare(text, index, code, at, 1)
    if (Number.isNaN(start + end) || start < from) continue
    if (!runsOn(text, { start, end }, code, kind)) places.push({ start, end })
  }
  return places
}

/** Whether what was found is only a part of a longer name, number, address or operator. */
function runsOn(text: string, { start, end }: Span, code: string, kind: Sought['kind']): boolean {
  const before = text.slice(Math.max(0, start - 2), start)
  const after = text.slice(end, end + RUN_ON_REACH)
  if (kind === 'year') return /\d$/.test(before) || /^\d/.test(after)
  if (kind === 'address' && (/^\.\w/.test(after) || (code.includes('@') && /\w[.+-]$/.test(before)))) return true
  if ((code.startsWith('-') && before.endsWith('-')) || (code.startsWith('=') && /[!<>=]$/.test(before))) return true
  if (NAME_CHARACTER.test(code.charAt(0)) && (kind === 'name' ? /\d\.$|[^\Wv]$/ : /[\w$@]$/).test(before)) return true
  if (SHORT_HASH.test(code) || !NAME_CHARACTER.test(code.at(-1) ?? '')) return false
  // Version 3.10 takes in 3.10.4.
  if (kind === 'name' && /^\d{1,9}\.\d{1,9}$/.test(code) && /^\.\d/.test(after)) return false
  // A name may be in the plural, as in "A320s".
  return (
    isCutVersion(code, text, end) || (kind === 'name' ? /^\.?\d|^(?!s\b)[A-Za-z]/ : /^[\w$]|^-\w|^\.\d/).test(after)
  )
}

/** Whether `found` ends in a version, of which the text goes on at `end` with another part or a pre-release. */
export const isCutVersion = (found: string, text: string, end: number): boolean =>
  /\d\.\d{1,9}$/.test(found) && LONGER_VERSION.test(text.slice(end, end + RUN_ON_REACH))

/** The offset just past the code's end in that direction, or NaN where the two differ. */
function compare(text: string, textFrom: number, code: string, codeFrom: number, direction: 1 | -1): number {
  let at = textFrom
  for (let index = codeFrom; index >= 0 && index < code.length; index += direction) {
    const wanted = code.charAt(index)
    if (/\s/.test(wanted)) continue
    while (text[at] !== wanted && /[\s\\]/.test(text.charAt(at))) at += direction
    if (text[at] !== wanted && !(QUOTATION_MARK.test(wanted) && QUOTATION_MARK.test(text.charAt(at)))) return Number.NaN
    at += direction
  }
  return at
}

export function findDates(text: string, claims: DateClaim[]): Map<DateClaim, Span[]> {
  const places = new Map(claims.map((claim) => [claim, [] as Span[]]))
  const read = new Map<string, DateOrTime[]>()
  const times = claims.flatMap(({ readings }) => readings.filter(({ hour }) => hour !== undefined))
  const minutes = new Set(times.map(({ hour = 0, minute = 0 }) => (hour % 12) * 60 + minute))
  for (const { start, end, text: written } of claims.length > 0 ? datesIn(text) : []) {
    const isClock = isClockTime(written)
    // A log has a million times of day, of which only those in a claimed minute are worth reading.
    const [hour = 0, minute = 0] = isClock ? (written.match(/\d+/g) ?? []).map(Number) : []
    if (isClock && !minutes.has((hour % 12) * 60 + minute)) continue
    const key = isClock ? written.replace(/\.\d+$/, '') : written
    const readings = read.get(key) ?? readDate(key)
    read.set(key, readings)
    for (const [claim, found] of places) {
      const isSame = claim.readings.some((claimed) => readings.some((seen) => isSameDate(claimed, seen)))
      if (isSame && found.length < MAX_PLACES) found.push({ start, end })
    }
  }
  return places
}
