import { oneLine } from '../../common/text.ts'
import type { Claim } from '../report.ts'
import { describeWhere, firstFew, named, quoted } from './phrases.ts'

type Contradiction = Extract<Claim, { verdict: 'contradicted' }>

const MAX_PLACES = 10
const MAX_CLAIMS_AT_A_PLACE = 3
/** The first figures of an answer are its main ones. */
const MAX_SHOWN_IN_WORDS = 4

const show = ({ kind, text }: Claim, maxChars: number): string =>
  kind === 'quote'
    ? quoted(text, maxChars)
    : kind === 'code'
      ? `\`${oneLine(text, maxChars)}\``
      : oneLine(text, Math.max(maxChars, 60))

/** `length` is how many items a list may show. */
export function checkLines(claims: Claim[], length: number): string[] {
  const calculated = claims.flatMap((claim) =>
    claim.verdict === 'calculated' ? `${show(claim, 40)} = ${oneLine(claim.working)}` : [],
  )
  const contradicted = claims.flatMap((claim) => {
    if (claim.verdict === 'miscalculated')
      return `${show(claim, 40)} is miscalculated: ${oneLine(claim.working)} = ${oneLine(claim.rightValue)}`
    return claim.verdict === 'contradicted' ? describeContradiction(claim, length > 1) : []
  })
  const doubts = claims.flatMap((claim) =>
    claim.verdict === 'elsewhere'
      ? `the answer cites ${oneLine(claim.cited, 40)}, but ${show(claim, 24)} is at ${describeWhere(claim.evidence)}`
      : [],
  )
  const missing = claims
    .filter(({ verdict }) => verdict === 'missing')
    .map((claim) => show(claim, length > 3 ? 80 : 40) + (claim.inRowOf ? ` (${named(claim.inRowOf, 60)})` : ''))
  const unverified = [
    ...(doubts.length > 0 ? [firstFew(doubts, Math.max(2, length), '; ')] : []),
    ...(missing.length > 0
      ? [`not found in the source, so invented or worked out: ${firstFew(missing, Math.max(10, length), '; ')}`]
      : []),
  ]
  return [
    ...checkedLine(claims, length),
    ...(calculated.length > 0 ? [`CALCULATED: ${firstFew(calculated, length, '; ')}`] : []),
    ...(contradicted.length > 0 ? [`CONTRADICTED: ${firstFew(contradicted, Math.max(3, length), ' | ')}`] : []),
    ...(unverified.length > 0 ? [`UNVERIFIED: ${unverified.join('; ')}`] : []),
  ]
}

function describeContradiction(claim: Contradiction, withRow: boolean): string {
  const { why, holds, about = [], belongsTo = [], evidence } = claim
  const names = (some: string[]): string => some.map((name) => quoted(name, 40)).join(', ')
  const given = `the answer gives ${show(claim, 80)}${about.length > 0 ? ` for ${names(about)}` : ''}`
  const instead =
    why === 'place'
      ? `${evidence.column ? 'that cell' : 'the source'} holds ${oneLine(holds, 60)}`
      : `the source has ${why === 'word' ? quoted(holds, 120) : oneLine(holds, 60)}, with another ${why}`
  const owner = belongsTo.length > 0 ? `, and ${show(claim, 24)} is under ${names(belongsTo)}` : ''
  const row = withRow && why !== 'word' && evidence.words ? `: ${quoted(evidence.words, 120)}` : ''
  return `${given}; ${instead}${owner} (${describeWhere(evidence)}${row})`
}

function checkedLine(claims: Claim[], length: number): string[] {
  const found = claims.filter((claim) => claim.verdict === 'found' || claim.verdict === 'elsewhere')
  if (found.length === 0) return []
  const inWords = new Set(found.filter(({ evidence }) => evidence.words).slice(0, Math.min(length, MAX_SHOWN_IN_WORDS)))
  const byPlace = Map.groupBy(new Set([...inWords, ...found]), ({ evidence }) => describeWhere(evidence))
  const places = [...byPlace].map(([place, here]) => {
    const items = here.map((claim, index) => {
      if (!inWords.has(claim)) return show(claim, 24)
      const { words = '', column } = claim.evidence
      const row = here[index - 1]?.evidence.words === words ? '' : ` in ${quoted(words, 120)}`
      return `${show(claim, 24)}${column ? ` under ${quoted(column)}` : ''}${row}`
    })
    return `${place} (${firstFew(items, Math.max(MAX_CLAIMS_AT_A_PLACE, here.filter((claim) => inWords.has(claim)).length))})`
  })
  const count = `${found.length} of ${claims.length} quotes and figures found in the source`
  return [
    `CHECKED: ${count} (the text is there; the answer may still be wrong): ${firstFew(places, Math.min(length, MAX_PLACES), '; ')}`,
  ]
}
