import { rowsOf } from '../documents/cells.ts'
import type { PlacedCell, Span } from '../documents/document.ts'
import { namesIn } from './context.ts'
import type { Corpus } from './corpus.ts'
import { type Figure, figureOf, isYear } from './figures.ts'
import { numbersIn } from './numbers.ts'

/** What the source calls something: a cell's text, a column, a key, a heading, a file, or the words of a clause. */
export interface Name {
  text: string
  words: string[]
}

/** A figure of the source with all that names it. */
export interface Slot {
  figure: Figure
  kind: 'cell' | 'key' | 'clause'
  /** What it measures: its column, key or clause. */
  field: Name
  /** Whose it is: the labels of its row, object or sentence. The slots of one record share this list. */
  owners: Name[]
  /** Its heading and its file. */
  scope: Name[]
}

/** The source is parsed only around the places that an answer points to, in blocks of this size. */
export const BLOCK_CHARS = 4000
/** A number that is no year of the last five centuries or of this one. */
const PLAIN_QUANTITY = /^(?!(?:1[5-9]|20)\d\d$)-?\d[\d,.]{0,20}$/
/** A longer cell is running text, and names nothing. */
const MAX_NAME_CHARS = 200
const CLAUSE = /(?:[^\n{},;.，；。]|[,.](?=\d)(?<=\d.)|\.(?=\w)){1,400}|[\n{},;.，；。]/g
const LABEL_LINE = /^(?:#{1,6} .{1,80}|\[[\w. -]{1,60}\]|[^:：]{1,60}[:：])$/
const KEY_REACH = 60

const nameOf = (text: string): Name => ({ text: text.trim(), words: namesIn(text).map(({ word }) => word) })

/** The key that a value at `offset` is assigned to. In `level=warn took=5` only the last word is. */
export function keyBefore(text: string, offset: number): string | undefined {
  const before = text.slice(Math.max(0, offset - KEY_REACH), offset)
  const sign = /[:=：][ *"']{0,12}$/.exec(before)
  if (!sign) return undefined
  const head = before
    .slice(0, sign.index)
    .trimEnd()
    .replace(/["'`*]{1,2}$/, '')
  const words = (head.split(/[^\p{L}\d_ -]/u).at(-1) ?? '').split(' ')
  const first = words.findIndex((word) => /^[\p{L}_]/u.test(word))
  const key = first < 0 ? undefined : words.slice(first).join(' ')
  return before.includes('=') ? key?.split(' ').at(-1) : key
}

/** The figures of a corpus, each with its row and column, key, heading and file. */
export class Slots {
  readonly #corpus: Corpus
  readonly #blocks = new Map<number, Slot[]>()

  constructor(corpus: Corpus) {
    this.#corpus = corpus
  }

  at({ start, end }: Span): Slot | undefined {
    return this.inBlock(Math.floor(start / BLOCK_CHARS)).find(({ figure }) => figure.start < end && figure.end > start)
  }

  inBlock(block: number): Slot[] {
    let slots = this.#blocks.get(block)
    if (!slots) {
      const [start, end] = [block * BLOCK_CHARS, (block + 1) * BLOCK_CHARS]
      // Reading starts early, so that a record at the block's edge has its labels.
      const parts = [
        ...this.#corpus.partsIn({
          start: this.#corpus.lineAround(Math.max(0, start - BLOCK_CHARS / 4)).start,
          end: end + BLOCK_CHARS / 4,
        }),
      ]
      slots = parts
        .flatMap((part) => (this.#corpus.tableAt(part.start) ? this.#cells(part) : this.#text(part)))
        .filter(({ figure }) => figure.start >= start && figure.start < end)
      this.#blocks.set(block, slots)
    }
    return slots
  }

  #scopeAt(offset: number): Name[] {
    const { heading, file } = this.#corpus.scopeAt(offset)
    return [...(heading ? [nameOf(heading)] : []), ...(file ? [{ text: file, words: [file.toLowerCase()] }] : [])]
  }

  #figuresIn({ start, end }: Span): Figure[] {
    const text = this.#corpus.text.slice(start, end)
    return [...numbersIn(text)]
      .filter(({ isSpelled }) => !isSpelled)
      .map((number) => figureOf(text, number))
      .map((figure) => ({ ...figure, start: start + figure.start, end: start + figure.end }))
  }

  #cells(part: Span): Slot[] {
    const corpus = this.#corpus
    const { view, offset } = corpus.originOf(part.start)
    const table = view.tableAt(offset)
    if (!table) return []
    const shift = part.start - offset
    const scope = this.#scopeAt(part.start)
    const columns = corpus.columnsOf(view, table).map(nameOf)
    const rows = [...rowsOf(view.document, table, { start: offset, end: part.end - shift })]
    const ofQuantities = new Set(
      rows.flatMap(({ cells }) => cells.flatMap(({ text }, column) => (PLAIN_QUANTITY.test(text) ? column : []))),
    )
    return rows.flatMap(({ cells }) => {
      const placed = cells.map((cell) => ({ ...cell, start: cell.start + shift, end: cell.end + shift }))
      return this.#row(placed, columns, scope, ofQuantities).filter(
        ({ figure }) => figure.start >= part.start && figure.end <= part.end,
      )
    })
  }

  /** In a column of quantities, 2050 is one too. In any other it is a year, by which the row may go. */
  #row(cells: PlacedCell[], columns: Name[], scope: Name[], ofQuantities?: Set<number>): Slot[] {
    const owners: Name[] = []
    return cells.flatMap((cell, column): Slot[] => {
      const { text, name } = cell
      const [figure] = cell.isRepeat ? [] : this.#figuresIn(cell)
      // The first column is what the row goes by, even where it holds a number.
      const isQuantity = figure && (!isYear(figure) || (!figure.unit && ofQuantities?.has(column)))
      if (isQuantity && (figure.end - figure.start) * 2 >= text.length && (column > 0 || name))
        return [{ figure, kind: 'cell', field: name ? nameOf(name) : (columns[column] ?? nameOf('')), owners, scope }]
      if (text.length <= MAX_NAME_CHARS) owners.push(nameOf(text))
      return []
    })
  }

  /** Plain text may hold rows too, parted by tabs or bars, of which the first names the columns. */
  #text(part: Span): Slot[] {
    let columns: Name[] | undefined
    let start = part.start
    const slots: Slot[] = []
    const lines = this.#corpus.text.slice(part.start, part.end).split('\n')
    const prose = lines.map((line) => {
      const cells = line.split(/[\t|]/).map((text) => {
        const cell = { start, end: start + text.length, text: text.trim() }
        start = cell.end + 1
        return cell
      })
      const isRow = cells.length > 2 && cells[0]?.text !== '' && !/[{};=]/.test(line)
      if (isRow && columns) slots.push(...this.#row(cells, columns, this.#scopeAt(part.start)))
      columns = isRow ? (columns ?? cells.map(({ text }) => nameOf(text))) : undefined
      return isRow ? ' '.repeat(line.length) : line
    })
    return [...slots, ...this.#loose(part, prose.join('\n'))]
  }

  /** A record is what stands in braces, or else a line or a sentence. */
  #loose(part: Span, text: string): Slot[] {
    const slots: Slot[] = []
    const outer: Name[][] = []
    let owners: Name[] = []
    let label: Name[] = []
    for (const { 0: clause, index } of text.matchAll(CLAUSE)) {
      if (clause === '{') {
        outer.push(owners)
        owners = [nameOf(keyBefore(text, index) ?? '')]
      } else if (clause === '}') owners = outer.pop() ?? []
      else if (/^[\n.。;；]$/.test(clause)) owners = outer.length > 0 ? owners : []
      else if (outer.length === 0 && text[index + clause.length] === '\n' && LABEL_LINE.test(clause.trim()))
        label = [nameOf(clause.replace(/[#[\]:：]/g, ''))]
      else {
        const start = part.start + index
        const figures = this.#figuresIn({ start, end: start + clause.length }).filter((each) => !isYear(each))
        const keys = figures.map((figure) => keyBefore(clause, figure.start - start))
        const values = [...clause.matchAll(/[:=] ?["']([^"']{1,60})["']|=(\p{L}[\w-]{0,40})/gu)]
        owners.push(...values.map((value) => nameOf(value[1] ?? value[2] ?? '')))
        if (figures.length === 0 && !/[:=]/.test(clause)) owners.push(nameOf(clause))
        const scope = figures.length > 0 ? [...label, ...this.#scopeAt(start)] : []
        const words = nameOf(clause.replace(/(?<![\d,.])(?!(?:19|20)\d\d\b)\d[\d,.]{0,20}/g, '…'))
        for (const [at, figure] of figures.entries()) {
          const key = keys[at]
          slots.push({ figure, kind: key ? 'key' : 'clause', field: key ? nameOf(key) : words, owners, scope })
        }
      }
    }
    return slots
  }
}
