import type { Block, Document, Inline, List, Table } from '@firecrawl/anydoc-wasm'
import { Grid, type GridCell } from '../grid.ts'
import { absoluteAddress, type LinkOptions } from '../links.ts'

/** A wider gap between a table's columns is narrowed to this, in every row alike. */
const MAX_EMPTY_COLUMNS = 3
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
    if (kind === 'layout')
      return writeBlocks(
        rows.flat().flatMap(({ cell }) => cell?.blocks ?? []),
        '\n\n',
      )
    const written = rows.map((row) =>
      row.map(({ cell }) => cell && { text: writeBlocks(cell.blocks), colSpan: cell.colSpan, rowSpan: cell.rowSpan }),
    )
    const grid = new Grid()
    return narrowGaps(written)
      .flatMap((row) => grid.addRow(row))
      .join('\n')
  }

  const footnotes = notes.map((note, index) => `[^${index + 1}]: ${writeBlocks(note.blocks).trim()}`)
  return `${[writeBlocks(blocks, '\n\n'), ...footnotes].join('\n\n')}\n`
}

/** Takes rows with an entry for each column, which is empty where a merged cell covers it. */
function narrowGaps(rows: (GridCell | undefined)[][]): GridCell[][] {
  const filled = new Set<number>()
  let width = 0
  for (const row of rows) {
    width = Math.max(width, row.length)
    for (const [column, cell] of row.entries()) if (cell?.text) filled.add(column)
  }
  const keptBefore = [0]
  for (let column = 0, kept = 0, gap = 0; column < width; column++) {
    gap = filled.has(column) ? 0 : gap + 1
    keptBefore.push(gap <= MAX_EMPTY_COLUMNS ? ++kept : kept)
  }
  const placeOf = (column: number): number => keptBefore[Math.min(column, width)] as number
  return rows.map((row) =>
    row.flatMap((cell, column) => {
      const colSpan = cell ? placeOf(column + cell.colSpan) - placeOf(column) : 0
      return cell && colSpan > 0 ? { ...cell, colSpan } : []
    }),
  )
}

/** People cite a clause by its letter or numeral, so the kind of numbering is kept. */
function markerFor(marker: List['marker'], number: number): string {
  if (marker === 'bullet') return '-'
  let label = String(number)
  if (marker.endsWith('Alpha') && number >= 1 && number <= 26) label = String.fromCharCode(96 + number)
  if (marker.endsWith('Roman') && number >= 1 && number < 40) label = 'x'.repeat(number / 10) + ROMAN_ONES[number % 10]
  return `${marker.startsWith('upper') ? label.toUpperCase() : label}.`
}
