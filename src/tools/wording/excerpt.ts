import { countOf } from '../../common/text.ts'
import type { PackedDocument, Range } from '../../documents/document.ts'
import type { Excerpt, Position } from '../../documents/excerpt.ts'
import { formatRange } from '../../documents/ranges.ts'
import { describePlace } from '../../documents/view.ts'
import { labelOf, type SourceName } from '../../sources/source.ts'
import { named, unseenPages } from './phrases.ts'

export interface ExactRead {
  source: SourceName
  pages?: Range[]
  lines?: Range[]
  find?: string
  links: boolean
  outline: boolean
}

/** More than the header's facts and the closing sentence can take. */
const WORDING_BYTES = 900

/** The room that the header and the continuation need. */
export const frameBytes = (asked: ExactRead): number =>
  WORDING_BYTES + Buffer.byteLength(named(labelOf(asked.source)) + continuation(asked, { line: 1, column: 1 }))

export function renderExcerpt(
  asked: ExactRead,
  { format, paging, gaps, guessedEncoding }: PackedDocument,
  excerpt: Excerpt,
): string {
  const { rows, lineCount, next } = excerpt
  const header = [
    `squeeze_read: ${named(labelOf(asked.source))}`,
    format,
    ...(guessedEncoding ? [`encoding guessed: ${guessedEncoding}`] : []),
    ...(paging ? [countOf(paging.count, paging.unit)] : []),
    `${countOf(lineCount, 'line')}${asked.pages ? ' on the pages asked for' : ''}`,
    ...(excerpt.pages ? [`showing ${describePlace(excerpt.pages)}`] : []),
    ...unseenPages(gaps).map((unseen) => `not shown: ${unseen}`),
  ]
  const nothing = asked.outline
    ? '(No headings or definitions. Read it with `lines` or `find`.)'
    : '(Nothing is left to show.)'
  const midLine = next && next.column > 1 ? `Line ${next.line} goes on. ` : ''
  const ending = next ? `${midLine}Continue with: ${continuation(asked, next)}` : '(End.)'
  return [header.join(' | '), '', ...(rows.length > 0 ? [...rows, '', ending] : [nothing])].join('\n')
}

function continuation({ source, pages, lines, find, links, outline }: ExactRead, { line, column }: Position): string {
  return JSON.stringify({
    [source.kind]: labelOf(source),
    pages: pages?.map(formatRange).join(','),
    lines: lines?.map(formatRange).join(','),
    find,
    links: links || undefined,
    outline: outline || undefined,
    from: column > 1 ? `${line}:${column}` : `${line}`,
  })
}
