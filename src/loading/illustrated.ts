/** The two jobs that put the text of its pictures into a text or deck. */
import { imageSize } from 'image-size'
import { type PackedDocument, packDocument } from '../documents/document.ts'
import { convert } from '../formats/convert.ts'
import type { Assets, Input, Options, PictureTexts } from '../formats/format.ts'
import type { ScannedPage } from '../formats/ocr/recognise.ts'
import { OfficePackage } from '../formats/office/open-xml.ts'
import { packPages, unpackPages, unreadPage } from '../formats/paged/paged.ts'

/** A file that the call named, with large pictures that wait for OCR. */
export interface Illustrated extends Pick<Options, 'pages' | 'links'> {
  input: Input
  /** The pictures' names in the file, in the order in which they stand. */
  parts: string[]
}

export interface Illustration {
  file: Illustrated
  read: { part: string; pack: Uint8Array }[]
}

/** As a PNG, a photo takes more than this, and a screenshot or a chart a fraction of it. */
const PHOTO_BYTES_PER_PIXEL = 1

/** A picture goes through the table of formats first, so that the limits on a picture file hold for it too. */
export async function readPicture(
  { bytes, part }: { bytes: Uint8Array; part: string },
  assets: Assets,
  recognise: (page: ScannedPage) => Promise<Uint8Array>,
): Promise<Uint8Array> {
  const input = { name: part, bytes: new OfficePackage(bytes, 'picture').read(part) ?? new Uint8Array() }
  const { paged } = await convert(input, { links: false, assets, ocrMayFollow: true })
  if (paged?.kind !== 'picture') return packPages([unreadPage(1, 'damaged')])
  const pack = await recognise({ kind: 'picture', bytes: paged.bytes, number: 1 })
  const [page] = unpackPages([pack])
  const isTextless = page?.gap === 'illegible' && !page.hasWords && looksLikePhoto(paged.bytes)
  return isTextless ? packPages([{ number: 1, blocks: [], notes: [] }]) : pack
}

/** OCR cannot tell a picture without text from one whose text it cannot read, so only a photo is taken to have none. */
function looksLikePhoto(bytes: Uint8Array): boolean {
  const { type, width, height } = imageSize(bytes)
  return type === 'jpg' || (type === 'png' && bytes.length > width * height * PHOTO_BYTES_PER_PIXEL)
}

/** Converts the file again, this time with what OCR read. */
export async function illustrate({ file, read }: Illustration, assets: Assets): Promise<PackedDocument | undefined> {
  const pictureTexts: PictureTexts = new Map()
  for (const { part, pack } of read) {
    const [page] = unpackPages([pack])
    if (!page || page.gap) continue
    // A picture's large letters are no heading of the document.
    const blocks = page.blocks.map((block) => (block.kind === 'heading' ? { ...block, kind: 'text' as const } : block))
    pictureTexts.set(part, blocks)
  }
  const { document } = await convert(file.input, { pages: file.pages, links: file.links, assets, pictureTexts })
  return document && packDocument(document)
}
