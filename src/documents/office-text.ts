import type { Block, Document, Inline, List, Table } from '@firecrawl/anydoc-wasm'
import { Grid } from './grid.ts'
import { absoluteAddress, type LinkOptions } from './links.ts'

const ROMAN_ONES = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix']

/**
 * The converter's own Markdown escapes punctuation and splits words with emphasis, which would hide them from `find`,
 * and it leaves merged cells empty. Recursion is safe here, because the converter limits nesting.
 */
export function writeOfficeText({ blocks, notes }: Document, { links, baseUrl }: LinkOptions): string {
  const noteNumbers = new Map(notes.map(({ id }, index) => [id, index + 1]))

  const writeInlines = (inlines: Inline[] = []): string => inlines.map(writeInline).join('')
  function writeInline(inline: Inline): string {
    const { text = '' } = inline
    switch (inline.kind) {
      case 'link': {
        const address = links && inline.target?.kind === 'external' && absoluteAddress(inline.target.value, baseUrl)
        return address ? `[${writeInlines(inline.content)}](${address})` : writeInlines(inline.content)
      }
      case 'image':
        return inline.alt?.trim() ? `[image: ${inline.alt.trim().replace(/\s+/g, ' ')}]` : ''
      case 'noteRef':
        return `[^${noteNumbers.get(inline.noteId ?? '') ?? ''}]`
      case 'lineBreak':
        return '\n'
      case 'checkbox':
        return inline.checked ? '[x] ' : '[ ] '
      case 'math':
        return `$${text}$`
      default:
        return inline.style?.strike && text.trim() ? `~~${text}~~` : text
    }
  }

  const writeBlocks = (some: Block[] = [], between = '\n'): string =>
    some
      .map(writeBlock)
      .filter((text) => text.trim() !== '')
      .join(between)
  function writeBlock(block: Block): string {
    switch (block.kind) {
      case 'heading': {
        const title = writeInlines(block.content).replace(/\s+/g, ' ').trim()
        return title && `${'#'.repeat(Math.min(block.level ?? 1, 6))} ${title}`
      }
      case 'list':
        return block.list ? writeList(block.list) : ''
      case 'table':
        return block.table ? writeTable(block.table) : ''
      case 'blockQuote':
        return writeBlocks(block.blocks).replace(/^(?=.)/gm, '> ')
      case 'codeBlock':
        return `\`\`\`${block.lang ?? ''}\n${block.text ?? ''}\n\`\`\``
      case 'math':
        return `$$${block.text ?? ''}$$`
      default:
        return writeInlines(block.content).trimEnd()
    }
  }

  function writeList({ marker, start, items }: List): string {
    const rows = items.map(({ blocks: content, markerLabel }, index) => {
      return `${markerLabel ?? markerFor(marker, start + index)} ${writeBlocks(content).replaceAll('\n', '\n  ')}`
    })
    return rows.join('\n')
  }

  function writeTable({ grid: rows, kind }: Table): string {
    const cellsOf = (row: Table['grid'][number]): { blocks: Block[]; colSpan: number; rowSpan: number }[] =>
      row.flatMap(({ cell }) => cell ?? [])
    if (kind === 'layout')
      return writeBlocks(
        rows.flatMap(cellsOf).flatMap((cell) => cell.blocks),
        '\n\n',
      )
    const grid = new Grid()
    const lines = rows.flatMap((row) =>
      grid.addRow(
        cellsOf(row).map(({ blocks: content, colSpan, rowSpan }) => ({ text: writeBlocks(content), colSpan, rowSpan })),
      ),
    )
    return lines.join('\n')
  }

  const footnotes = notes.map((note, index) => `[^${index + 1}]: ${writeBlocks(note.blocks).trim()}`)
  return `${[writeBlocks(blocks, '\n\n'), ...footnotes].join('\n\n')}\n`
}

/** People cite a clause by its letter or numeral, so the kind of numbering is kept. */
function markerFor(marker: List['marker'], number: number): string {
  if (marker === 'bullet') return '-'
  let label = String(number)
  if (marker.endsWith('Alpha') && number >= 1 && number <= 26) label = String.fromCharCode(96 + number)
  if (marker.endsWith('Roman') && number >= 1 && number < 40) label = 'x'.repeat(number / 10) + ROMAN_ONES[number % 10]
  return `${marker.startsWith('upper') ? label.toUpperCase() : label}.`
}
