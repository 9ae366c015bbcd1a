import type { Span } from '../../documents/document.ts'
import type { LiteralClaim, MomentClaim } from './claims.ts'
import { isClockTime, isSameMoment, type Moment, momentsIn, readMoment } from './dates.ts'

type Sought = Pick<LiteralClaim, 'text' | 'isExample'> & { kind: LiteralClaim['kind'] | 'year' }

/** Enough to choose the one that the answer cites. */
export const MAX_PLACES = 200
const NAME_CHARACTER = /[\w$@]/
const QUOTATION_MARK = /['"`]/
const ELLIPSIS = /\.{3}|…/

/** Code is exact, but for white space and the kind of its quotation marks. */
export function findExact(text: string, { kind, text: written, isExample }: Sought): Span[] {
  const spellings = {
    name: [written.replace(/^v(?=\d)/, ''), written.toUpperCase(), written.toLowerCase()],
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
    const pieces = spelling
      .split(ELLIPSIS)
      .map((piece) => piece.trim())
      .filter((piece) => /[\p{L}\p{N}]/u.test(piece))
    const [first = [], ...rest] = pieces.map((piece) => placesOf(text, piece, kind))
    if (first.length > 0 && rest.every((places) => places.length > 0)) return first
  }
  return []
}

function placesOf(text: string, code: string, kind: Sought['kind']): Span[] {
  // The longest word is looked for, and the rest is compared from there in both directions.
  const anchor = code
    .split(/[\s'"`]+|(?<=[^\w\s])|(?=[^\w\s])/)
    .reduce((longest, word) => (word.length > longest.length ? word : longest))
  const at = code.indexOf(anchor)
  const isShortHash = /^(?=.{0,40}[a-f])[\da-f]{7,40}$/.test(code)
  const places: Span[] = []
  for (
    let index = text.indexOf(anchor);
    index >= 0 && places.length < MAX_PLACES;
    index = text.indexOf(anchor, index + 1)
  ) {
    const start = compare(text, index - 1, code, at - 1, -1) + 1
    const end = compare(text, index, code, at, 1)
    if (Number.isNaN(start + end)) continue
    const before = text.slice(Math.max(0, start - 2), start)
    const after = text.slice(end, end + 2)
    const runsOn =
      kind === 'year'
        ? /\d$/.test(before) || /^\d/.test(after)
        : (NAME_CHARACTER.test(code.charAt(0)) && (kind === 'name' ? /\d\.$|[^\Wv]$/ : /[\w$@]$/).test(before)) ||
          (kind === 'address' && /^\.\w/.test(after)) ||
          (code.startsWith('-') && before.endsWith('-')) ||
          (!isShortHash &&
            NAME_CHARACTER.test(code.at(-1) ?? '') &&
            (kind === 'name' ? /^\.?\d/ : /^[\w$]|^-\w|^\.\d/).test(after))
    if (!runsOn) places.push({ start, end })
  }
  return places
}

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

export function findMoments(text: string, claims: MomentClaim[]): Map<MomentClaim, Span[]> {
  const places = new Map(claims.map((claim) => [claim, [] as Span[]]))
  const read = new Map<string, Moment[]>()
  const minutes = new Set(
    claims.flatMap(({ readings }) =>
      readings.flatMap(({ hour, minute = 0 }) => (hour === undefined ? [] : (hour % 12) * 60 + minute)),
    ),
  )
  for (const { start, end, text: written } of claims.length > 0 ? momentsIn(text) : []) {
    const isClock = isClockTime(written)
    // A log has a million times of day, of which only those in a claimed minute are worth reading.
    const [hour = 0, minute = 0] = isClock ? (written.match(/\d+/g) ?? []).map(Number) : []
    if (isClock && !minutes.has((hour % 12) * 60 + minute)) continue
    const key = isClock ? written.replace(/\.\d+$/, '') : written
    const readings = read.get(key) ?? readMoment(key)
    read.set(key, readings)
    for (const [claim, found] of places) {
      const isSame = claim.readings.some((claimed) => readings.some((seen) => isSameMoment(claimed, seen)))
      if (isSame && found.length < MAX_PLACES) found.push({ start, end })
    }
  }
  return places
}
