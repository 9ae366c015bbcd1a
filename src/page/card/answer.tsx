import { type ReactElement, useEffect, useRef, useState } from 'react'
import Markdown, { type Components, type Options } from 'react-markdown'
import remarkCjkFriendly from 'remark-cjk-friendly/parseOnly'
import remarkGfm from 'remark-gfm'
import type { SavedClaim } from '../../tools/report.ts'
import { useSay } from '../words/say.ts'
import type { CallResult } from './call-result.ts'
import { keepWritten } from './keep-written.ts'
import { markCells } from './mark-cells.ts'
import { cellOf } from './table-cell.tsx'
import { WebLink } from './web-link.tsx'

/** Answers write "~5 to ~10", and Chinese ones put no space beside their emphasis. */
const PLUGINS: Options['remarkPlugins'] = [[remarkGfm, { singleTilde: false }], remarkCjkFriendly, keepWritten]

/** A source can steer the answer, so it may load nothing: a picture's address would carry text to a stranger. */
const ELEMENTS: Components = {
  a: ({ href, children }) => <WebLink url={href}>{children}</WebLink>,
  img: ({ src, alt }) => <WebLink url={src}>{alt || src}</WebLink>,
  ul: ({ children }) => <ul dir="auto">{children}</ul>,
  ol: ({ children }) => <ol dir="auto">{children}</ol>,
  th: cellOf('th'),
  td: cellOf('td'),
}

/** Beyond these the parser would hold up the page or overflow its stack, so the text is shown as it is. */
const MAX_MARKDOWN_CHARS = 30_000
const DEEP_NESTING = /^[ \t>*+\d.)-]{120}/m
const MAX_EMPHASIS_MARKS = 600

const isTooComplex = (text: string): boolean =>
  text.length > MAX_MARKDOWN_CHARS || DEEP_NESTING.test(text) || text.split(/[*_~]/).length > MAX_EMPHASIS_MARKS

export function Answer({
  text,
  style,
  doubted,
}: NonNullable<CallResult['body']> & { doubted: SavedClaim[] }): ReactElement {
  const say = useSay()
  const box = useRef<HTMLDivElement>(null)
  const [isWhole, setWhole] = useState(false)
  const [isLong, setLong] = useState(false)
  useEffect(() => {
    const element = box.current
    if (!element || isWhole) return undefined
    const observer = new ResizeObserver(() => setLong(element.scrollHeight > element.clientHeight + 1))
    observer.observe(element)
    return () => observer.disconnect()
  }, [isWhole])

  const shownAs = style === 'markdown' && isTooComplex(text) ? 'plain' : style
  return (
    <div className="squeeze-answer">
      <div ref={box} data-style={shownAs} data-folded={!isWhole} data-long={isLong}>
        {shownAs === 'markdown' ? (
          <Markdown remarkPlugins={[...(PLUGINS ?? []), [markCells, doubted]]} components={ELEMENTS}>
            {text}
          </Markdown>
        ) : (
          text
        )}
      </div>
      {isLong && (
        <button type="button" className="squeeze-more" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {say(isWhole ? 'card.less' : 'card.more')}
        </button>
      )}
    </div>
  )
}
