import { plainText } from '../../documents/blocks.ts'
import type { PageText } from './paged.ts'

/** How many blocks at a page's top or bottom may be its running head or foot. */
const MARGIN_BLOCKS = 2
const MIN_PAGES = 3

/** A heading that stands in the margin of page after page is a heading only the first time. */
export function demoteRunningHeads(pages: PageText[]): void {
  const places = new Map<string, { page: PageText; index: number }[]>()
  for (const page of pages) {
    for (const [index, block] of page.blocks.entries()) {
      if (block.kind !== 'heading' || (index >= MARGIN_BLOCKS && index < page.blocks.length - MARGIN_BLOCKS)) continue
      const text = plainText(block.content)
      if (!places.get(text)?.push({ page, index })) places.set(text, [{ page, index }])
    }
  }
  for (const found of places.values()) {
    if (found.length < MIN_PAGES) continue
    for (const [at, { page, index }] of found.entries()) {
      const block = page.blocks[index]
      // Facing pages may have different heads.
      const isRepeat = page.number - (found[at - 1]?.page.number ?? -Infinity) <= 2
      if (isRepeat && block?.kind === 'heading')
        page.blocks[index] = { kind: 'text', content: block.content, isTight: true }
    }
  }
}
