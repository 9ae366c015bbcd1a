import { type Content, type Inline, ours } from '../../documents/blocks.ts'
import { onOneLine } from './inlines.ts'

/** `about` names the cell. Only the author and the text are the source's words. */
export const commentLine = (text: Content, author?: string, about?: string): Inline[] => [
  ours(about ? `Comment on ${about}` : 'Comment'),
  author ? ` (${author}): ` : ': ',
  ...onOneLine(text),
]
