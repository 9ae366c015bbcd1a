import { type Element, isTag, isText } from 'domhandler'
import { wordSet } from '../../common/text.ts'
import type { Block, Cell, Row } from '../../documents/blocks.ts'
import { BlockWriter } from './block-writer.ts'
import { iconsIn } from './icons.ts'
import { isOneFigure, type Layout, laysOutChildren } from './layout.ts'
import { contentsOf, Holds } from './survey.ts'
import { contentOf } from './table.ts'
import { BLOCKS, HEADINGS, UNSHOWN } from './tags.ts'
import { classesOf, elementsIn, textOf, walk } from './tree.ts'

/** A cell with no element stands for a column that its row skips. */
type Place = { element?: Element; columns?: number; rows?: number }
type Places = Place[][]

const TABLE_ROLES = wordSet('table grid treegrid')
const CELL_ROLES = wordSet('cell gridcell columnheader rowheader')
const NEVER_ROWS = wordSet('a p button label select svg ol dl table thead tbody tfoot tr td th h1 h2 h3 h4 h5 h6')
const GROUP_NAME = /head|body|group|rows/i
const ROW_NAME = /(?:^|[\s_-])(?:row|tr)(?:\s|$)|Row(?:\s|$)/
const STRIPE = /odd|even|^bg-|^alt$/
const HEADER_NAME = /head|(?:^|[\s_-])th(?:\s|$)|bold/i
const NOT_IN_CELLS = Holds.title | Holds.main | Holds.table | Holds.code
/** With more than this, it is a card or a column of the page. */
const MAX_CELL = { chars: 200, blocks: 2 }
/** A sum with its unit, or a date. */
const MAX_VALUE_CHARS = 24
const MAX_COLUMNS = 100
/** Two blocks that look alike may be chance. */
const MIN_LIKE_ROWS = 3
const MAX_LINK_SHARE = 0.8

/** Tables that a page draws without `<table>`: by ARIA roles, by `display`, as a grid, or as rows of like cells. */
export class DrawnTables {
  /** That of the open cell. */
  writer: BlockWriter | undefined
  readonly #layout: Layout
  readonly #cells = new Map<Element, (page: BlockWriter, content: Cell['content']) => void>()
  /** Rows, and the elements that group them. */
  readonly #parts = new Set<unknown>()

  constructor(layout: Layout) {
    this.#layout = layout
  }

  /** True for a row, a group of rows, or a list item that is a cell. None of these is written as a list. */
  isPart(element: Element): boolean {
    return this.#parts.has(element) || (element.name === 'li' && this.#cells.has(element))
  }

  /** Finds the tables whose rows or cells this element holds. */
  look(element: Element): void {
    if (this.writer || this.#parts.has(element) || NEVER_ROWS.has(element.name)) return
    if (TABLE_ROLES.has(element.attribs.role ?? '')) {
      const places = byRoles(element)
      if (places.some((row) => row.length > 1)) {
        this.#add(element, places)
        return
      }
    }
    const children = childrenOf(element)
    if (children.length < 2) return
    const grid = children.length > 3 ? this.#byGrid(element, children) : undefined
    for (const places of grid ? [grid] : this.#byRows(children)) this.#add(element, places)
  }

  /** If the element is a cell, text goes to `writer` until the returned function is called. */
  openCell(element: Element, page: BlockWriter): (() => void) | undefined {
    const fill = this.#cells.get(element)
    if (!fill) return undefined
    const writer = new BlockWriter()
    this.writer = writer
    return () => {
      if (contentsOf(element).chars === 0 && writer.blocks.length === 0) writer.write(iconsIn(element))
      this.writer = undefined
      fill(page, contentOf(writer.blocks))
    }
  }

  /** A row joins its table with its first text, so that one dropped as clutter leaves nothing behind. */
  #add(holder: Element, places: Places): void {
    const rows: Row[] = []
    const table: Block = { kind: 'table', rows, headerRows: hasHeader(places) ? 1 : 0 }
    for (const row of places) {
      const cells = row.map((place): Cell => ({ content: '', columns: place.columns ?? 1, rows: place.rows ?? 1 }))
      for (const [index, { element }] of row.entries()) {
        if (!element) continue
        for (let up = element.parent; up && up !== holder && !this.#parts.has(up); up = up.parent) this.#parts.add(up)
        this.#cells.set(element, (page, content) => {
          if (content === '') return
          ;(cells[index] as Cell).content = content
          if (rows.length === 0) {
            page.breakLine(2)
            page.add([table])
            page.breakLine(2)
          }
          if (rows.at(-1)?.cells !== cells) rows.push({ cells })
        })
      }
    }
  }

