export type Format =
  'text' | 'HTML' | 'PDF' | 'Word' | 'Excel' | 'PowerPoint' | 'OpenDocument' | 'RTF' | 'EPUB' | 'Office'

/** Counted from 1, both ends included. `last` is Infinity for "to the end". */
export interface Range {
  first: number
  last: number
}

/** Offsets in a document's text. `end` is not included. */
export interface Span {
  start: number
  end: number
}

export interface Pages {
  /** Pages in the whole file, converted or not. */
  count: number
  /** Each converted page, in order, with the offset in the text of its `[page N]` line. */
  starts: { page: number; offset: number }[]
  /** Converted pages whose content is a picture with no text layer. */
  scanned: number[]
  /** Converted pages that are too damaged to read, or to read in full. */
  damaged: number[]
}

export interface Document {
  format: Format
  text: string
  pages?: Pages
  /** Set when nothing declared the encoding and the bytes are not valid UTF-8, so some characters may be wrong. */
  guessedEncoding?: string
  /** For delimited text such as CSV: the column names, with any title above them. */
  header?: Span & { delimiter: string }
}

/** A document as the host holds it. Bytes cross between processes in slices, which a string cannot. */
export interface PackedDocument extends Omit<Document, 'text'> {
  utf8: Uint8Array
  chars: number
}

const encoder = new TextEncoder()

export const packText = (text: string): Uint8Array => encoder.encode(text)

export const unpackText = (utf8: Uint8Array): string =>
  Buffer.from(utf8.buffer, utf8.byteOffset, utf8.length).toString()

export const packDocument = ({ text, ...facts }: Document): PackedDocument => ({
  ...facts,
  utf8: packText(text),
  chars: text.length,
})

export interface ConversionRequest {
  bytes: Uint8Array
  /** The file's path, or the path of the address that finally answered. Only its extension matters. */
  name: string
  /** The Content-Type header as sent. Files have none. */
  contentType?: string
  /** The address that finally answered, against which links are made absolute. Files have none. */
  baseUrl?: string
  /** Sorted and free of overlaps. */
  pages?: Range[]
  links: boolean
}

/** Data files that the converters load, which lie in different places in the bundle and in a checkout. */
export interface ConverterAssets {
  /** Ends with a slash. */
  cMapDirectory: string
  officeWasmPath: string
}
