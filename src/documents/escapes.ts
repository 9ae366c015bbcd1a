import type { Document, Span } from './document.ts'
import { countUpTo } from './lines.ts'

/** A stretch of a document as its cells hold it: with `|` for `\|`, and a line break for `<br>`. */
export interface Unescaped {
  text: string
  /** The offset in the document of one in `text`. */
  offsetOf(index: number): number
}

export function unescaped({ text, escapes }: Pick<Document, 'text' | 'escapes'>, { start, end }: Span): Unescaped {
  const pieces: string[] = []
  // Where each piece after the first starts in the result, and where every piece starts in the document.
  const [resultStarts, documentStarts] = [[] as number[], [start]]
  let [from, length] = [start, 0]
  for (let index = countUpTo(escapes, start - 1); (escapes[index] ?? end) < end; index++) {
    const at = escapes[index] as number
    const isBar = text[at] === '\\'
    const piece = text.slice(from, at) + (isBar ? '' : '\n')
    pieces.push(piece)
    length += piece.length
    from = at + (isBar ? '\\' : '<br>').length
    resultStarts.push(length)
    documentStarts.push(from)
  }
  return {
    text: pieces.join('') + text.slice(from, end),
    offsetOf(index) {
      const piece = countUpTo(resultStarts, index)
      return (documentStarts[piece] as number) + index - (resultStarts[piece - 1] ?? 0)
    },
  }
}
