export type Format = 'text' | 'HTML' | 'PDF' | 'Word' | 'Excel' | 'PowerPoint' | 'OpenDocument' | 'RTF' | 'EPUB'

/** Counted from 1, both ends included. `last` is Infinity for "to the end". */
export interface Range {
  first: number
  last: number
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
}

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
