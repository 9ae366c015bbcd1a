/** Blocks that the readers of OpenDocument and of the older formats build alike. */
import { type Block, flatten, ours } from '../../documents/blocks.ts'
import type { Range } from '../../documents/document.ts'
import type { Contents } from '../../documents/render.ts'
import { pageNumbers } from '../page-numbers.ts'
import type { Sheet } from './excel/sheet-cells.ts'
import { sheetTable } from './excel/sheet-table.ts'

export interface NamedSheet extends Sheet {
  name: string
  isHidden: boolean
  /** Comments, charts and text boxes, which follow the table. */
  overlays: Block[]
}

/** Puts blocks into a list item or a quotation. `isTight` is for one that follows another of its kind. */
export const nested = (blocks: Block[], kind: 'item' | 'quote', isTight: boolean, label?: string): Block[] =>
  blocks.map((block, index) => {
    if (block.kind !== 'text' && block.kind !== 'heading') return block
    const own = block.label ?? (index === 0 ? label : undefined)
    return { ...block, within: [kind, ...(block.within ?? [])], isTight: isTight || index > 0, label: own }
  })

export const footnoteBlock = (blocks: Block[], index: number): Block => ({
  kind: 'text',
  content: [ours(`[^${index + 1}]: `), ...flatten(blocks)],
})

export function workbookContents(
  format: string,
  count: number,
  pages: Range[] | undefined,
  sheetAt: (index: number) => NamedSheet,
): Contents {
  const blocks = [...pageNumbers(pages, count, 'sheet')].flatMap((number): Block[] => {
    const sheet = sheetAt(number - 1)
    if (sheet.cells.size === 0 && flatten(sheet.overlays).length === 0) return []
    const title = sheet.isHidden ? `${sheet.name} (hidden)` : sheet.name
    return [{ kind: 'page', unit: 'sheet', number, title }, sheetTable(sheet), ...sheet.overlays]
  })
  return { format, blocks, paging: { unit: 'sheet', count } }
}
