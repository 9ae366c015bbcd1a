import { type ReactElement, useState } from 'react'
import { sum } from '../../common/text.ts'
import { useSay } from '../words/say.ts'
import type { FileGroup } from './file-groups.ts'
import { SourceName } from './source-name.tsx'

/** Folded until it is asked for. A report that was saved with counts alone has nothing to unfold. */
export function FileList({ groups }: { groups: FileGroup[] }): ReactElement | null {
  const say = useSay()
  const [isOpen, setOpen] = useState(false)
  if (groups.every(({ names }) => names.length === 0)) return null
  const taken = groups.find(({ fate }) => fate !== 'left-out')
  const read = taken?.count ?? 0
  const leftOut = sum(groups.map(({ count }) => count)) - read
  return (
    <div>
      <button type="button" className="squeeze-more" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {say(taken?.fate === 'opened' ? 'files.showOpened' : 'files.show', { read, leftOut })}
      </button>
      {isOpen && (
        <dl className="squeeze-files">
          {groups.map(({ title, count, names }) => (
            <div key={title}>
              <dt>{title}</dt>
              {[...new Set(names)].map((name) => (
                <dd key={name}>
                  <SourceName label={name} />
                </dd>
              ))}
              {names.length > 0 && count > names.length && (
                <dd>{say('files.more', { count: count - names.length })}</dd>
              )}
            </div>
          ))}
        </dl>
      )}
    </div>
  )
}
