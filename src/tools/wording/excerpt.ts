import { clip, countOf } from '../../common/text.ts'
import type { PackedDocument, Range } from '../../documents/document.ts'
import type { Excerpt, Position } from '../../documents/excerpt.ts'
import { formatRange } from '../../documents/ranges.ts'
import type { Find } from '../../documents/selection.ts'
import { describePlace } from '../../documents/view.ts'
import type { Material } from '../../loading/material.ts'
import { labelOf, type SourceName } from '../../sources/source.ts'
import { describeFiles } from './files.ts'
import {
  firstFew,
  HIDDEN_CONTENT,
  named,
  pageList,
  UNTRUSTED,
  undecodedPlaces,
  unreadPictures,
  unseenPages,
} from './phrases.ts'

interface ExactRead {
  source: SourceName
  pages?: Range[]
  lines?: Range[]
  find?: Find
  links: boolean
  outline: boolean
}

/** More than the header's facts and the closing sentence can take. */
const WORDING_BYTES = 1200
/** For what became of the files of a folder. */
export const FILES_BYTES = 3000

/** The room that the header and the continuation need. */
export const frameBytes = (asked: ExactRead): number =>
  WORDING_BYTES + Buffer.byteLength(named(labelOf(asked.source)) + continuation(asked, { line: 1, column: 1 }))

export function renderExcerpt(
  asked: ExactRead,
  { format, paging, gaps, hiddenContent, recognised, guessedEncoding, undecoded, pictures }: PackedDocument,
  excerpt: Excerpt,
  pages: Range[] | undefined,
): string {
  const { lineCount } = excerpt
  const header = [
    `squeeze_read: ${named(labelOf(asked.source))}`,
    format,
    ...(recognised ? [`read by OCR: ${pageList(recognised)}`] : []),
    ...(hiddenContent ? [`the page ${HIDDEN_CONTENT[hiddenContent]}`] : []),
    ...(guessedEncoding ? [`encoding guessed: ${guessedEncoding}`] : []),
    ...(undecoded ? [undecodedPlaces(undecoded)] : []),
    ...(pictures?.read && !recognised ? [`read by OCR: ${countOf(pictures.read, 'picture')}`] : []),
    ...(pictures?.unread ? [unreadPictures(pictures.unread)] : []),
    ...(paging ? [countOf(paging.count, paging.unit)] : []),
    `${countOf(lineCount, 'line')}${pages ? ' on the pages asked for' : ''}`,
    ...found(excerpt),
    ...(excerpt.pages ? [`showing ${describePlace(excerpt.pages)}`] : []),
    ...unseenPages(gaps).map((unseen) => `not shown: ${unseen}`),
  ]
  return framed(asked, header, excerpt)
}

export function renderExcerpts(
  asked: ExactRead,
  { files, sources, foundLines }: Material,
  excerpt: Pick<Excerpt, 'rows' | 'next'>,
): string {
  const unseen = sources.flatMap(({ label, document }) =>
    unseenPages(document.gaps).map((pages) => `${named(label, 60)} ${pages}`),
  )
  const guessed = sources.flatMap(({ label, document }) =>
    (document.guessedEncoding ?? document.undecoded) ? named(label, 60) : [],
  )
  const scans = sources.flatMap(({ label, document }) => (document.recognised ? named(label, 60) : []))
  const facts = [
    ...found({ foundLines }),
    ...(scans.length > 0 ? [`read by OCR: ${firstFew(scans, 2)}`] : []),
    ...(files ? [describeFiles(files, 2)] : []),
    ...(unseen.length > 0 ? [`not shown: ${firstFew(unseen, 2)}`] : []),
    ...(guessed.length > 0 ? [`encoding guessed: ${firstFew(guessed, 2)}`] : []),
  ]
  // A character takes up to three bytes.
  return framed(
    asked,
    [`squeeze_read: ${named(labelOf(asked.source))}`, clip(facts.join(' | '), FILES_BYTES / 3)],
    excerpt,
  )
}

const found = ({ foundLines }: Pick<Excerpt, 'foundLines'>): string[] =>
  foundLines === undefined ? [] : [`FOUND: ${countOf(foundLines, 'matching line')}`]

function framed(asked: ExactRead, header: string[], { rows, next }: Pick<Excerpt, 'rows' | 'next'>): string {
  const nothing = asked.outline
    ? '(No headings or definitions. Read it with `lines` or `find`.)'
    : '(Nothing is left to show.)'
  const midLine = next && next.column > 1 ? `Line ${next.line} goes on. ` : ''
  const ending = next ? `${midLine}Continue with: ${continuation(asked, next)}` : '(End.)'
  const label = asked.source.kind === 'url' ? [UNTRUSTED] : []
  return [[...header, ...label].join(' | '), '', ...(rows.length > 0 ? [...rows, '', ending] : [nothing])].join('\n')
}

function continuation(
  { source, pages, lines, find, links, outline }: ExactRead,
  { file, line, column }: Position,
): string {
  return JSON.stringify({
    [source.kind]: labelOf(source),
    pages: pages?.map(formatRange).join(','),
    lines: lines?.map(formatRange).join(','),
    find,
    links: links || undefined,
    outline: outline || undefined,
    from: `${file ? `${file}/` : ''}${line}${column > 1 ? `:${column}` : ''}`,
  })
}
