import { estimateTokens } from '../models/tokens.ts'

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
  /** Counted from 1 in the whole file. A heading has none. */
  number?: number
  title?: string
}

/** Its rows make no sense to a reader who has not seen its header. */
export interface Table extends Span {
  /** The column names, with any title above them. The rows follow it. */
  header: Span
  /** What stands between the cells of a row. */
  delimiter: string
  /** In a sheet, the row number that Excel or Calc shows for each line after the header. Absent unless all are sure. */
  rowNumbers?: number[]
}

/** A page whose content the text lacks, wholly or in part. */
export interface Gap {
  page: number
  /** `picture` was not given to OCR. On `ocr-stopped`, OCR ran out of time or memory. */
  why: 'picture' | 'illegible' | 'ocr-stopped' | 'damaged'
}

/** Each list is sorted by its starts. */
export interface Structure {
  sections: Section[]
  tables: Table[]
  /** Our own words in the text, such as `[page 3]`, and figures that OCR doubted. They are no evidence. */
  marks: Span[]
}

/** A web page that is not its own content. `data` is a shell whose content was read from the data in its scripts. */
export type Facade = 'shell' | 'data' | 'bot-check' | 'frames'

interface Facts {
  /** As a person would name it: PDF, Word, text. */
  format: string
  /** The count is of the whole file, converted or not. */
  paging?: { unit: PageUnit; count: number }
  gaps: Gap[]
  /** Set when nothing declared the encoding and the bytes are not valid UTF-8, so some characters may be wrong. */
  guessedEncoding?: string
  facade?: Facade
  /** The pages that OCR read. */
  recognised?: number[]
  /** Its text is a run of records, each a line with the lines that continue it. */
  isLog?: true
  /** How many credentials were masked in the text. */
  masked?: number
}

export interface Document extends Facts, Structure {
  text: string
}

/** A document as the host holds it. What can be large is bytes, which cross between processes in slices. */
export interface PackedDocument extends Facts {
  utf8: Uint8Array
  structure: Uint8Array
  chars: number
  tokens: number
}

export const documentOf = (format: string, text: string, known: Partial<Document> = {}): Document => ({
  format,
  text,
  sections: [],
  tables: [],
  marks: [],
  gaps: [],
  ...known,
})

const encoder = new TextEncoder()

export const packText = (text: string): Uint8Array => encoder.encode(text)

export const unpackText = (utf8: Uint8Array): string =>
  Buffer.from(utf8.buffer, utf8.byteOffset, utf8.length).toString()

export const packDocument = ({ text, sections, tables, marks, ...facts }: Document): PackedDocument => ({
  ...facts,
  utf8: packText(text),
  structure: packText(JSON.stringify({ sections, tables, marks })),
  chars: text.length,
  tokens: estimateTokens(text),
})

export const unpackDocument = ({
  utf8,
  structure,
  chars: _chars,
  tokens: _tokens,
  ...facts
}: PackedDocument): Document => ({
  ...facts,
  ...(JSON.parse(unpackText(structure)) as Structure),
  text: unpackText(utf8),
})
