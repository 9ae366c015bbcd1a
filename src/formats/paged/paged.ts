import type { Content } from '../../documents/blocks.ts'
import { type Gap, packText, unpackText } from '../../documents/document.ts'
import type { PageBlock } from '../pdf/layout.ts'

export type PagedKind = 'PDF' | 'picture'

export interface PageText {
  number: number
  blocks: PageBlock[]
  /** What we say under the page, such as that it bears a stamp. */
  notes: Content[]
  gap?: Gap['why']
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

export function unpackPages(packs: Uint8Array[]): PageText[] {
  const pages = new Map<number, PageText>()
  for (const page of packs.flatMap((pack) => JSON.parse(unpackText(pack)) as PageText[])) {
    // Where OCR read nothing, the little that the text layer has still holds.
    pages.set(page.number, page.gap ? { ...(pages.get(page.number) ?? page), gap: page.gap } : page)
  }
  return [...pages.values()].sort((a, b) => a.number - b.number)
}
