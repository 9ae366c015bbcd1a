import { type Block, type Cell, ours, type Row } from '../../documents/blocks.ts'
import { type PackedDocument, packDocument } from '../../documents/document.ts'
import { render } from '../../documents/render.ts'
import { ColumnReader, type ColumnStyle } from '../../tables/column-reader.ts'
import type { SqlValue } from '../../tables/dataset.ts'
import { joinItems } from './read-reply.ts'
import type { Values } from './rows.ts'

export interface TableRequest {
  fields: string[]
  /** A row that was not read has no values. */
  rows: { label: string; values?: Values }[]
  forSql?: boolean
}

export function fieldsTable({ fields, rows, forSql }: TableRequest): PackedDocument {
  const columns = fields.map((_, field): Cell[] => {
    const texts = rows.map(({ values }) => values && joinItems(values[field] ?? []))
    if (forSql) return withNumbers(texts.map((text = '') => text))
    return texts.map((text) => ({ content: text === undefined ? [ours('[not read]')] : text || '—' }))
  })
  const body = rows.map(({ label }, row): Row => ({ cells: [label, ...columns.map((cells) => cells[row] as Cell)] }))
  const header: Row = { cells: ['file', ...fields] }
  const blocks: Block[] = [{ kind: 'table', rows: [header, ...body], headerRows: 1, isRegular: true }]
  return packDocument(render({ format: 'fields', ...(forSql && { isTyped: true }), blocks }, { links: false }))
}

/** In a typed table a cell is a number only if it has a value. They are read as a CSV file's column would be. */
function withNumbers(texts: string[]): Cell[] {
  const readAll = (style: ColumnStyle): { reader: ColumnReader; values: SqlValue[] } => {
    const reader = new ColumnReader(style, false)
    const values = texts.map((text) => {
      const value = reader.read({ start: 0, end: text.length, text })
      reader.count(text, value)
      return value
    })
    return { reader, values }
  }
  const style = readAll({ mark: '.' }).reader.fittingStyle(undefined, false)
  const { values } = readAll(style)
  // Each document has its own decimal mark, so 1.234,56 may stand under 1,234.56.
  const others = style.keepsDigits ? [] : readAll({ ...style, mark: style.mark === '.' ? ',' : '.' }).values
  return texts.map((content, row) => ({
    content,
    value: [values[row], others[row]].find((value) => typeof value === 'number'),
  }))
}
