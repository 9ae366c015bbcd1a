import type { ReactElement } from 'react'
import { isDoubtful, type SavedClaim, type Where } from '../../tools/report.ts'
import { type Say, useSay } from '../words/say.ts'
import { sayPlace } from './places.ts'
import { ShortList } from './short-list.tsx'
import { SourceName } from './source-name.tsx'
import { WebLink } from './web-link.tsx'

/** DSH 0.1 opens the file in its default program, and has no use for the line. */
export type OpenFile = (path: string, options?: { line: number }) => void

const CLAIMS_AT_FIRST = 6

export function Evidence({ claims, openFile }: { claims: SavedClaim[]; openFile?: OpenFile }): ReactElement {
  const say = useSay()
  const doubtsFirst = [...claims.filter(isDoubtful), ...claims.filter((claim) => !isDoubtful(claim))]
  const items = doubtsFirst.map((claim) => (
    <li key={claim.text}>
      <span className="squeeze-tag" data-tag={claim.verdict}>
        {say(`verdict.${claim.verdict}`)}
      </span>
      <div>
        <bdi className="squeeze-claim">{claim.kind === 'quote' ? `“${claim.text}”` : claim.text}</bdi>{' '}
        {'evidence' in claim && <Place where={claim.evidence} openFile={openFile} />}
        <p dir="auto">{detailOf(claim, say)}</p>
      </div>
    </li>
  ))
  return (
    <div className="squeeze-evidence">
      <ShortList className="squeeze-claims" items={items} limit={CLAIMS_AT_FIRST} />
      {claims.some((claim) => !isDoubtful(claim)) && <p className="squeeze-aside">{say('card.foundMeans')}</p>}
    </div>
  )
}

function detailOf(claim: SavedClaim, say: Say): string {
  if ('rightValue' in claim) return `${claim.working} = ${claim.rightValue}`
  if ('working' in claim) return claim.working && `= ${claim.working}`
  if (!('evidence' in claim)) return ''
  const { words, column } = claim.evidence
  return [
    ...(claim.verdict === 'elsewhere' ? [say('card.cited', { cited: claim.cited })] : []),
    ...(words ? [column ? say('card.inColumn', { words, column }) : `“${words}”`] : []),
  ].join(' ')
}

function Place({ where, openFile }: { where: Where; openFile?: OpenFile }): ReactElement {
  const say = useSay()
  const { source, origin } = where
  const place = (
    <span className="squeeze-place">
      {source && <SourceName label={source} />} <span>{sayPlace(where, say)}</span>
    </span>
  )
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
