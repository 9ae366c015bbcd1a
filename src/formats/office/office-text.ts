import type { Block, Inline, List, Note, Table } from '@firecrawl/anydoc-wasm'
import type { Section, Structure } from '../../documents/document.ts'
import { Grid, type GridCell, MAX_EMPTY_COLUMNS } from '../grid.ts'
import { absoluteAddress, type LinkOptions } from '../links.ts'
import { roman } from '../roman.ts'
import { headingSections } from '../sections.ts'
import type { Part } from './office-pages.ts'
import { spellShifted } from './raised-text.ts'
import { numberRows, type UsedRows } from './sheet-rows.ts'

const MAX_ROMAN = 39

/**
 * The converter's own Markdown escapes punctuation and splits words with emphasis, which would hide them from `find`,
 * and it leaves merged cells empty. Recursion is safe here, because the converter limits nesting.
 */
export function writeOfficeText(
  parts: Part[],
  notes: Note[],
  { links, baseUrl }: LinkOptions,
  usedRows?: UsedRows,
): Structure & { text: string } {
  const noteNumbers = new Map(notes.map(({ id }, index) => [id, index + 1]))

  const writeInlines = (inlines: Inline[] = []): string => spellShifted(inlines.map(writeInline).join(''))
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

  const titleOf = ({ content }: Block): string => writeInlines(content).replace(/\s+/g, ' ').trim()
  const writeBlocks = (some: Block[] = [], between = '\n'): string =>
    some
      .map(writeBlock)
      .filter((text) => text.trim() !== '')
      .join(between)
  function writeBlock(block: Block): string {
    switch (block.kind) {
      case 'heading': {
        const title = titleOf(block)
        return title && `${'#'.repeat(Math.min(block.level ?? 1, 6))} ${title}`
      }
      case 'list':
        return block.list ? writeList(block.list) : ''
      case 'table':
        return block.table ? writeTable(block.table) : ''
      case 'blockQuote':
        return writeBlocks(block.blocks).replace(/^(?=.)/gm, '> ')
      case 'codeBlock':
        return `\`\`\`${block.lang ?? ''}\n${spellShifted(block.text ?? '')}\n\`\`\``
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

  function writeTable(table: Table, grid = new Grid(), start = 0, rowNumbers?: number[]): string {
    if (table.kind === 'layout') return writeBlocks(blocksIn(table), '\n\n')
    const cells = table.grid.map((row) =>
      row.map(({ cell }) => cell && { text: writeBlocks(cell.blocks), colSpan: cell.colSpan, rowSpan: cell.rowSpan }),
    )
    let written = ''
    for (const [index, row] of narrowGaps(cells).entries()) {
      const rowStart = start + written.length
      const lines = grid.addRow(row)
      for (const line of lines) written += `${line}\n`
      if (lines.length > 0) grid.place({ start: rowStart, end: start + written.length }, rowNumbers?.[index])
    }
    return written.slice(0, -1)
  }

  const { sections, tables, marks }: Structure = { sections: [], tables: [], marks: [] }
  const headings: Pick<Section, 'start' | 'title'>[] = []
  let text = ''
  for (const { page, blocks } of parts) {
    const start = text.length
    if (page?.unit === 'slide') {
      text += `[slide ${page.number}]\n`
      marks.push({ start, end: text.length - 1 })
    }
    const isOneGrid = blocks.filter(({ table }) => table).length === 1
    for (const block of blocks.flatMap(withoutLayout)) {
      const grid = new Grid()
      const rowNumbers =
        block.table && isOneGrid && page?.number && usedRows
          ? numberRows(block.table, usedRows(page.number - 1))
          : undefined
      const written = block.table ? writeTable(block.table, grid, text.length, rowNumbers) : writeBlock(block)
      if (written.trim() === '') continue
      if (grid.table) tables.push(grid.table)
      if (block.kind === 'heading' && page?.unit !== 'sheet')
        headings.push({ start: text.length, title: titleOf(block) })
      // A line of a slide must not pass for one of our marks. Its length stays, and so do a table's offsets.
      text += `${page?.unit === 'slide' ? written.replace(/^\[(slide \d+)\]$/gm, '($1)') : written}\n\n`
    }
    if (page && text.length > start) sections.push({ ...page, start, end: text.length })
  }
  for (const [index, note] of notes.entries()) text += `[^${index + 1}]: ${writeBlocks(note.blocks).trim()}\n\n`
  if (text.endsWith('\n\n')) text = text.slice(0, -1)
  const last = sections.at(-1)
  if (last) last.end = text.length
  const all = [...sections, ...headingSections(headings, text.length)].sort((a, b) => a.start - b.start)
  return { text, sections: all, tables, marks }
}

const blocksIn = ({ grid }: Table): Block[] => grid.flat().flatMap(({ cell }) => cell?.blocks ?? [])

const withoutLayout = (block: Block): Block[] =>
  block.table?.kind === 'layout' ? blocksIn(block.table).flatMap(withoutLayout) : [block]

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
  if (marker.endsWith('Roman') && number >= 1 && number <= MAX_ROMAN) label = roman(number)
  return `${marker.startsWith('upper') ? label.toUpperCase() : label}.`
}
