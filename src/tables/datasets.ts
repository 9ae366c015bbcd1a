/** The tables of a call: their names, and their rows as values. */
import { ColumnReader, type ColumnStyle } from './column-reader.ts'
import { DataRows, type Pass } from './data-rows.ts'
import type { Dataset, SqlValue, TableFacts, TableSource } from './dataset.ts'
import type { DecimalMark } from './figures.ts'
import { tidyName, UniqueNames } from './headers.ts'
import { type Body, bodiesOf } from './layout.ts'

/** The styles are first told from this many rows. */
const SAMPLE_ROWS = 1000
/** A style changes which rows add up, and those change the evidence, so the two might never settle. */
const MAX_PASSES = 3

interface Group {
  bodies: [Body, ...Body[]]
  /** The name of its file or folder, unless other tables share that. */
  place?: string
}

export function datasetsOf(sources: TableSource[]): Dataset[] {
  const groups = groupsOf(sources)
  const numbered = groups.map((_, index) => `t${index + 1}`)
  const only = groups.length === 1 ? ['t'] : []
  const unique = new UniqueNames(['lines', ...numbered, ...only])
  return groups.map(({ bodies, place }, index) => {
    const given = [numbered[index] as string, ...only]
    const sheet = bodies.every((body) => body.sheet === bodies[0].sheet) ? bodies[0].sheet : undefined
    const others: string[] = []
    const seen = new Set(['', ...given])
    for (const wanted of [sheet, place]) {
      // SQLite keeps this prefix for itself.
      const name = tidyName(wanted ?? '').replace(/^(?=sqlite_)/i, '_')
      if (!seen.has(name.toLowerCase())) others.push(unique.claim(name))
      seen.add(name.toLowerCase())
    }
    return datasetOf([given[0] as string, ...others, ...only], bodies)
  })
}

function stemOf(label: string): string | undefined {
  const path = /^https?:/i.test(label)
    ? (label.split(/[?#]/)[0] as string)
    : (label.split(/#(?:pages|lines)=/i)[0] as string)
  const name = path.split(/[\\/]| › |!\//).findLast((part) => part && !/[*?{]/.test(part))
  return name?.replace(/\.(?:gz|xz|bz2|zst)$/i, '').replace(/\.\w{0,8}$/, '')
}

function groupsOf(sources: TableSource[]): Group[] {
  const groups: Group[] = []
  const byHeader = new Map<string, Group>()
  for (const source of sources) {
    const { collection, label, document } = source
    const bodies = bodiesOf(source)
    const headers = new UniqueNames([])
    for (const body of bodies) {
      const names = body.keys ? [...body.keys.keys()].sort() : body.names.map((name) => name.toLowerCase())
      // Two tables of one file stay apart, as a budget and the actual figures must.
      const header = headers.claim(JSON.stringify([names, !body.keys, document.isTyped && body.sheet]))
      const key = collection !== undefined && names.some(Boolean) ? `${collection}\0${header}` : undefined
      const group = key === undefined ? undefined : byHeader.get(key)
      if (group) {
        group.bodies.push({ ...body, keys: group.bodies[0].keys })
        group.place = stemOf(collection ?? '')
        continue
      }
      const own: Group = { bodies: [body], place: bodies.length === 1 ? stemOf(label) : undefined }
      groups.push(own)
      if (key !== undefined) byHeader.set(key, own)
    }
  }
  return groups
}

function markOf(readers: ColumnReader[]): DecimalMark | undefined {
  const marks = new Set(readers.flatMap(({ provenMark }) => provenMark ?? []))
  return marks.size === 1 ? [...marks][0] : undefined
}

const isSame = (a: ColumnStyle, b: ColumnStyle): boolean =>
  a.mark === b.mark && !a.keepsDigits === !b.keepsDigits && !a.keepsPercent === !b.keepsPercent

function datasetOf(names: string[], bodies: Group['bodies']): Dataset {
  const [first] = bodies
  const added = bodies.length > 1 ? ['file'] : []
  const own = new UniqueNames(added).claimAll(first.names)
  const leadingTotals: Pass['leadingTotals'] = new Map()
  const countLeading = (): number => [...leadingTotals.values()].reduce((count, { size }) => count + size, 0)
  let styles: ColumnStyle[] = own.map(() => ({ mark: '.' }))
  let isSampled = false

  /** It is settled if what it saw calls for no other reading than the one that it made. */
  function run(take: Pass['take'], maxRows: number): { pass: Pass; isSettled: boolean } {
    const readers = styles.map((style) => new ColumnReader(style, first.document.isTyped === true))
    const pass: Pass = { readers, take, leadingTotals, rowCount: 0, leftOut: [] }
    const leading = countLeading()
    for (const body of bodies) {
      if (added.length > 0) pass.take = (values: SqlValue[]) => take([body.label, ...values])
      if (!new DataRows(body, pass).read(maxRows - pass.rowCount)) break
    }
    const mark = markOf(readers)
    styles = readers.map((reader) => reader.fittingStyle(mark, first.delimiter === ';'))
    const fits = readers.every(({ style }, column) => isSame(style, styles[column] as ColumnStyle))
    return { pass, isSettled: fits && leading === countLeading() }
  }

  function read(take: Pass['take'], restart?: () => void): TableFacts {
    const ignore = (): void => {}
    if (!isSampled && !run(ignore, SAMPLE_ROWS).isSettled) run(ignore, SAMPLE_ROWS)
    isSampled = true
    let last = run(restart ? take : ignore, Infinity)
    for (let passes = 1; !last.isSettled && passes < MAX_PASSES; passes++) {
      restart?.()
      last = run(restart ? take : ignore, Infinity)
    }
    const { readers, rowCount, leftOut, keptTotals } = (restart ? last : run(take, Infinity)).pass
    const mark = markOf(readers)
    const columns = [
      ...added.map((name) => ({ name, kind: 'text' as const, sample: first.label })),
      ...readers.map((reader, column) => reader.describe(own[column] as string, mark)),
    ]
    return { names, columns, rowCount, leftOut, ...(keptTotals && { keptTotals }) }
  }

  return { names, read, columnNames: () => [...added, ...own] }
}
