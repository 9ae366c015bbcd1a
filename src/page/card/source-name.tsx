import type { ReactElement } from 'react'
import { clip } from '../../common/text.ts'

const MAX_QUERY_CHARS = 40

/** A path or an address. When room is short its middle is hidden, so that the file's name stays visible. */
export function SourceName({ label }: { label: string }): ReactElement {
  const shown = label.replace(/(?<=:\/\/)[^/@]{1,200}@/, '…@')
  const beforeQuery = (shown.includes('://') && shown.split('?', 1)[0]) || shown
  const nameAt = Math.max(...['/', '\\'].map((slash) => beforeQuery.slice(0, -1).lastIndexOf(slash)))
  const hasFolder = nameAt > 0 && beforeQuery[nameAt - 1] !== '/'
  const name = beforeQuery.slice(hasFolder ? nameAt : 0) + clip(shown.slice(beforeQuery.length), MAX_QUERY_CHARS)
  return (
    <span className="squeeze-source" title={shown}>
      {hasFolder && <span>{shown.slice(0, nameAt)}</span>}
      <span>{name}</span>
    </span>
  )
}