  #byGrid(grid: Element, children: Element[]): Places | undefined {
    const { columns = 0 } = this.#layout.boxOf(grid)
    if (columns < 2 || !isRow(grid, children) || children.some((each) => contentsOf(each).blocks > 1)) return undefined
    const places: Places = []
    let free = 0
    for (const element of children) {
      const span = Math.min(columns, this.#layout.boxOf(element).span)
      if (!(span >= 1)) return undefined
      if (span > free) {
        places.push([])
        free = columns
      }
      places.at(-1)?.push({ element, columns: span })
      free -= span
    }
    // A grid of like items, such as a list of features, has no columns to keep.
    return free === 0 && places.length > 1 && isData(places) && (hasValues(places) || isMarkedHeader(places))
      ? places
      : undefined
  }

  #byRows(children: Element[]): Places[] {
    const runs: Element[][][] = []
    for (const row of children.flatMap(rowsIn)) {
      const run = runs.at(-1)
      if (run?.[0]?.length === row.length) run.push(row)
      else runs.push([row])
    }
    return runs.flatMap((run) => {
      const cell = run.at(-1)?.[0]
      if (!cell || run.length < 2) return []
      const row = cell.parent as Element
      const box = this.#layout.boxOf(row)
      const places = run.map((cells) => cells.map((element) => ({ element })))
      const isDeclared = box.display === 'table-row' || row.attribs.role === 'row'
      if (isDeclared || this.#layout.boxOf(cell).display === 'table-cell') return isData(places) ? [places] : []
      if (run.length < MIN_LIKE_ROWS || !areAlike(run.slice(1)) || !isData(places)) return []
      const isLaidOut = laysOutChildren(box) || ROW_NAME.test(row.attribs.class ?? '')
      const isWide =
        (run[0] ?? []).filter((_cell, column) => run.some((cells) => contentsOf(cells[column] as Element).chars > 0))
          .length > 2
      const isTable = isLaidOut
        ? hasValues(places) || isMarkedHeader(places) || (isWide && box.columns !== undefined)
        : isWide && hasValues(places) && (BLOCKS.has(cell.name) || hasHeader(places))
      return isTable ? [places] : []
    })
  }
}

const childrenOf = ({ children }: Element): Element[] =>
  children.filter((node): node is Element => isTag(node) && !UNSHOWN.has(node.name) && node.name !== 'template')

const isRow = (element: Element, cells: Element[]): boolean =>
  cells.length > 1 &&
  !NEVER_ROWS.has(element.name) &&
  cells.every((cell) => {
    const { chars, blocks, holds } = contentsOf(cell)
    return chars <= MAX_CELL.chars && blocks <= MAX_CELL.blocks && !(holds & NOT_IN_CELLS) && cell.name !== 'br'
  }) &&
  !element.children.some((node) => isText(node) && node.data.trim() !== '')

/** The cells of a row, or of each row in a group. Anything else gives one row with no cells, which ends a table. */
function rowsIn(element: Element): Element[][] {
  if (NEVER_ROWS.has(element.name)) return [[]]
  const children = childrenOf(element)
  const width = children[0] ? childrenOf(children[0]).length : 0
  const mayBeGroup = width > 2 || children.length === 1 || GROUP_NAME.test(element.attribs.class ?? '')
  if (width > 1 && mayBeGroup && !element.children.some((node) => isText(node) && node.data.trim() !== '')) {
    const rows = children.map(childrenOf)
    if (rows.every((cells, index) => cells.length === width && isRow(children[index] as Element, cells))) return rows
  }
  return [children.length <= MAX_COLUMNS && isRow(element, children) ? children : []]
}

