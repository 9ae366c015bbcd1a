import { clip, countOf, formatCount, oneLine } from '../../common/text.ts'
import type { ColumnDoubt, LeftOutRows } from '../../tables/dataset.ts'
import { describeTable } from '../../tables/describe.ts'
import type { QueryFault } from '../../tables/query.ts'
import type { QueryReport } from '../report.ts'
import { type ErrorKind, firstFew, quoted, SqueezeError } from './phrases.ts'

const MAX_TABLES = 12
const MAX_TABLE_CHARS = 3000
const SQL_CHARS = { least: 120, perItem: 40 }
const LINES = 'lines(file, line, text) holds every line of the sources'

const FAULTS: Record<QueryFault['why'], [kind: ErrorKind, what: string, next: string]> = {
  invalid: ['REQUEST PROBLEM', 'failed', 'Correct `sql` and call again'],
  'not-read-only': ['REQUEST PROBLEM', 'is not one read-only SELECT', 'Send one SELECT'],
  'too-slow': [
    'REQUEST PROBLEM',
    'was stopped, because it did not end in time',
    'Bound any recursion, and simplify its joins and patterns',
  ],
  'too-large': ['TOO BIG', 'gives too large a result', 'Aggregate, or add WHERE or LIMIT'],
}

const NOT_DATA: Record<LeftOutRows['why'], string> = { total: 'total', footnote: 'footnote', header: 'repeated header' }

export function queryError({ why, detail, tables }: QueryFault): SqueezeError {
  const [kind, what, next] = FAULTS[why]
  const described = tables
    .filter(({ names }) => names[0] !== 'lines')
    .map((table) => clip(describeTable(table), MAX_TABLE_CHARS))
  const known =
    described.length > 0
      ? `The tables are ${firstFew(described, MAX_TABLES, '; ')}; and ${LINES}`
      : `No table was found, but ${LINES}`
  return new SqueezeError(
    { code: 'bad-query', why },
    { kind, what: `the query ${what} (${oneLine(detail)}). ${known}`, next },
  )
}

function describeDoubt(name: string, doubt: ColumnDoubt): string {
  if (doubt.kind === 'ambiguous')
    return `${quoted(name, 40)} is ambiguous: ${oneLine(doubt.example, 24)} was read as ${doubt.readAs}`
  return `${quoted(name, 40)} mixes ${countOf(doubt.numbers, 'number')} with ${countOf(doubt.texts, 'text')} such as ${quoted(doubt.example, 24)}, kept as text (select numbers with typeof(…) != 'text')`
}

/** `length` is how many items a list may show. */
export function describeQuery({ sql, rowCount, tables }: QueryReport, length: number): string {
  const doubts = tables.flatMap(({ doubts }) => doubts.map(({ name, doubt }) => describeDoubt(name, doubt)))
  const sizes = tables.map(({ name, rowCount, leftOut, keptTotals }) => {
    const kept = keptTotals
      ? `, with ${formatCount(keptTotals.count)} labelled as a total but not adding up (${quoted(keptTotals.example, 30)})`
      : ''
    const rows = leftOut.map(({ why, count, example }) => `${countOf(count, NOT_DATA[why])} (${quoted(example, 30)})`)
    return `${name} has ${countOf(rowCount, 'row')}${kept}${rows.length > 0 ? `, and left out ${rows.join(', ')}` : ''}`
  })
  return [
    `${oneLine(sql, SQL_CHARS.least + SQL_CHARS.perItem * length)} gave ${formatCount(rowCount)} row${rowCount === 1 ? '' : 's'}`,
    ...[sizes, doubts].filter(({ length }) => length > 0).map((items) => firstFew(items, Math.max(2, length), '; ')),
  ].join('; ')
}
