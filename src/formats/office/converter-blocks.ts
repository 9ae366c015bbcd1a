/** Reads RTF, .doc and .ppt files with the anydoc converter, and turns its model into our blocks. */
import type * as anydoc from '@firecrawl/anydoc-wasm'
import { formatFromBytes, toDocument } from '@firecrawl/anydoc-wasm'
import { type Block, flatten, note, ours, type Row, type Run } from '../../documents/blocks.ts'
import { revise } from './revise/revise.ts'
import { numeralFor } from './word/numerals.ts'

/** Recursion is safe here, because the converter limits nesting. */
export function converterBlocks(bytes: Uint8Array): Block[] {
  const { blocks, notes } = toDocument(revise(bytes, formatFromBytes(bytes) ?? 'rtf'))
  const noteMarks = new Map(notes.map(({ id }, index) => [id, `[^${index + 1}]`]))

  const runsOf = (inlines: anydoc.Inline[] = []): Run[] => inlines.flatMap(runsOfOne)
  function runsOfOne({ kind, text = '', style, content, target, alt, noteId, checked }: anydoc.Inline): Run[] {
    switch (kind) {
      case 'link':
        return runsOf(content).map((run) => (target?.kind === 'anchor' ? run : { ...run, href: target?.value }))
      case 'image':
        return alt?.trim() ? (note('image', alt.trim().replace(/\s+/g, ' ')) as Run[]) : []
      case 'noteRef':
        return [ours(noteMarks.get(noteId ?? '') ?? '')]
      case 'lineBreak':
        return [{ text: '\n' }]
      case 'checkbox':
        return [{ text: checked ? '[x] ' : '[ ] ' }]
      case 'math':
        return [{ text: `$${text}$` }]
      default:
        return [{ text, isStruck: style?.strike }]
    }
  }

  const blocksOf = (some: anydoc.Block[] = []): Block[] => some.flatMap(blocksOfOne)
  function blocksOfOne({ kind, level = 1, content, list, table, blocks, text = '', lang }: anydoc.Block): Block[] {
    if (list)
      return list.items.flatMap((item, index) => nested(blocksOf(item.blocks), 'item', labelOf(list, index), index > 0))
    if (table?.kind === 'layout') return table.grid.flat().flatMap(({ cell }) => blocksOf(cell?.blocks))
    if (table) return [{ kind: 'table', rows: table.grid.map(rowOf) }]
    if (kind === 'blockQuote') return nested(blocksOf(blocks), 'quote')
    if (kind === 'codeBlock') return [{ kind: 'code', text, language: lang }]
    if (kind === 'heading') return [{ kind, level, content: runsOf(content) }]
    return [{ kind: 'text', content: kind === 'math' ? `$$${text}$$` : runsOf(content) }]
  }

  const rowOf = (slots: anydoc.CellSlot[]): Row => ({
    cells: slots.flatMap(({ cell }) =>
      cell ? { content: flatten(blocksOf(cell.blocks)), rows: cell.rowSpan, columns: cell.colSpan } : [],
    ),
  })

  return [
    ...blocksOf(blocks),
    ...notes.map(
      (one): Block => ({
        kind: 'text',
        content: [ours(`${noteMarks.get(one.id)}: `), ...flatten(blocksOf(one.blocks))],
      }),
    ),
  ]
}

function nested(blocks: Block[], kind: 'item' | 'quote', label?: string, isTight = false): Block[] {
  return blocks.map((block, index) =>
    block.kind === 'text' || block.kind === 'heading'
      ? {
          ...block,
          within: [kind, ...(block.within ?? [])],
          isTight: isTight || index > 0,
          ...(index === 0 && label && { label }),
        }
      : block,
  )
}

/** People cite a clause by its letter or numeral, so the kind of numbering is kept. */
const labelOf = ({ marker, start, items }: anydoc.List, index: number): string =>
  items[index]?.markerLabel ??
  (marker === 'bullet' ? '-' : `${numeralFor(marker.replace('Alpha', 'Letter'), start + index)}.`)