/** Most rows have one tag and one first class. A row of totals or a marked row may differ. */
function areAlike(rows: Element[][]): boolean {
  const kinds = Map.groupBy(rows, ([cell]) => {
    const row = cell?.parent as Element
    return `${row.name} ${classesOf(row).find((name) => !STRIPE.test(name)) ?? ''}`
  })
  return [...kinds.values()].some(({ length }) => length * 2 > rows.length)
}

function withRole(root: Element, matches: (role: string) => boolean): Element[] {
  const found: Element[] = []
  walk(root, {
    enter(element) {
      const role = element.attribs.role ?? ''
      return matches(role) ? found.push(element) < 0 : !TABLE_ROLES.has(role)
    },
    text() {},
    leave() {},
  })
  return found
}

function byRoles(table: Element): Places {
  if (contentsOf(table).holds & (Holds.table | Holds.title | Holds.main)) return []
  const count = (written = ''): number => Math.min(MAX_COLUMNS, Math.max(1, Number.parseInt(written, 10) || 1))
  const rows = withRole(table, (role) => role === 'row')
  const spansRows = elementsIn(table).some(({ attribs }) => attribs['aria-rowspan'])
  return rows.map((row) => {
    const named = withRole(row, (role) => CELL_ROLES.has(role))
    const places: Place[] = []
    let column = 1
    for (const element of named.length > 0 ? named : childrenOf(row)) {
      const { attribs } = element
      // A column that a cell from above covers is skipped already.
      for (; !spansRows && column < count(attribs['aria-colindex']); column++) places.push({})
      places.push({ element, columns: count(attribs['aria-colspan']), rows: count(attribs['aria-rowspan']) })
      column += count(attribs['aria-colspan'])
    }
    return places
  })
}

const wordsOf = (place: Place | undefined): string => (place?.element ? textOf(place.element).trim() : '')

/** Not a menu, nor cards with headings, nor prices that are each cut into parts. */
function isData(places: Places): boolean {
  const cells = places.flat().flatMap(({ element }) => element ?? [])
  const total = (key: 'chars' | 'linkChars'): number => cells.reduce((all, cell) => all + contentsOf(cell)[key], 0)
  const last = (places.at(-1) ?? []).map(wordsOf)
  return (
    total('linkChars') < total('chars') * MAX_LINK_SHARE &&
    !cells.some((cell) => [cell, ...childrenOf(cell)].some(({ name }) => HEADINGS.has(name))) &&
    !last.some((words, index) => index > 0 && isOneFigure(last[index - 1] ?? '', words))
  )
}

function isValue(place: Place | undefined): boolean {
  const words = wordsOf(place)
  return words.length <= MAX_VALUE_CHARS && /[\p{Nd}✓✔✗✘]/u.test(words)
}

/** Whether values fill at least half of some column, below the first row. */
const hasValues = ([first = [], ...body]: Places): boolean =>
  first.some((_place, column) => body.filter((row) => isValue(row[column])).length * 2 >= body.length)

function isMarkedHeader(places: Places): boolean {
  const isMarked = ({ element }: Place): boolean =>
    !element ||
    contentsOf(element).chars === 0 ||
    element.attribs.role === 'columnheader' ||
    element.name === 'b' ||
    element.name === 'strong' ||
    [element, element.parent, element.parent?.parent].some((each) =>
      HEADER_NAME.test((each as Element | undefined)?.attribs?.class ?? ''),
    )
  return Boolean(places[0]?.every(isMarked) && !places.at(-1)?.every(isMarked))
}

/** Column names are marked as such, or are words above values. */
function hasHeader(places: Places): boolean {
  const [first = []] = places
  const isFigure = (place: Place): boolean => isValue(place) && !/\p{L}/u.test(wordsOf(place))
  const isYear = (place: Place): boolean => /^(?:19|20)\d\d$/.test(wordsOf(place))
  if (isMarkedHeader(places)) return true
  if (first.some((place) => isFigure(place) && !isYear(place))) return false
  return first.length > 2 && hasValues(places) && (!first.some(isValue) || first.slice(1).every(isYear))
}
