import { clip, oneLine } from '../common/text.ts'
import { isDoubtful, type Saved, type SavedClaim } from './report.ts'

/** DSH logs a card's data with the conversation and may send that log on, so it holds little of the source. */
const MAX_SOURCE_BYTES = 20_000
/** A server's own words can be long, and can echo what it was sent. */
const MAX_DETAIL_CHARS = 160
/** Each cut is tried with these numbers of items to keep, until the data fits. */
const ITEMS_TO_KEEP = [256, 128, 64, 32, 16, 8, 4, 2, 1, 0]
/** More than a call has sources, so the first cut shortens only such lists as the pages of a long scan. */
const LONG_LIST = 64
/** A list of files gives way to evidence until it is this short. */
const MIN_LISTED_FILES = 8
/** Enough to recognise a file by. */
const MIN_NAME_CHARS = 40

/** A report, an excerpt's report or an error's cause. Only the first has these two fields. */
type Data = { answer?: string; claims?: SavedClaim[] }

/** Least useful first. None removes a claim, its verdict, or the last reason for a badge. */
const CUTS: ((data: Data, keep: number) => Data)[] = [
  (data, keep) => cutLists(data, Math.max(keep, LONG_LIST)),
  (data, keep) => cutClaims(data, keep, (claim) => !isDoubtful(claim), withoutWords),
  (data, keep) => cutClaims(data, keep, (claim) => !isDoubtful(claim), verdictOnly),
  (data, keep) => cutLists(data, Math.max(keep, 1)),
  (data, keep) => cutClaims(data, keep, (claim) => 'evidence' in claim, verdictOnly),
  (data, keep) => cutNames(data, MIN_NAME_CHARS + keep),
]

/** The data as it is saved for a card: plain JSON, since DSH refuses `undefined`, and within `MAX_SOURCE_BYTES`. */
export function forSaving<Value extends object>(value: Value): Saved<Value> {
  let data: Data = mapJson(value, (key, each) =>
    key === 'detail' && typeof each === 'string' ? oneLine(each, MAX_DETAIL_CHARS) : each,
  )
  // The card counts the files that it does not name, so this cut needs no mark.
  for (const keep of ITEMS_TO_KEEP) if (keep >= MIN_LISTED_FILES && !fits(data)) data = cutFileLists(data, keep)
  if (fits(data)) return data as Value
  for (const cut of CUTS) {
    for (const keep of ITEMS_TO_KEEP) if (!fits(data)) data = cut(data, keep)
  }
  return { ...(data as Value), isCut: true }
}

/** The answer and the claims taken from it are the helper's words, so they do not count. */
function fits({ answer: _, claims = [], ...rest }: Data): boolean {
  const besideClaims = claims.flatMap((claim): unknown[] => {
    if ('holds' in claim) return [claim.evidence, claim.holds, claim.about, claim.belongsTo]
    if ('evidence' in claim) return [claim.evidence]
    return 'isShown' in claim && !claim.isShown ? [claim.working] : []
  })
  return Buffer.byteLength(JSON.stringify([{ ...rest, isCut: true }, besideClaims])) <= MAX_SOURCE_BYTES
}

const mapJson = <Value>(value: Value, replace: (key: string, each: unknown) => unknown): Value =>
  JSON.parse(JSON.stringify(value, replace))

/** Applies `cut` to the chosen claims, except for the first `keep` of them. */
function cutClaims(
  data: Data,
  keep: number,
  isChosen: (claim: SavedClaim) => boolean,
  cut: (claim: SavedClaim) => SavedClaim,
): Data {
  const late = new Set(data.claims?.filter(isChosen).slice(keep))
  return data.claims ? { ...data, claims: data.claims.map((claim) => (late.has(claim) ? cut(claim) : claim)) } : data
}

const withoutWords = (claim: SavedClaim): SavedClaim =>
  mapJson(claim, (key, each) => (key === 'words' || key === 'column' ? undefined : each))

const verdictOnly = ({ text, kind, verdict, cell }: SavedClaim): SavedClaim => ({
  text,
  kind,
  verdict,
  ...(cell && { cell }),
})

/** The reasons for a status, and those for skipping files, are few and each earns a badge, so their lists stay whole. */
const cutLists = (data: Data, length: number): Data =>
  mapOutsideAnswer(data, (key, each) =>
    Array.isArray(each) && key !== 'shortfalls' && !each[0]?.reason ? each.slice(0, length) : each,
  )

const cutFileLists = (data: Data, length: number): Data =>
  mapOutsideAnswer(data, (key, each) => (key === 'listed' && Array.isArray(each) ? each.slice(0, length) : each))

const cutNames = (data: Data, chars: number): Data =>
  mapOutsideAnswer(data, (key, each) => (typeof each === 'string' && key !== 'directory' ? clip(each, chars) : each))

function mapOutsideAnswer({ answer, claims, ...rest }: Data, replace: (key: string, each: unknown) => unknown): Data {
  return { ...mapJson(rest, replace), ...(answer !== undefined && { answer }), ...(claims && { claims }) }
}
