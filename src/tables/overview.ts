import { clip, countOf } from '../common/text.ts'
import type { Dataset, SqlValue, TableFacts } from './dataset.ts'
import type { TablesOverview } from './query.ts'
import { resultTable } from './result-table.ts'

interface Ends {
  facts: TableFacts
  first: SqlValue[][]
  last: SqlValue[][]
}

/** Enough to see how each column is written. */
const ROWS_AT_EACH_END = 5
const MAX_CELL_CHARS = 200

export function overviewOf(datasets: Dataset[], sampleChars: number): TablesOverview {
  const tables = datasets.map(endsOf)
  let sample = ''
  for (const [index, ends] of tables.entries()) {
    const share = (sampleChars - sample.length) / (tables.length - index)
    for (let count = ROWS_AT_EACH_END; count > 0; count--) {
      const text = (sample && '\n') + show(ends, count)
      if (text.length > share) continue
      sample += text
      break
    }
  }
  return { tables: tables.map(({ facts }) => facts), sample }
}

function endsOf(dataset: Dataset): Ends {
  let first: SqlValue[][] = []
  let last: SqlValue[][] = []
  const facts = dataset.read(
    (values) => {
      if (first.length < ROWS_AT_EACH_END) first.push([...values])
      else if (last.push([...values]) > ROWS_AT_EACH_END) last.shift()
    },
    () => {
      first = []
      last = []
    },
  )
  return { facts, first, last }
}

function show({ facts, first, last }: Ends, count: number): string {
  const kept = [...first, ...last]
  const isWhole = facts.rowCount <= 2 * count
  const rows = isWhole ? kept : [...kept.slice(0, count), ...kept.slice(-count)]
  const { document } = resultTable(
    facts.columns.map(({ name }) => name),
    rows.map((row) => row.map((value) => (typeof value === 'string' ? clip(value, MAX_CELL_CHARS) : value))),
  )
  const which = isWhole ? '' : `the first ${count} and the last ${count} of `
  return `${facts.names[0]}, ${which}${countOf(facts.rowCount, 'row')}:\n${document.text}`
}
