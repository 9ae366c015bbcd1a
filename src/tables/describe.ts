import { countOf, oneLine } from '../common/text.ts'
import type { Column, TableFacts } from './dataset.ts'

const MAX_SAMPLE_CHARS = 30

/** As a query must write it. A name is never shortened, since then it would not work. */
const identifier = (name: string): string => `"${name.replaceAll('"', '""').replace(/[\p{Cc}\u2028\u2029]/gu, ' ')}"`

const describeColumn = ({ name, kind, sample }: Column): string =>
  `${identifier(name)} ${kind}${sample ? ` (e.g. ${oneLine(sample, MAX_SAMPLE_CHARS)})` : ''}`

/** What someone needs in order to write a query on the table. */
export function describeTable({ names: [name = '', ...others], columns, rowCount }: TableFacts): string {
  const aliases = others.length > 0 ? ` (also ${others.map(identifier).join(', ')})` : ''
  return `${name}${aliases}, ${countOf(rowCount, 'row')}: ${columns.map(describeColumn).join(', ')}`
}
