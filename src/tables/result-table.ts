import { contentOf, plainText, type Row } from '../documents/blocks.ts'
import type { Document } from '../documents/document.ts'
import { render } from '../documents/render.ts'
import { cellOf, type StoredValue } from './sqlite.ts'

/** A larger result takes more memory to write out than a worker has, and more than any helper could read. */
const MAX_RESULT = { chars: 20_000_000, cells: 2_000_000 }
/** A double holds this many digits for certain. */
const SURE_DIGITS = 15
/** From here on, that many digits no longer reach the cents. */
const LARGE_AMOUNT = 1e13
/** What subtracting large amounts leaves beside a short decimal: 1234567.1 - 1234567 is 0.10000000009313226. */
const NOISE = { decimals: 4, size: 1e-8, share: 1e-6 }

export class ResultTooLarge extends Error {}

/** Rows as a Markdown table under their column names. */
export function resultTable(
  names: string[],
  values: Iterable<StoredValue[]>,
): { document: Document; rowCount: number } {
  let rowCount = 0
  let chars = 0
  function* rows(): Generator<Row> {
    yield { cells: names.map(cellOf) }
    for (const row of values) {
      const cells = row.map((value) => cellOf(typeof value === 'number' ? withoutNoise(value) : value))
      for (const cell of cells) chars += plainText(contentOf(cell)).length
      if (chars > MAX_RESULT.chars || ++rowCount * names.length > MAX_RESULT.cells)
        throw new ResultTooLarge('the result is too large to hold')
      yield { cells }
    }
  }
  const blocks = [{ kind: 'table', rows: rows(), headerRows: 1, isRegular: true } as const]
  const document = render({ format: 'query result', isTyped: true, blocks }, { links: false })
  return { document, rowCount }
}

/** Drops the digits that only binary arithmetic put there. A number that was written with fewer digits is untouched. */
function withoutNoise(value: number): number {
  if (Number.isInteger(value) || Number(value.toPrecision(SURE_DIGITS - 1)) === value) return value
  const size = Math.abs(value)
  if (size >= LARGE_AMOUNT) return Number(value.toFixed(2))
  const short = Number(value.toFixed(NOISE.decimals))
  const isNoise = Math.abs(value - short) < Math.min(NOISE.size, NOISE.share * size)
  return Number((isNoise ? short : value).toPrecision(SURE_DIGITS))
}
