import { deserialize, serialize } from 'node:v8'
import { estimateTokens } from '../models/tokens.ts'
import type { CellValue, Grid } from './grid.ts'

/** Counted from 1, both ends included. `last` is Infinity for "to the end". Of lines, `first` -200 is the last 200. */
export interface Range {
  first: number
  last: number
}

/** Offsets in a document's text. `end` is not included. */
export interface Span {
  start: number
  end: number
}

/** What `pages` counts in a document. */
export type PageUnit = 'page' | 'slide' | 'sheet'

/** It starts with its own mark or heading line. A heading's section ends at the next heading of any level. */
export interface Section extends Span {
  unit: PageUnit | 'cell' | 'heading'
  /** Counted from 1 in the whole file. A heading has none, unless it opens a message of a mailbox. */
  number?: number
  title?: string
  /** Of a heading, from 1. */
  level?: number
}

/** How a table's cells are found. The renderer records those that it writes, and the others are parsed on demand. */
export type TableSyntax =
  | { kind: 'recorded'; firstRow: number; rowCount: number }
  | { kind: 'csv'; delimiter: string }
  | { kind: 'markdown' }
  | { kind: 'json' }

/** `rowsOf` gives its rows and cells. */
export interface Table extends Span {
  /** The column names, with any title above them. The rows follow it. It is empty in a table that has none. */
  header: Span
  syntax: TableSyntax
  /** It is the rest of the table before it, on a new page. */
  continues?: boolean
}

/** Its span is where the document shows it, without padding or quotation marks. */
export interface PlacedCell extends Span {
  /** As the source holds it. A place that a merged cell covers has that cell's text and value. */
  text: string
  value?: CellValue
  /** Its key, in a JSON table, which has no header and whose rows need not have the same keys. */
  name?: string
  isRepeat?: true
}

export interface PlacedRow extends Span {
  /** The number that a spreadsheet shows beside it. */
  number?: number
  /** By column. A row may end early. */
  cells: PlacedCell[]
}

export interface Link {
  /** As the source wrote it, so perhaps relative. */
  href: string
  text: string
  /** About where it stands in the text, or would. */
  offset: number
  /** The page declares that it leads to the next page. */
  isNext?: boolean
}

/** A page whose content the text lacks, wholly or in part. */
export interface Gap {
  page: number
  /** `picture` was not given to OCR. On `ocr-stopped`, OCR ran out of time or memory. */
  why: 'picture' | 'illegible' | 'other-script' | 'ocr-stopped' | 'damaged'
}

/** Each list is sorted by its starts. */
export interface Structure {
  sections: Section[]
  tables: Table[]
  /** Our own words in the text, such as `[page 3]`, and figures that OCR doubted. They are no evidence. */
  marks: Span[]
  /** Every link of the source, whether or not the text shows it. */
  links: Link[]
  /** Where the text has `\|` for a cell's bar, or `<br>` for its line break. */
  escapes: number[]
  grid?: Grid
}

/** A web page that is not its own content. `data` is a shell whose content was read from the data in its scripts. */
export type HiddenContent = 'shell' | 'data' | 'bot-check' | 'frames'

/** What holds for every document of a format. Each is stated by the format's row in the table of formats. */
export interface Traits {
  /** The text is the file's own, line for line. */
  isVerbatim?: true
  /** From an address, a short one is more likely an error or a consent wall than the content. */
  mayBeErrorPage?: true
  /** Its places are times of day, of which the text keeps only some. */
  isTimed?: true
  /** Its tables are a database's: one header row, then only data. A cell is a number only if it has a value. */
  isTyped?: true
}

export interface Facts extends Traits {
  /** For people only: PDF, Word, text. Code goes by the traits. */
  format: string
  /** The count is of the whole file, converted or not. */
  paging?: { unit: PageUnit; count: number }
  gaps: Gap[]
  /** Set when nothing declared the encoding and the bytes are not valid UTF-8, so some characters may be wrong. */
  guessedEncoding?: string
  /** How many places could not be decoded, as where a byte is broken or a stretch is in another encoding. */
  undecoded?: number
  /** Of the large pictures that stand among its text: how many OCR read, and how many may hold text that went unread. */
  pictures?: { read: number; unread: number }
  hiddenContent?: HiddenContent
  /** The pages that OCR read. */
  recognised?: number[]
  /** Its text is a run of records, each a line with the lines that continue it. */
  isLog?: true
  /** A page whose content is its links, such as a table of contents. */
  isIndex?: true
  /** How many credentials were masked in the text. */
  masked?: number
  /** The address that a page names as the base of its links. */
  baseHref?: string
}

export interface Document extends Facts, Structure {
  text: string
  /** What was cut from a web page as clutter. It is read only by a call that looks for something in it. */
  cutText?: string
  /** Until it is packed, a document has that at the end of `text`, from here on, so that it is masked with the rest. */
  cutStart?: number
}

/** A document as the host holds it. What can be large is bytes, which cross between processes in slices. */
export interface PackedDocument extends Facts {
  utf8: Uint8Array
  structure: Uint8Array
  chars: number
  /** How many of them lie in tables. */
  tableChars: number
  tokens: number
  hasCutText?: true
}

const encoder = new TextEncoder()

export const packText = (text: string): Uint8Array => encoder.encode(text)

export const unpackText = (utf8: Uint8Array): string =>
  Buffer.from(utf8.buffer, utf8.byteOffset, utf8.length).toString()

export function packDocument(document: Document): PackedDocument {
  const { text: whole, cutStart, cutText: apart, sections, tables, marks, links, escapes, grid, ...facts } = document
  const [text, cutText] = cutStart === undefined ? [whole, apart] : [whole.slice(0, cutStart), whole.slice(cutStart)]
  return {
    ...facts,
    ...(cutText && { hasCutText: true }),
    utf8: packText(text),
    structure: serialize({ sections, tables, marks, links, escapes, grid, ...(cutText && { cutText }) }),
    chars: text.length,
    tableChars: tables.reduce((total, { start, end }) => total + end - start, 0),
    tokens: estimateTokens(text),
  }
}

export const unpackDocument = ({
  utf8,
  structure,
  chars: _chars,
  tableChars: _tableChars,
  tokens: _tokens,
  hasCutText: _hasCutText,
  ...facts
}: PackedDocument): Document => ({
  ...facts,
  ...(deserialize(structure) as Structure),
  text: unpackText(utf8),
})
