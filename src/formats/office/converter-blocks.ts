/** Reads RTF, .doc and .ppt files with the anydoc converter, and turns its model into our blocks. */
import type * as anydoc from '@firecrawl/anydoc-wasm'
import { formatFromBytes, toDocument } from '@firecrawl/anydoc-wasm'
import { type Block, flatten, note, ours, type Row, type Run } from '../../documents/blocks.ts'
import { docAsShown, type ShownFile } from './as-shown/doc.ts'
import { rtfAsShown } from './as-shown/rtf.ts'
import { meaningOf } from './as-shown/script.ts'
import { onOneLine, runsOf } from './inlines.ts'
import { pptComments } from './ppt-comments.ts'
import { footnoteBlock, nested } from './shared-blocks.ts'
import { numeralFor } from './word/numerals.ts'

/** Recursion is safe here, because the converter limits nesting. */
export function converterBlocks(bytes: Uint8Array): Block[] {
  const format = formatFromBytes(bytes) ?? 'rtf'
  const asShown: ShownFile | undefined =
    format === 'doc' ? docAsShown(bytes) : format === 'rtf' ? { bytes: rtfAsShown(bytes) } : undefined
  const { blocks, notes } = toDocument(asShown?.bytes ?? bytes, format)
  const after = format === 'ppt' ? pptComments(bytes) : (asShown?.after ?? [])
  const noteMarks = new Map(notes.map(({ id }, index) => [id, `[^${index + 1}]`]))

  const runsFrom = (inlines: anydoc.Inline[] = []): Run[] => inlines.flatMap(runsFromOne)
  function runsFromOne({ kind, text = '', style, content, target, alt, noteId, checked }: anydoc.Inline): Run[] {
    switch (kind) {
      case 'link':
        return runsFrom(content).map((run) => (target?.kind === 'anchor' ? run : { ...run, href: target?.value }))
      case 'image':
        return alt?.trim() ? runsOf(note('image', onOneLine(alt))) : []
      case 'noteRef':
        return [ours(noteMarks.get(noteId ?? '') ?? '')]
      case 'lineBreak':
        return [{ text: '\n' }]
      case 'checkbox':
        return [{ text: checked ? '[x] ' : '[ ] ' }]
      case 'math':
        return [{ text: `$${text}$` }]
      default:
        return [{ text, isStruck: style?.strike, ...(asShown && style && meaningOf(style)) }]
    }
  }

  const blocksOf = (some: anydoc.Block[] = []): Block[] => some.flatMap(blocksOfOne)
  function blocksOfOne({ kind, level = 1, content, list, table, blocks, text = '', lang }: anydoc.Block): Block[] {
    if (list)
      return list.items.flatMap((item, index) => nested(blocksOf(item.blocks), 'item', index > 0, labelOf(list, index)))
    if (table?.kind === 'layout') return table.grid.flat().flatMap(({ cell }) => blocksOf(cell?.blocks))
    if (table) return [{ kind: 'table', rows: table.grid.map(rowOf) }]
    if (kind === 'blockQuote') return nested(blocksOf(blocks), 'quote', false)
    if (kind === 'codeBlock') return [{ kind: 'code', text, language: lang }]
    if (kind === 'heading') return [{ kind, level, content: onOneLine(runsFrom(content)) }]
    return [{ kind: 'text', content: kind === 'math' ? `$$${text}$$` : runsFrom(content) }]
  }

  const rowOf = (slots: anydoc.CellSlot[]): Row => ({
    cells: slots.flatMap(({ cell }) =>
      cell ? { content: flatten(blocksOf(cell.blocks)), rows: cell.rowSpan, columns: cell.colSpan } : [],
    ),
  })

  return [...blocksOf(blocks), ...after, ...notes.map((one, index) => footnoteBlock(blocksOf(one.blocks), index))]
}

/** People cite a clause by its letter or numeral, so the kind of numbering is kept. */
const labelOf = ({ marker, start, items }: anydoc.List, index: number): string =>
  items[index]?.markerLabel ??
  (marker === 'bullet' ? '-' : `${numeralFor(marker.replace('Alpha', 'Letter'), start + index)}.`)
