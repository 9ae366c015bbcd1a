import { type Content, plainText } from '../../documents/blocks.ts'
import { type Gap, packText, unpackText } from '../../documents/document.ts'
import type { PageBlock } from '../pdf/layout.ts'

export type PagedKind = 'PDF' | 'picture'

/** Left, top, right and bottom, as shares of the page as it is shown. */
type Shares = [number, number, number, number]

export interface PictureArea {
  box: Shares
  /** Where the page's own text lies on the picture. */
  typed: Shares[]
}

export interface PagePicture {
  /** The same wherever the file draws it. */
  id?: string
  isJpeg: boolean
  /** The index of the block that follows it. */
  before: number
  /** Set where it is large enough for OCR. */
  area?: PictureArea
  /** What OCR made of it. */
  seen?: Pick<PageText, 'blocks' | 'gap' | 'hasWords'>
}

export interface PageText {
  number: number
  blocks: PageBlock[]
  /** What we say under the page, such as that it bears a stamp. */
  notes: Content[]
  gap?: Gap['why']
  /** Those that stand among its text. */
  pictures?: PagePicture[]
  /** OCR found it illegible but made out some words, so it is more than a photo. */
  hasWords?: boolean
  /** OCR read it. */
  isRecognised?: boolean
  /** It was read for a call that wants addresses in the text. */
  showsLinks?: boolean
  /** The addresses of links that lie on no text, and that `blocks` leave out. */
  textlessLinks?: string[]
}

export const unreadPage = (number: number, gap: Gap['why']): PageText => ({ number, blocks: [], notes: [], gap })

/** A document whose pages are left to further jobs, because there are many or they need OCR. */
export interface Paged {
  kind: PagedKind
  bytes: Uint8Array
  /** Of the whole file. */
  count: number
  /** What is known so far, from `packPages`. A later reading of a page replaces an earlier one. */
  packs: Uint8Array[]
  /** Pages whose text layer is still to be read. */
  unread: number[]
}

export const packPages = (pages: PageText[]): Uint8Array => packText(JSON.stringify(pages))

const lettersOf = (block: PageBlock): string =>
  (block.kind === 'table' ? block.rows.flatMap(({ cells }) => cells) : [block])
    .map(({ content }) => plainText(content))
    .join('')
    .replace(/\s/g, '')

/** A typed stamp is exact, so it replaces OCR's reading of it, and is added where OCR missed or misread it. */
function withStamps(read: PageText, typed: PageText | undefined): PageText {
  if (!typed) return read
  const blocks = [...read.blocks]
  const letters = blocks.map(lettersOf)
  for (const stamp of typed.blocks) {
    const index = letters.indexOf(lettersOf(stamp))
    if (index < 0) blocks.push(stamp)
    else blocks[index] = stamp
  }
  return { ...typed, ...read, gap: undefined, blocks, notes: [...typed.notes, ...read.notes] }
}

export function unpackPages(packs: Uint8Array[]): PageText[] {
  const pages = new Map<number, PageText>()
  for (const page of packs.flatMap((pack) => JSON.parse(unpackText(pack)) as PageText[])) {
    // Where OCR read nothing, the little that the text layer has still holds.
    const known = pages.get(page.number)
    pages.set(page.number, page.gap ? { ...(known ?? page), gap: page.gap } : withStamps(page, known))
  }
  return [...pages.values()].sort((a, b) => a.number - b.number)
}
