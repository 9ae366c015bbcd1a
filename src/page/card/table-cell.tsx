import type { ComponentProps, ReactElement } from 'react'
import type { ExtraProps } from 'react-markdown'

interface Node {
  value?: string
  children?: Node[]
}

/** Rather than wrap a cell to less than this many ems, the table scrolls. */
const WRAPS_AT = 9
const FULL_WIDTH = /[\u2e80-\ud7ff\uff00-\uff60]/g

const textOf = ({ value = '', children = [] }: Node): string => value + children.map(textOf).join('')

/** Chinese may break after any character, so a browser would narrow a column to one. CSS cannot set a floor by content. */
export const cellOf =
  (Tag: 'th' | 'td') =>
  ({ node, style, ...props }: ComponentProps<'td'> & ExtraProps): ReactElement => {
    const text = textOf((node ?? {}) as Node)
    const ems = (text.length + (text.match(FULL_WIDTH)?.length ?? 0)) / 2
    return <Tag {...props} style={{ ...style, minWidth: `${Math.min(ems, WRAPS_AT)}em` }} />
  }
