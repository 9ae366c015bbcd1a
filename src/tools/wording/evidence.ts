import type { Claim } from '../report.ts'
import { describeWhere, firstFew, quoted } from './phrases.ts'

const MAX_PLACES = 10
const MAX_CLAIMS_AT_A_PLACE = 3

export function checkLines(claims: Claim[], length: number): string[] {
  const show = (claim: Claim, maxChars: number): string => {
    const text = quoted(claim.text, maxChars)
    return claim.isQuote ? text : text.slice(1, -1)
  }
  const byPlace = Map.groupBy(claims, ({ found }) => found && describeWhere(found))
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
      ? [
          `CHECKED: ${count} (the text is there; the answer may still be wrong): ${firstFew(places, Math.min(length, MAX_PLACES), '; ')}`,
        ]
      : []),
    ...(missing.length > 0
      ? [
          `UNVERIFIED: not found in the source${caveat}: ${firstFew(
            missing.map((claim) => show(claim, 80)),
            length,
            '; ',
          )}`,
        ]
      : []),
  ]
}
