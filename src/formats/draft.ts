import { type Document, documentOf, type Span, type Structure, type Table } from '../documents/document.ts'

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
    const offset = this.text.length
    const moved = ({ start, end }: Span): Span => ({ start: start + offset, end: end + offset })
    for (const table of tables) this.structure.tables.push({ ...table, ...moved(table), header: moved(table.header) })
    this.text += text.endsWith('\n') ? text : `${text}\n`
  }

  finish(format: string, known: Partial<Document> = {}): Document {
    return documentOf(format, this.text, { ...this.structure, ...known })
  }
}
