import { type Gap, packText, unpackText } from '../../documents/document.ts'
import type { Line } from '../pdf/layout.ts'

export type PagedKind = 'PDF' | 'picture'

export interface PageText {
  number: number
  lines: Line[]
  notes: string[]
  gap?: Gap['why']
  /** Set on a page that OCR read: the figures that it was unsure of. */
  doubted?: string[]
}

export const unreadPage = (number: number, gap: Gap['why']): PageText => ({ number, lines: [], notes: [], gap })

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

export const packPages = (pages: PageText[]): Uint8Array =>
  packText(JSON.stringify(pages, (_key, value) => (typeof value === 'number' ? finite(value) : value)))

/** JSON has no infinity, which is the edge of an open column. */
const finite = (value: number): number => Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, value))

export function unpackPages(packs: Uint8Array[]): PageText[] {
  const pages = new Map<number, PageText>()
  for (const page of packs.flatMap((pack) => JSON.parse(unpackText(pack)) as PageText[])) {
    // Where OCR read nothing, the little that the text layer has still holds.
    pages.set(page.number, page.gap ? { ...(pages.get(page.number) ?? page), gap: page.gap } : page)
  }
  return [...pages.values()].sort((a, b) => a.number - b.number)
}
