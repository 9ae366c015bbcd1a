import { type ReactElement, useState } from 'react'
import { useSay } from '../words/say.ts'

interface ShortListProps {
  className: string
  /** Each is an `li` with a key. */
  items: ReactElement[]
  limit: number
}

/** Shows its first items, and the rest on request. */
export function ShortList({ className, items, limit }: ShortListProps): ReactElement {
  const say = useSay()
  const [isWhole, setWhole] = useState(false)
  // Hiding a single item saves nothing, since the button takes a line too.
  const isLong = items.length > limit + 1
  return (
    <div className={className}>
      <ul>{isWhole || !isLong ? items : items.slice(0, limit)}</ul>
      {isLong && (
        <button type="button" className="squeeze-more" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? say('card.less') : say('card.all', { count: items.length })}
        </button>
      )}
    </div>
  )
}
