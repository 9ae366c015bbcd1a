import { countOf, oneLine } from '../../common/text.ts'
import type { Range } from '../../documents/document.ts'
import { formatRange } from '../../documents/ranges.ts'
import type { Selection } from '../../documents/source.ts'
import { isLoss } from '../../loading/file-tally.ts'
import type { Material } from '../../loading/material.ts'
import type { SqueezeRequest } from '../squeeze-request.ts'
import { describeSkipped } from './files.ts'
import { describeFind } from './no-match.ts'
import { firstFew, listed, named, pageList, unseenPages } from './phrases.ts'

const MAX_SQL_CHARS = 600
const MAX_GAP_NOTICES = 20

function describeLines(ranges: Range[]): string {
  const first = ranges[0]?.first ?? 1
  return first < 0 ? `the last ${countOf(-first, 'line')}` : `lines ${firstFew(ranges.map(formatRange), 12)}`
}

const describeSelection = ({ pages, lines }: Selection): string[] => [
  ...(pages ? [`pages ${firstFew(pages.map(formatRange), 12)}`] : []),
  ...(lines ? [describeLines(lines)] : []),
]

export const resultNotice = (sql: string, rowCount: number): string =>
  `The material is the result, ${countOf(rowCount, 'row')}, of this query on the sources: ${oneLine(sql, MAX_SQL_CHARS)}`

export function extractNotices({ pages, filter }: Pick<SqueezeRequest, 'pages' | 'filter'>): string[] {
  const narrowing = [
    ...describeSelection({ pages, lines: filter.lines }),
    ...(filter.find === undefined ? [] : [`the text around each match of ${describeFind(filter.find)}`]),
  ]
  return narrowing.length > 0 ? [`The material is only an extract: ${narrowing.join('; ')}.`] : []
}

/** Tells the helper what it is not seeing, so that it does not take a gap for an absence. */
export function noticesForHelper({ sources, leftOut, files }: Material, { pages, filter }: SqueezeRequest): string[] {
  const nameOf = ({ label }: { label: string }): string => JSON.stringify(named(label))
  const hasEndings = sources.some(({ selection }) => selection)
  const extracts = (hasEndings ? sources : []).flatMap((source) => {
    const chosen = describeSelection({ pages: source.selection?.pages ?? pages, lines: source.filter.lines })
    return chosen.length > 0 ? `${nameOf(source)} is only an extract: ${chosen.join('; ')}.` : []
  })
  const unread = files?.leftOut.filter(isLoss) ?? []
  return [
    // The reasons are left out, because they can quote a stranger's server.
    ...(leftOut.length > 0
      ? [`These sources could not be read and are missing from the material: ${leftOut.map(nameOf).join(', ')}.`]
      : []),
    ...(unread.length > 0
      ? [`These files could not be read and are missing from the material: ${describeSkipped({ leftOut: unread })}.`]
      : []),
    ...extracts,
    ...extractNotices(hasEndings ? { filter: { find: filter.find } } : { pages, filter }),
    ...sources
      .flatMap(({ label, document: { recognised } }) =>
        recognised ? `Read by OCR, which may misread: ${pageList(recognised)} of ${nameOf({ label })}.` : [],
      )
      .slice(0, MAX_GAP_NOTICES),
    ...sources
      .filter(({ document }) => document.gaps.length > 0)
      .slice(0, MAX_GAP_NOTICES)
      .map((source) => `Missing from ${nameOf(source)}: ${listed(unseenPages(source.document.gaps), 'and')}.`),
  ]
}
