import { formatCount } from '../../common/text.ts'
import { describePlace, type Place } from '../../documents/view.ts'
import type { PartsReport } from '../../reading/call.ts'
import type { CheckedClaim } from '../../reading/checking/check-answer.ts'
import { describeAttempt } from './model-errors.ts'
import { firstFew, quoted } from './phrases.ts'

const MAX_PLACES = 10
const MAX_CLAIMS_AT_A_PLACE = 3
const MAX_UNVERIFIED = 25

/** `labels` is empty where the call had one source, which then needs no naming. */
const placeIn = (labels: string[], place: Place & { source: number }): string =>
  [labels[place.source], describePlace(place)].filter(Boolean).join(' ')

export function describeShare(share: number): string {
  if (share < 0.001) return 'under 0.1%'
  return `${share < 0.1 ? (share * 100).toFixed(1) : Math.floor(share * 100)}%`
}

export function partsLine(parts: PartsReport, labels: string[]): string {
  const { read, needed, unread, moreUnread, failure } = parts
  const stretches = unread.map((place) => placeIn(labels, place)).join(', ')
  const more = moreUnread > 0 ? ` and ${formatCount(moreUnread)} shorter stretches` : ''
  return [
    `PARTS: read ${read} of ${needed}`,
    ...(unread.length > 0 ? [`unread in whole or in part: ${stretches}${more}`] : []),
    ...(failure ? [`on a part that went unread, ${describeAttempt(failure)}`] : []),
  ].join('; ')
}

export function checkLines(claims: CheckedClaim[], labels: string[]): string[] {
  const show = (claim: CheckedClaim, maxChars: number): string => {
    const text = quoted(claim.text, maxChars)
    return claim.isQuote ? text : text.slice(1, -1)
  }
  const byPlace = Map.groupBy(claims, ({ found }) => found && placeIn(labels, found))
  const missing = byPlace.get(undefined) ?? []
  byPlace.delete(undefined)
  const places = [...byPlace].map(
    ([place, here]) =>
      `${place} (${firstFew(
        here.map((claim) => show(claim, 24)),
        MAX_CLAIMS_AT_A_PLACE,
      )})`,
  )
  const count = `${claims.length - missing.length} of ${claims.length} quotes and figures found in the source`
  const caveat = missing.some(({ isQuote }) => !isQuote) ? ' (a figure may have been calculated)' : ''
  return [
    ...(places.length > 0
      ? [`CHECKED: ${count} (the text is there; the answer may still be wrong): ${firstFew(places, MAX_PLACES, '; ')}`]
      : []),
    ...(missing.length > 0
      ? [
          `UNVERIFIED: not found in the source${caveat}: ${firstFew(
            missing.map((claim) => show(claim, 80)),
            MAX_UNVERIFIED,
            '; ',
          )}`,
        ]
      : []),
  ]
}
