/** What a format makes of a file. Only `render.ts` turns it into text. */
import type { Link, PageUnit, Section, TableSyntax } from './document.ts'
import type { CellValue } from './grid.ts'

/** A stretch of text that looks alike throughout. */
export interface Run {
  text: string
  script?: 'raised' | 'lowered'
  isStruck?: boolean
  /** As the source wrote it. */
  href?: string
  /** A note of ours, such as "[hidden row]". It is shown, and is no evidence. */
  isOurs?: boolean
  /** OCR was unsure of it. It is shown, and is no evidence. */
  isDoubted?: boolean
}

export type Inline = string | Run

/** White space stays as it is given, and "\n" breaks the line. */
export type Content = string | Inline[]

export interface Cell {
  content: Content
  /** What the file stores, where that is more than text: -1234.56 for a cell that shows (1,235). */
  value?: CellValue
  /** How many rows and columns a merged cell covers. The places that it covers have no cell of their own. */
  rows?: number
  columns?: number
}

export interface Row {
  cells: (Cell | string)[]
  /** The number that a spreadsheet shows beside it. */
  number?: number
  /** No merged cell reaches into this row from above, as at the start of an HTML table's body. */
  opensGroup?: boolean
}

interface Placed {
  /** It follows the block before it with no empty line between them. */
  isTight?: boolean
  /** A section that starts here without a heading, such as a notebook's cell or a definition in code. */
  opens?: Pick<Section, 'unit' | 'number' | 'title' | 'level'>
}

interface Paragraph extends Placed {
  content: Content
  /** The list items and quotations that it stands in, the outermost first. */
  within?: readonly ('item' | 'quote')[]
  /** Set where it opens the innermost of those items: "-" for a bullet, or a number as the source shows it, "4.2". */
  label?: string
}

export interface TableBlock extends Placed {
  kind: 'table'
  /** Read once, so a large sheet can make its rows as they are asked for. */
  rows: Iterable<Row>
  /** With the titles among them. Unset, the header ends with the first row that has several cells. */
  headerRows?: number
  /** How many of the blocks before it are its title, and are repeated with its header. */
  titleBlocks?: number
  /** Its cells were told from where words stand on a page, so they get tabs between them and no rules. */
  isLaidOut?: boolean
  /** The first row is the header and each other is a record, so none is a title and an empty one is shown. */
  isRegular?: boolean
  /** It is the rest of the table that the page before ends with. */
  continues?: boolean
}

/** Logs, code and CSV arrive unchanged. Two of these, the second tight, are joined with nothing between them. */
interface Verbatim extends Placed {
  kind: 'verbatim'
  text: string
  /** Set where the text is a table. Its cells are parsed only when they are asked for. */
  table?: { syntax: TableSyntax; headerChars: number }
}

export type Block =
  | (Paragraph & { kind: 'text' })
  | (Paragraph & { kind: 'heading'; level: number })
  | (Placed & { kind: 'code'; text: string; language?: string })
  | (Placed & { kind: 'page'; unit: PageUnit; number: number; title?: string; isHidden?: boolean })
  /** A link that the text leaves out, such as one in a page's navigation. It writes nothing. */
  | (Placed & Omit<Link, 'offset'> & { kind: 'link' })
  /** Lines that are left out as clutter, and kept for a search to find. */
  | (Placed & { kind: 'cut'; lines: string[] })
  | TableBlock
  | Verbatim

/** Bounds what merged cells add to a table that stands inside a cell. */
const MAX_NESTED_SPAN = 16

export const ours = (text: string): Run => ({ text, isOurs: true })

export const inlinesIn = (content: Content): Inline[] => (typeof content === 'string' ? [content] : content)

export const plainText = (content: Content): string =>
  typeof content === 'string' ? content : content.map((each) => (typeof each === 'string' ? each : each.text)).join('')

/** `[label]`, or `[label: words]` where only the words are the source's. */
export const note = (label: string, words: Content = ''): Inline[] =>
  plainText(words) === '' ? [ours(`[${label}]`)] : [ours(`[${label}: `), ...inlinesIn(words), ours(']')]

/** Blocks as the content of one cell or footnote, a line for each. */
export function flatten(blocks: Iterable<Block>): Inline[] {
  const lines = [...blocks].flatMap(linesOf).filter((line) => plainText(line).trim() !== '')
  return lines.flatMap((line, index) => (index > 0 ? ['\n', ...line] : line))
}

function linesOf(block: Block): Inline[][] {
  switch (block.kind) {
    case 'text':
    case 'heading':
      return [block.label ? [`${block.label} `, ...inlinesIn(block.content)] : inlinesIn(block.content)]
    case 'code':
      // A cell's lines are trimmed, but not of no-break spaces.
      return [[block.text.replace(/^ +/gm, (spaces) => '\u00a0'.repeat(spaces.length))]]
    case 'verbatim':
      return [[block.text]]
    case 'table':
      return nestedRows(block.rows)
    default:
      return []
  }
}

/** A place that a merged cell covers stays empty, so that the cells after it keep their columns. */
function nestedRows(rows: Iterable<Row>): Inline[][] {
  const coveredUntil: number[] = []
  return Array.from(rows, ({ cells }, row) => {
    const places: Content[] = []
    for (const cell of cells) {
      while ((coveredUntil[places.length] ?? 0) > row) places.push('')
      const { rows: height = 1, columns = 1 } = typeof cell === 'string' ? {} : cell
      for (let step = 0; step < Math.min(columns, MAX_NESTED_SPAN); step++) {
        if (places.length < MAX_NESTED_SPAN) coveredUntil[places.length] = row + height
        places.push(step === 0 ? contentOf(cell) : '')
      }
    }
    return places.flatMap((content, index) => [index > 0 ? ' | ' : '', ...inlinesIn(content)])
  })
}

export const contentOf = (cell: Cell | string): Content => (typeof cell === 'string' ? cell : cell.content)
