import type { Database, SqlValue } from '@sqlite.org/sqlite-wasm'
import { LRUCache } from 'lru-cache'
import { RE2JS } from 're2js'
import type { Sqlite } from './sqlite.ts'

const PATTERNS_KEPT = 32

/** Adds `REGEXP`, `regexp_extract` and `stdev`. SQLite has its own `median`. */
export function addFunctions(sqlite: Sqlite, database: Database, isLate: () => boolean): void {
  // RE2 never backtracks, so no pattern takes more than linear time.
  const patterns = new LRUCache<string, RE2JS>({ max: PATTERNS_KEPT, memoMethod: (source) => RE2JS.compile(source) })
  const compiled = (pattern: SqlValue): RE2JS => {
    // SQLite looks at the clock only every so many rows, and one long text may take seconds.
    if (isLate()) throw new Error('interrupted')
    return patterns.memo(String(pattern))
  }
  database.createFunction(
    'regexp',
    (_context, pattern, text) =>
      pattern === null || text === null ? null : Number(compiled(pattern).test(String(text))),
    { deterministic: true },
  )
  database.createFunction(
    'regexp_extract',
    (_context, text, pattern) => {
      if (pattern === null || text === null) return null
      const matcher = compiled(pattern).matcher(String(text))
      return matcher.find() ? matcher.group(Math.min(1, matcher.groupCount())) : null
    },
    { deterministic: true },
  )
  addStdev(sqlite, database)
}

/** Of a sample, as a spreadsheet's STDEV is. Welford's method keeps its digits where the mean is large. */
function addStdev({ capi, wasm }: Sqlite, database: Database): void {
  const stateOf = (context: number): Float64Array => {
    const start = capi.sqlite3_aggregate_context(context, 3 * Float64Array.BYTES_PER_ELEMENT)
    if (start === 0) throw new Error('out of memory')
    return new Float64Array(wasm.heap8u().buffer, start, 3)
  }
  const change = (weight: 1 | -1) => (context: number, value: SqlValue) => {
    if (value === null) return
    if (typeof value !== 'number' && typeof value !== 'bigint') throw new Error('input to stdev() is not numeric')
    const state = stateOf(context)
    const [before = 0, mean = 0, squares = 0] = state
    const count = before + weight
    const distance = Number(value) - mean
    const newMean = mean + (weight * distance) / count
    state.set(count === 0 ? [0, 0, 0] : [count, newMean, squares + weight * distance * (Number(value) - newMean)])
  }
  const result = (context: number): number | null => {
    const [count = 0, , squares = 0] = stateOf(context)
    return count < 2 ? null : Math.sqrt(Math.max(0, squares) / (count - 1))
  }
  database.createFunction('stdev', { arity: 1, xStep: change(1), xInverse: change(-1), xValue: result, xFinal: result })
}
