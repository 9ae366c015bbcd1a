/** Reads the paragraphs, lists, tables and drawings that all three kinds of OpenDocument file are made of. */

import { posix } from 'node:path'
import { escapeUTF8 } from 'entities'
import {
  type Block,
  type Content,
  flatten,
  type Inline,
  note,
  ours,
  plainText,
  type Run,
} from '../../../documents/blocks.ts'
import { fragmentBlocks } from '../../html/fragment.ts'
import { commentLine } from '../comments.ts'
import type { Sheet } from '../excel/sheet-cells.ts'
import { sheetTable } from '../excel/sheet-table.ts'
import { isBlank, onOneLine, runsOf } from '../inlines.ts'
import { child, childrenNamed, descendants, isTrue, type OfficePackage, type XmlElement } from '../open-xml.ts'
import { type Pictures, shownBlocks, sizeFromLengths } from '../pictures.ts'
import { nested } from '../shared-blocks.ts'
import { drawnIn } from '../word/symbol-text.ts'
import { type Counts, type Look, MAX_LEVELS, OUTLINE, Styles } from './styles.ts'
import { TableFiller } from './table.ts'
import { readXml, TEXT, textIn } from './xml.ts'

/** Deleted text, templates, scripts and stored copies of list numbers. */
const UNSHOWN = /^(?:tracked-changes|forms|script|binary-data|number|index-title-template)$/
const BLOCKS = new Set(['p', 'h', 'list', 'table'])
/** A longer run of spaces only pushes text across the page. */
const MAX_SPACES = 80

export class TextReader {
  readonly styles = new Styles()
  readonly tables = new TableFiller()
  readonly footnotes: Block[][] = []
  /** Those met so far. The caller takes them out, and decides where they go. */
  readonly comments: Inline[][] = []
  /** Without it, as in a spreadsheet, a picture leaves only its description. */
  pictures?: Pictures
  readonly #file: OfficePackage
  /** By the id of a list and by the name of its style, since a later list may go on from either. */
  readonly #counts = new Map<string | undefined, Counts>()

  constructor(file: OfficePackage) {
    this.#file = file
  }

  /** `outer` is the look of the cell that they stand in. */
  blocksOf(elements: XmlElement[] = [], outer: Look = {}): Block[] {
    const blocks: Block[] = []
    for (const block of elements.flatMap((element) => this.#blocksOfOne(element, outer))) {
      const last = blocks.at(-1)
      if (block.kind === 'code' && last?.kind === 'code') last.text += `\n${block.text}`
      else blocks.push(isQuoted(block) && isQuoted(last) ? { ...block, isTight: true } : block)
    }
    return blocks
  }

  #blocksOfOne(element: XmlElement, outer: Look): Block[] {
    const { name, children } = element
    if (name === 'p' || name === 'h') return this.#paragraph(element, outer)
    if (name === 'list') return this.#list(element)
    if (name === 'table') return this.#table(element)
    if (name === 'frame') return this.#frame(element)
    if (name === 'annotation') this.#addComment(element)
    else if (children.length > 0 && !UNSHOWN.test(name)) return this.blocksOf(children, outer)
    return []
  }

