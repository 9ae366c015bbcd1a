import { formatCount, oneLine, sum } from '../common/text.ts'
import { type Excerpt, type Position, takeExcerpt } from './excerpt.ts'
import type { Source } from './source.ts'

interface ExcerptsRequest {
  sources: Source[]
  /** Lists the files in place of their text. */
  outline: boolean
  from?: Position
  maxRows: number
  maxBytes: number
}

/** With less room left, the next file waits for the next call, so that its first line is not cut. */
const MIN_ROOM = { rows: 3, bytes: 4000 }
const MAX_LABEL_CHARS = 600

/** As much of a folder's or an archive's files as fits, each under its name, and where the rest begins. */
export function takeExcerpts({
  sources,
  outline,
  from,
  maxRows,
  maxBytes,
}: ExcerptsRequest): Pick<Excerpt, 'rows' | 'next'> {
  const rows: string[] = []
  let roomBytes = maxBytes
  const add = (more: string[]): void => {
    rows.push(...more)
    roomBytes -= sum(more.map((row) => Buffer.byteLength(row) + 1))
  }
  const first = from?.file ?? 1
  for (const [index, { label, document, filter }] of sources.slice(first - 1).entries()) {
    const file = first + index
    if (maxRows - rows.length < MIN_ROOM.rows || roomBytes < MIN_ROOM.bytes)
      return { rows, next: { file, line: 1, column: 1 } }
    const name = oneLine(label, MAX_LABEL_CHARS)
    add([outline ? `${name} | ${document.format} | ${formatCount(document.chars)} chars` : `==> ${name} <==`])
    if (outline) continue
    const room = { maxRows: maxRows - rows.length, maxBytes: roomBytes }
    const excerpt = takeExcerpt({ document, filter, outline, from: index === 0 ? from : undefined, ...room })
    add(excerpt.rows)
    if (excerpt.next) return { rows, next: { ...excerpt.next, file } }
  }
  return { rows }
}
