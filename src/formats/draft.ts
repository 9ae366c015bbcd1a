import { type Document, documentOf, type Span, type Structure, type Table } from '../documents/document.ts'

export const moved = <Some extends Span>(span: Some, by: number): Some => ({
  ...span,
  start: span.start + by,
  end: span.end + by,
})

export const movedTable = (table: Table, by: number): Table => ({
  ...moved(table, by),
  header: moved(table.header, by),
})

/** A document that is put together line by line, from our marks and the source's text. */
export class Draft {
  readonly structure: Structure = { sections: [], tables: [], marks: [] }
  text = ''

  /** Our own words, in brackets. */
  mark(words: string, after = '\n'): void {
    const start = this.text.length
    this.text += `[${words}]${after}`
    this.structure.marks.push({ start, end: this.text.length - after.length })
  }

  /** The offsets of `tables` are those in `text`. */
  write(text: string, tables: Table[] = []): void {
    for (const table of tables) this.structure.tables.push(movedTable(table, this.text.length))
    this.text += text.endsWith('\n') ? text : `${text}\n`
  }

  finish(format: string, known: Partial<Document> = {}): Document {
    return documentOf(format, this.text, { ...this.structure, ...known })
  }
}