  #paragraph(element: XmlElement, outer: Look, isInList = false): Block[] {
    const { name, attributes } = element
    const look = this.styles.lookOf('paragraph', attributes['style-name'], outer)
    const content: Run[] = []
    const anchored: Block[] = []
    this.#addRuns(element, look, content, anchored)
    // A code block cannot show raised or struck text.
    if (look.role === 'code' && !content.some(({ script, isStruck, isOurs }) => script || isStruck || isOurs))
      return [{ kind: 'code', text: plainText(content) }, ...anchored]
    if (isBlank(content)) return anchored
    if (name === 'p')
      return [{ kind: 'text', content, ...(look.role === 'quote' && { within: ['quote'] }) }, ...anchored]
    const level = Math.min(Math.max(Math.floor(Number(attributes['outline-level'])) || 1, 1), MAX_LEVELS)
    const counts = this.#counts.get(OUTLINE) ?? []
    this.#counts.set(OUTLINE, counts)
    const isNumbered = !isInList && !isTrue(attributes['is-list-header'])
    const label = isNumbered && this.styles.nextLabel(OUTLINE, counts, level - 1, attributes['start-value'])
    return [{ kind: 'heading', level, content: onOneLine([label ? `${label} ` : '', ...content]) }, ...anchored]
  }

  /** `anchored` gets the text boxes, charts and shapes that hang on the paragraph. */
  #addRuns(parent: XmlElement, look: Look, runs: Run[], anchored: Block[]): void {
    const { script, isStruck, href, font, isHidden } = look
    const write = (text: string): void => void (isHidden || runs.push({ text, script, isStruck, href }))
    for (const element of parent.children) {
      const { name, attributes } = element
      if (name === TEXT) {
        const text = element.text.replace(/[ \t\r\n]+/g, ' ')
        write(drawnIn(font, runs.length === 0 && text[0] === ' ' ? text.slice(1) : text))
      } else if (name === 's') write(' '.repeat(Math.min(Math.max(Number(attributes.c) || 1, 1), MAX_SPACES)))
      else if (name === 'tab') write(look.role === 'code' ? '\t' : ' ')
      else if (name === 'line-break') write('\n')
      else if (name === 'ruby-text') write(`(${textIn(element)})`)
      else if (name === 'annotation') this.#addComment(element)
      else if (name === 'note') {
        if (!isHidden)
          runs.push(ours(`[^${this.footnotes.push(this.blocksOf(child(element, 'note-body')?.children))}]`))
      } else if (name === 'frame' || BLOCKS.has(name) || 'anchor-type' in attributes) {
        const blocks = this.#blocksOfOne(element, {})
        // A picture or a formula stays in its sentence.
        const isInline = name === 'frame' && !child(element, 'text-box') && blocks.every(({ kind }) => kind === 'text')
        if (isInline) runs.push(...runsOf(flatten(blocks)))
        else for (const block of blocks) anchored.push(block)
      } else if (!UNSHOWN.test(name)) {
        const inner = this.styles.lookOf('text', attributes['style-name'], look)
        this.#addRuns(element, name === 'a' ? { ...inner, href: attributes.href } : inner, runs, anchored)
      }
    }
  }

  #addComment(element: XmlElement): void {
    this.comments.push(commentLine(flatten(this.blocksOf(element.children)), textIn(child(element, 'creator'))))
  }

  #list(list: XmlElement, outer?: { style?: string; counts: Counts; level: number }): Block[] {
    const {
      id,
      'style-name': style = outer?.style,
      'continue-list': earlier,
      'continue-numbering': goesOn,
    } = list.attributes
    const continued = earlier ? this.#counts.get(`#${earlier}`) : isTrue(goesOn) ? this.#counts.get(style) : undefined
    const counts = outer?.counts ?? continued ?? []
    const level = outer ? Math.min(outer.level + 1, MAX_LEVELS - 1) : 0
    this.#counts.set(style, counts).set(`#${id}`, counts)
    const items = list.children.filter(({ name }) => name !== TEXT)
    return items.flatMap(({ name, attributes, children }, index) => {
      const opening = children.find((one) => BLOCKS.has(one.name))?.name
      // An item that only holds a deeper list takes no number, and neither does a list's header.
      const isLabelled = name === 'list-item' && opening !== 'list'
      const label = isLabelled
        ? (this.styles.nextLabel(style, counts, level, attributes['start-value']) ?? '-')
        : undefined
      const blocks = children.flatMap((one) => {
        if (one.name === 'list') return this.#list(one, { style, counts, level })
        return one.name === 'h' ? this.#paragraph(one, {}, true) : this.#blocksOfOne(one, {})
      })
      const [first] = blocks
      if (first?.kind !== 'heading') return nested(blocks, 'item', index > 0, label)
      return blocks.with(0, {
        ...first,
        content: [label && label !== '-' ? `${label} ` : '', ...runsOf(first.content)],
      })
    })
  }

  #table(table: XmlElement, contentOf = (cell: XmlElement): Content => flatten(this.blocksOf(cell.children))): Block[] {
    const sheet: Sheet = { cells: new Map(), merges: [] }
    const group = table.children.find(({ name }) => name === 'table-header-rows' || name === 'table-row')
    sheet.headerRow = childrenNamed(group, 'table-row').length
    for (const row of descendants(table, 'table-row')) this.tables.addRow(sheet, row, contentOf)
    const block = sheetTable(sheet)
    return [{ ...block, rows: Array.from(block.rows, ({ cells }) => ({ cells })) }]
  }

  /** A frame holds one thing, and may add a picture of it for programs that cannot show it. */
  #frame(frame: XmlElement): Block[] {
    const body = frame.children.filter(({ name }) => name === 'text-box' || name === 'table')
    if (body.length > 0) return this.blocksOf(body)
    const object = child(frame, 'object')
    const shown = object ? this.#object(object) : []
    if (shown.length > 0) return shown
    const alt = onOneLine(textIn(child(frame, 'title')) || textIn(child(frame, 'desc')))
    const { width, height } = frame.attributes
    // A drawing such as an SVG is followed by its likeness in pixels.
    const source = childrenNamed(frame, 'image').at(-1)?.attributes.href
    const picture = shownBlocks(
      this.pictures?.show({ source, description: plainText(alt), size: sizeFromLengths(width, height) }) ?? {
        mark: alt.length > 0 ? note('image', alt) : [],
        blocks: [],
      },
    )
    return [...picture, ...this.blocksOf(child(frame, 'image')?.children)]
  }

  /** A formula, a spreadsheet, or a chart, which keeps its values in a table of its own. */
  #object(object: XmlElement): Block[] {
    const root = readXml(this.#file, posix.join(object.attributes.href ?? '#', 'content.xml')) ?? child(object, 'math')
    if (root?.name === 'math') return fragmentBlocks(markupOf(root))
    const chart = child(root, 'body', 'chart', 'chart')
    if (!chart)
      return childrenNamed(child(root, 'body', 'spreadsheet'), 'table').flatMap((table): Block[] => [
        { kind: 'text', content: note('embedded sheet', table.attributes.name) },
        ...this.#table(table),
      ])
    const title = onOneLine(textIn(child(chart, 'title')))
    return [
      { kind: 'text', content: [ours('Chart: '), ...title] },
      ...this.#table(chart, (cell) => descendants(cell, 'p').map(textIn).join(' ')),
    ]
  }
}

const isQuoted = (block: Block | undefined): boolean => block?.kind === 'text' && block.within?.[0] === 'quote'

const markupOf = ({ name, text, attributes, children }: XmlElement): string => {
  if (name === TEXT) return escapeUTF8(text)
  const pairs = Object.entries(attributes).map(([key, value = '']) => ` ${key}="${escapeUTF8(value)}"`)
  return `<${name}${pairs.join('')}>${children.map(markupOf).join('')}</${name}>`
}
