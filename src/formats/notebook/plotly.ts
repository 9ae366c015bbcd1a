/** A Plotly figure as a table for each of its traces. */
import { z } from 'zod'
import { type Block, note } from '../../documents/blocks.ts'

const Fields = z.record(z.string(), z.unknown())
const Figure = z.object({ data: z.array(Fields), layout: Fields.default({}) })
const Title = z.union([z.string(), z.object({ text: z.string() }).transform(({ text }) => text)])
/** How a NumPy array is stored. */
const Packed = z.object({ dtype: z.string(), bdata: z.string(), shape: z.coerce.string().default('') })
type Fields = z.infer<typeof Fields>
type Column = [name: string, values: unknown[]]

/** As many digits as a 32-bit float holds, which hides the noise of binary fractions. */
const SINGLE_PRECISION = 7
const READERS = new Map<string, (bytes: Buffer, at: number) => number>([
  ['i1', (bytes, at) => bytes.readInt8(at)],
  ['u1', (bytes, at) => bytes.readUInt8(at)],
  ['i2', (bytes, at) => bytes.readInt16LE(at)],
  ['u2', (bytes, at) => bytes.readUInt16LE(at)],
  ['i4', (bytes, at) => bytes.readInt32LE(at)],
  ['u4', (bytes, at) => bytes.readUInt32LE(at)],
  ['f4', (bytes, at) => +bytes.readFloatLE(at).toPrecision(SINGLE_PRECISION)],
  ['f8', (bytes, at) => bytes.readDoubleLE(at)],
])

const fieldsOf = (value: unknown): Fields => Fields.safeParse(value).data ?? {}
const titleOf = (owner: unknown): string | undefined => Title.safeParse(fieldsOf(owner).title).data
const textOf = (value: unknown): string =>
  Array.isArray(value)
    ? value.join(', ')
    : typeof value === 'object' && value
      ? JSON.stringify(value)
      : String(value ?? '')

export function plotlyBlocks(value: unknown): Block[] {
  const figure = Figure.safeParse(value).data
  if (!figure) return []
  const title = titleOf(figure.layout)
  const traces = figure.data.flatMap((trace): Block[] => {
    const label: Block = { kind: 'text', content: note('series', textOf(trace.name || titleOf(trace) || trace.type)) }
    const columns = columnsOf(trace, figure.layout)
    return columns.length > 0 ? [label, tableOf(columns)] : []
  })
  return title && traces.length > 0 ? [{ kind: 'text', content: title }, ...traces] : traces
}

/** A row ends with the last column that reaches it, so one long column does not fill out the others. */
function tableOf(columns: Column[]): Block {
  const rows: string[][] = []
  for (const [column, [name, values]] of columns.entries())
    for (const [row, value] of [name, ...values].entries()) {
      const cells = rows[row] ?? []
      while (cells.length < column) cells.push('')
      cells.push(textOf(value))
      rows[row] = cells
    }
  return { kind: 'table', isRegular: true, rows: rows.map((cells) => ({ cells })) }
}

function columnsOf(trace: Fields, layout: Fields): Column[] {
  const [x, y, grid] = [listOf(trace.x), listOf(trace.y), listOf(trace.z)?.map(listOf)]
  if (grid?.[0]) {
    const columns = grid[0].map((_, at): Column => [textOf(x?.[at] ?? at), grid.map((row) => row?.[at])])
    return [['y', y ?? grid.map((_, at) => at)], ...columns]
  }
  const cells = listOf(fieldsOf(trace.cells).values)
  const header = listOf(fieldsOf(trace.header).values)
  if (cells) return cells.map((values, at) => [textOf(header?.[at]), listOf(values) ?? []])
  if (typeof trace.value === 'number') return [['value', [trace.value]]]
  // A trace on the axis "y2" has its title under "yaxis2".
  const nameOf = (key: string): string => titleOf(layout[`${key}axis${textOf(trace[`${key}axis`]).slice(1)}`]) ?? key
  return listsIn(trace, nameOf)
}

/** Every list of a trace has a value for each point. Some lie one step in, such as the sizes of its markers. */
function listsIn(trace: Fields, nameOf: (key: string) => string): Column[] {
  const dimensions = (listOf(trace.dimensions) ?? [])
    .map(fieldsOf)
    .map(({ label, values }) => [textOf(label), values] as const)
  const inner = ['marker', 'node', 'link', 'error_x', 'error_y'].flatMap((part) =>
    Object.entries(fieldsOf(trace[part])).map(([key, values]) => [`${part} ${key}`, values] as const),
  )
  return [...Object.entries(trace), ...dimensions, ...inner].flatMap(([key, value]): Column[] => {
    const values = /(?:colorscale|dimensions)$/.test(key) ? undefined : listOf(value)
    return values ? [[nameOf(key), values]] : []
  })
}

function listOf(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value
  const packed = Packed.safeParse(value).data
  const read = packed && READERS.get(packed.dtype)
  if (!packed || !read) return undefined
  const bytes = Buffer.from(packed.bdata, 'base64')
  const width = Number(packed.dtype[1])
  const numbers = Array.from({ length: bytes.length / width }, (_, at) => read(bytes, at * width))
  const rowLength = Number(packed.shape.split(',')[1])
  if (!(rowLength >= 1)) return numbers
  return Array.from({ length: numbers.length / rowLength }, (_, at) =>
    numbers.slice(at * rowLength, (at + 1) * rowLength),
  )
}
