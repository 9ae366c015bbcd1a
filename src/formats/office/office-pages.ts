import type { Block } from '@firecrawl/anydoc-wasm'
import type { Document, Section } from '../../documents/document.ts'
import { plainText } from './blocks.ts'

/** What the package says of its pages. The converter runs slides together, so a `divider` slide is put before each. */
export type Listing = { unit: 'sheet'; titles: string[] } | { unit: 'slide'; count: number; divider: string }

export interface Part {
  page?: Pick<Section, 'unit' | 'number' | 'title'>
  blocks: Block[]
}

/** One part for each slide or sheet, empty ones included. Where blocks and listing disagree, nothing is numbered. */
export function dividePages(
  blocks: Block[],
  listing: Listing | undefined,
): { parts: Part[] } & Pick<Document, 'paging'> {
  if (!listing) return { parts: [{ blocks }] }
  const { unit } = listing
  const titles = unit === 'sheet' ? listing.titles : Array<undefined>(listing.count).fill(undefined)
  const parts = titles.map((title, index): Part => ({ page: { unit, number: index + 1, title }, blocks: [] }))
  const isDivider = (block: Block): boolean => unit === 'slide' && plainText(block.content) === listing.divider
  const unnumbered = { parts: [{ blocks: blocks.filter((block) => !isDivider(block)) }] }
  // The converter names no sheet where there is only one.
  let index = unit === 'sheet' && titles.length === 1 ? 0 : -1
  for (const block of blocks) {
    if (unit === 'sheet' && block.kind === 'heading' && titles.length > 1)
      index = listing.titles.indexOf(plainText(block.content), index + 1)
    const part = parts[isDivider(block) ? ++index : index]
    if (!part) return unnumbered
    if (!isDivider(block)) part.blocks.push(block)
  }
  return unit === 'slide' && index !== parts.length - 1 ? unnumbered : { parts, paging: { unit, count: parts.length } }
}
