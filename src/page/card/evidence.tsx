import type { ReactElement } from 'react'
import { isDoubtful, type SavedClaim, type Where } from '../../tools/report.ts'
import { type Say, useSay } from '../words/say.ts'
import { sayPlace, sourceAt } from './places.ts'
import { ShortList } from './short-list.tsx'
import { SourceName } from './source-name.tsx'
import { WebLink } from './web-link.tsx'

/** DSH 0.1 opens the file in its default program, and has no use for the line. */
export type OpenFile = (path: string, options?: { line: number }) => void

const CLAIMS_AT_FIRST = 6

interface ClaimsProps {
  claims: SavedClaim[]
  openFile?: OpenFile
}

/** Stands above the answer, so that no one reads the answer and misses it. */
export function Contradictions({ claims, openFile }: ClaimsProps): ReactElement | null {
  const say = useSay()
  if (claims.length === 0) return null
  return (
    <div className="squeeze-contradictions">
      <strong>{say('card.contradicted')}</strong>
      <ClaimList claims={claims} openFile={openFile} />
    </div>
  )
}

export function Evidence({ claims, openFile }: ClaimsProps): ReactElement | null {
  const say = useSay()
  if (claims.length === 0) return null
  const doubtsFirst = [...claims.filter(isDoubtful), ...claims.filter((claim) => !isDoubtful(claim))]
  return (
    <div className="squeeze-evidence">
      <ClaimList claims={doubtsFirst} openFile={openFile} />
      {claims.some((claim) => !isDoubtful(claim)) && <p className="squeeze-aside">{say('card.foundMeans')}</p>}
    </div>
  )
}

function ClaimList({ claims, openFile }: ClaimsProps): ReactElement {
  const say = useSay()
  const items = claims.map((claim) => (
    <li key={JSON.stringify([claim.text, claim.inRowOf, claim.cell])}>
      <span className="squeeze-tag" data-tag={claim.verdict}>
        {say(`verdict.${claim.verdict}`)}
      </span>
      <div>
        <bdi className="squeeze-claim">{claim.kind === 'quote' ? `“${claim.text}”` : claim.text}</bdi>{' '}
        {'evidence' in claim && <Place where={claim.evidence} openFile={openFile} />}
        {!('evidence' in claim) && claim.inRowOf && <SourceName label={claim.inRowOf} />}
        <p dir="auto">{detailOf(claim, say)}</p>
      </div>
    </li>
  ))
  return <ShortList className="squeeze-claims" items={items} limit={CLAIMS_AT_FIRST} />
}

function sayContradiction(claim: Extract<SavedClaim, { holds: string }>, say: Say): string[] {
  const { text, why, holds, about = [], belongsTo = [] } = claim
  const quoted = (names: string[]): string => names.map((name) => `“${name}”`).join(', ')
  return [
    why === 'place' && about.length > 0
      ? say('against.placeOf', { holds, names: quoted(about) })
      : say(`against.${why}`, { holds }),
    ...(belongsTo.length > 0 ? [say('against.belongsTo', { text, names: quoted(belongsTo) })] : []),
  ]
}

function detailOf(claim: SavedClaim, say: Say): string {
  if ('rightValue' in claim) return `${claim.working} = ${claim.rightValue}`
  if ('working' in claim) return claim.working && `= ${claim.working}`
  if (!('evidence' in claim)) return ''
  const { words, column } = claim.evidence
  return [
    ...('holds' in claim ? sayContradiction(claim, say) : []),
    ...(claim.verdict === 'elsewhere' ? [say('card.cited', { cited: claim.cited })] : []),
    ...(words ? [column ? say('card.inColumn', { words, column }) : `“${words}”`] : []),
  ].join(' ')
}

function Place({ where, openFile }: { where: Where; openFile?: OpenFile }): ReactElement {
  const say = useSay()
  const { origin } = where
  const source = sourceAt(where)
  const place = (
    <span className="squeeze-place">
      {source && <SourceName label={source} />} <span>{sayPlace(where, say)}</span>
    </span>
  )
  if (!origin) return place
  if ('url' in origin) return <WebLink url={origin.url}>{place}</WebLink>
  if (!openFile) return place
  const { path, line } = origin
  return (
    <button
      type="button"
      className="squeeze-open"
      title={say('card.open', { path })}
      onClick={() => openFile(path, line ? { line } : undefined)}
    >
      {place}
    </button>
  )
}
