import type { SourceBytes } from '../common/input.ts'
import type { Block } from '../documents/blocks.ts'
import type { Range, Traits } from '../documents/document.ts'
import type { Contents } from '../documents/render.ts'
import type { Paged } from './paged/paged.ts'

export type Input = SourceBytes

export interface Sniffed extends Input {
  /** The first 8 KB, with one character for each byte. */
  head: string
}

/** Data files that the converters load, which lie in different places in the bundle and in a checkout. */
export interface Assets {
  /** Ends with a slash. */
  cMapDirectory: string
  officeWasmPath: string
  sqliteWasmPath: string
  ocr: Record<'tesseract' | 'pdfium' | 'english' | 'chinese' | 'german' | 'french' | 'portuguese', string>
}

/** What OCR read in the pictures of a file, by their names in it. One that holds no text has no blocks. */
export type PictureTexts = Map<string, Block[]>

export interface Options {
  /** Sorted and free of overlaps. A format that gives `paging` converts only these. */
  pages?: Range[]
  links: boolean
  assets: Assets
  /** A PDF of which more pages are wanted is left to further jobs, as `paged`. */
  pagesAtOnce?: number
  /** Whether a picture, or a PDF with a scanned page, is left to further jobs, as `paged`. */
  ocrMayFollow?: boolean
  pictureTexts?: PictureTexts
}

/** An input inside another. It is unpacked only if it is wanted. */
export interface Member extends Omit<Input, 'bytes'> {
  /** Unique in its container, with "/" between folders. */
  name: string
  /** Throws a `DocumentFailure` where the member is damaged or encrypted, or would unpack to over `maxBytes`. */
  read(maxBytes: number): Uint8Array | Promise<Uint8Array>
}

export interface Converted {
  contents?: Contents
  paged?: Paged
  /** The names of the large pictures among `contents` that OCR could read, for `pictureTexts`. */
  pictureParts?: string[]
  /** An archive's files, or a mail's attachments. */
  members?: Member[]
  /** The one input that this one merely wraps, as gzip does, and which takes its place. */
  wrapped?: Member
}

export interface Format {
  traits?: Traits
  accepts(input: Sniffed): boolean | Promise<boolean>
  /** Undefined where a closer look shows another format. Heavy libraries are imported in here, on demand. */
  convert(input: Sniffed, options: Options): Promise<Converted | undefined>
}

export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
