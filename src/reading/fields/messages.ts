/** Cuts a mailbox into a document for each message, so that no job for one row is sent all the others. */
import { firstFrom } from '../../common/first-from.ts'
import { type Document, packDocument, type Range, type Span } from '../../documents/document.ts'
import type { Grid } from '../../documents/grid.ts'
import { countUpTo } from '../../documents/lines.ts'
import { select } from '../../documents/selection.ts'
import { isWhole, openSource, type Source } from '../../documents/source.ts'

/** Undefined for a single message. With a filter, only the messages that it reaches. */
export function messagesOf(source: Source): Source[] | undefined {
  const { view, spans } = openSource(source)
  const openings = view.document.sections.filter(({ unit, number }) => unit === 'heading' && number !== undefined)
  if (openings.length === 0) return undefined
  // The lines around a match may reach into the next message, which is no reason to give it a row.
  const matches = select(view, source.filter, 0).spans
  return openings.flatMap(({ start, number }, index) => {
    const message = { start, end: openings[index + 1]?.start ?? view.text.length }
    if (touching(matches, message).length === 0) return []
    const lineOf = (offset: number): number => view.lines.lineAt(offset) - view.lines.lineAt(start) + 1
    const lines = touching(spans, message).map(
      (span): Range => ({
        first: lineOf(Math.max(span.start, start)),
        last: lineOf(Math.min(span.end, message.end) - 1),
      }),
    )
    const document = packDocument(cut(view.document, message))
    return {
      ...source,
      label: `${source.label} (message ${number})`,
      path: source.path ?? source.container ?? source.label,
      document,
      filter: isWhole(source) ? {} : { lines },
    }
  })
}

const touching = (spans: Span[], { start, end }: Span): Span[] =>
  spans.slice(
    firstFrom(spans, (span) => span.end, start + 1),
    firstFrom(spans, (span) => span.start, end),
  )

/** No section or table may cross the span's edges. */
function cut(document: Document, { start, end }: Span): Document {
  const inside = <Item>(items: Item[], offsetOf: (item: Item) => number): Item[] =>
    items.slice(firstFrom(items, offsetOf, start), firstFrom(items, offsetOf, end))
  const moved = <Item extends Span>(item: Item): Item => ({ ...item, start: item.start - start, end: item.end - start })
  const spansInside = <Item extends Span>(items: Item[]): Item[] => inside(items, (item) => item.start).map(moved)
  const [firstRow = 0, pastRows = 0] = [start, end].map((at) => countUpTo(document.grid?.rowStarts ?? [], at - 1))
  return {
    ...document,
    text: document.text.slice(start, end),
    sections: spansInside(document.sections),
    marks: spansInside(document.marks),
    tables: spansInside(document.tables).map(({ header, syntax, ...table }) => ({
      ...table,
      header: moved(header),
      syntax: syntax.kind === 'recorded' ? { ...syntax, firstRow: syntax.firstRow - firstRow } : syntax,
    })),
    links: inside(document.links, ({ offset }) => offset).map((link) => ({ ...link, offset: link.offset - start })),
    escapes: inside(document.escapes, (offset) => offset).map((offset) => offset - start),
    grid: document.grid && pastRows > firstRow ? cutGrid(document.grid, firstRow, pastRows, start) : undefined,
  }
}

function cutGrid(grid: Grid, firstRow: number, pastRows: number, offset: number): Grid {
  const first = grid.firstCells[firstRow] as number
  const past = grid.firstCells[pastRows] ?? grid.cellStarts.length
  const repeats = new Map<number, number>()
  for (let cell = first; cell < past; cell++) {
    const origin = grid.repeats.get(cell)
    if (origin !== undefined) repeats.set(cell - first, origin - first)
  }
  return {
    rowStarts: grid.rowStarts.subarray(firstRow, pastRows).map((at) => at - offset),
    firstCells: grid.firstCells.subarray(firstRow, pastRows).map((cell) => cell - first),
    rowNumbers: grid.rowNumbers.slice(firstRow, pastRows),
    cellStarts: grid.cellStarts.subarray(first, past).map((at) => at - offset),
    cellEnds: grid.cellEnds.subarray(first, past).map((at) => at - offset),
    repeats,
    values: grid.values.slice(first, past),
    valueKinds: grid.valueKinds.slice(first, past),
  }
}
