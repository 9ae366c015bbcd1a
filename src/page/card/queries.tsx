import type { ReactElement } from 'react'
import type { QueryReport } from '../../tools/report.ts'
import { useSay } from '../words/say.ts'

/** Each query that ran, with the size of its tables and the rows that were no data. */
export function Queries({ queries }: { queries: QueryReport[] }): ReactElement[] {
  const say = useSay()
  return [...new Map(queries.map((query) => [query.sql, query])).values()].map(({ sql, rowCount, tables }) => (
    <div key={sql} className="squeeze-query">
      <code>{sql}</code>
      <p className="squeeze-aside">
        {[
          say('query.rows', { count: rowCount }),
          ...tables.flatMap(({ name, rowCount: count, leftOut, keptTotals }) => [
            say('query.table', { name, count }),
            ...(keptTotals ? [say('query.keptTotals', keptTotals)] : []),
            ...leftOut.map(({ why, ...rows }) => say(`query.leftOut.${why}`, rows)),
          ]),
        ].join(' · ')}
      </p>
    </div>
  ))
}
