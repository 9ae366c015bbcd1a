import type { Element, ParentNode } from 'domhandler'
import { type Block, type Content, flatten, note, ours } from '../../documents/blocks.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import { leadsAnywhere } from '../../documents/spell.ts'
import { BlockWriter } from './block-writer.ts'
import type { ClutterFilter } from './clutter.ts'
import { codeBlocks, startsCodeLine } from './code.ts'
import { DrawnTables } from './drawn-tables.ts'
import { formulaOf } from './formulas.ts'
import { needsSpaceBefore, replacementFor } from './inline.ts'
import { type Gap, gapBeforeFigure, Layout } from './layout.ts'
import { isLink, leadsToNextPage, linkBlock, linksIn, pictureLabelIn } from './links.ts'
import { ListLabels } from './lists.ts'
import { type Look, lookOf } from './looks.ts'
import { pagerIn } from './pager.ts'
import { parseHtml } from './parse.ts'
import { type StyleRules, styleRulesOf } from './style-rules.ts'
import { surveyPage } from './survey.ts'
import { TableReader } from './table.ts'
import { TabFinder } from './tabs.ts'
import { BLOCKS, HEADINGS, LISTS, PARAGRAPHS, PREFORMATTED, UNSHOWN } from './tags.ts'
import { elementsIn, textOf, type Visitor, walk } from './tree.ts'

interface Options {
  /** Whether a frame that shows another address is named in the text. */
  namesFrames: boolean
  filter?: ClutterFilter
  /** How many frames and tabs this content lies in. */
  depth?: number
}

/** What is to be done at an element's end. */
type Closer = (() => void) | undefined

/** Each level parses its text again. */
const MAX_FRAME_DEPTH = 4
/** Beside a page's own text, a frame with a longer address is an advertisement with its tracking data. */
const MAX_FRAME_ADDRESS_CHARS = 300

const both = (first: Closer, second: Closer): Closer =>
  first && second
    ? () => {
        first()
        second()
      }
    : (first ?? second)

/** `surveyPage` must have seen the tree. */
export function pageBlocks(root: ParentNode, options: Options): Block[] {
  const reader = new PageReader(root, options)
  walk(root, reader)
  return reader.page.blocks
}

class PageReader implements Visitor {
  readonly page = new BlockWriter()
  readonly #options: Options
  /** One for each open element. */
  readonly #closers: Closer[] = []
  readonly #tables: TableReader[] = []
  readonly #lists: ListLabels[] = []
  readonly #styles: StyleRules
  readonly #layout: Layout
  readonly #drawn: DrawnTables
  #pager: string | undefined
  readonly #tabOf: Map<Element, Element>
  /** These are written before their panels instead. */
  readonly #movedTabs: Set<Element>
  #codeDepth = 0
  #keepsLines = false
  #isStruck = false

  constructor(root: ParentNode, options: Options) {
    this.#options = options
    const tabs = new TabFinder()
    const sheets: string[] = []
    for (const element of elementsIn(root)) {
      if (element.name === 'style' && element.attribs.media !== 'print') sheets.push(textOf(element))
      else tabs.see(element)
    }
    const { looks, layout } = styleRulesOf(sheets)
    this.#styles = looks
    this.#layout = new Layout(layout)
    this.#drawn = new DrawnTables(this.#layout)
    this.#tabOf = tabs.pairs()
    this.#movedTabs = new Set(this.#tabOf.values())
  }

  /** The open cell's, or the page's. A strike reaches into every cell below it. */
  get #writer(): BlockWriter {
    const writer = this.#drawn.writer ?? this.#tables.at(-1)?.writer ?? this.page
    writer.isStruck = this.#isStruck
    return writer
  }

  enter(element: Element): boolean {
    const closeCell = this.#drawn.openCell(element, this.#writer)
    const isOpen = this.#open(element)
    if (closeCell && isOpen) this.#closers.push(both(this.#closers.pop(), closeCell))
    else closeCell?.()
    return isOpen
  }

  #open(element: Element): boolean {
    const { name } = element
    const { filter } = this.#options
    const formula = formulaOf(element)
    if (UNSHOWN.has(name) && formula === undefined && name !== 'iframe') return false
    const isBlock = BLOCKS.has(name)
    if (filter?.admits(element) === false) {
      if (isBlock) this.#writer.breakLine(1)
      if (isBlock && !filter.otherLists.has(element)) this.#notePager(element)
      return this.#keepOnlyLinks(element)
    }
    const tab = this.#tabOf.get(element)
    if (tab) this.#writeLine(note('tab', flatten(this.#blocksApart(tab))), 2)
    const look = lookOf(element, this.#styles)
    if (formula !== undefined) isBlock ? this.#writeLine(formula, 1) : this.#writer.write(formula)
    if (formula !== undefined || this.#movedTabs.has(element) || this.#writeWhole(element, look)) {
      filter?.leave(element)
      return this.#keepOnlyLinks(element)
    }
    if (this.#codeDepth === 0 && !this.#keepsLines && !look.keepsLines) this.#drawn.look(element)
    const close = isBlock ? this.#openBlock(element, look) : this.#openSpaced(element, look)
    this.#closers.push(this.#applyLook(look, close))
    return true
  }

  text(text: string): void {
    if (this.#keepsLines) this.#writer.writeKept(text)
    else this.#writer.write(text)
  }

  leave(element: Element): void {
    this.#closers.pop()?.()
    this.#options.filter?.leave(element)
  }

  /** Page links are clutter, but without them a list would seem to be complete. */
  #notePager(element: Element): void {
    const words = pagerIn(element)
    if (words === undefined || words === this.#pager) return
    this.#pager = words
    this.#writeLine(note('the list has other pages', words), 1)
  }

  #keepOnlyLinks(element: Element): false {
    if (element.firstChild || isLink(element)) for (const link of linksIn(element)) this.page.blocks.push(link)
    return false
  }

  #applyLook({ isStruck, keepsLines }: Look, close: Closer): Closer {
    if (!isStruck && keepsLines === undefined) return close
    const [wasStruck, keptLines] = [this.#isStruck, this.#keepsLines]
    this.#isStruck ||= isStruck
    this.#keepsLines = keepsLines ?? keptLines
    return () => {
      this.#isStruck = wasStruck
      this.#keepsLines = keptLines
      close?.()
    }
  }

  #writeLine(content: Content, breaksBefore: number): void {
    this.#writer.breakLine(breaksBefore)
    this.#writer.write(content)
    this.#writer.breakLine(1)
  }

  #writeFrame({ attribs }: Element): void {
    const href = (attribs['data-src'] ?? attribs.src ?? '').trim()
    if (attribs.srcdoc) {
      const root = parseHtml(attribs.srcdoc)
      surveyPage(root)
      const blocks = this.#blocksApart(root)
      this.#writer.add(blocks.filter(({ kind }) => kind !== 'link'))
      for (const block of blocks) if (block.kind === 'link') this.page.blocks.push(block)
    } else if (this.#options.namesFrames && leadsAnywhere(href) && !href.startsWith('about:')) {
      const name = attribs.title ? [ours('frame: '), { text: attribs.title }] : [ours('frame')]
      if (href.length <= MAX_FRAME_ADDRESS_CHARS)
        this.#writer.write([' ', ...name.map((run) => ({ ...run, href })), ' '])
    }
  }

  #blocksApart(root: ParentNode): Block[] {
    const { namesFrames, depth = 0 } = this.#options
    if (depth >= MAX_FRAME_DEPTH) throw new DocumentFailure({ code: 'nested-too-deep', limit: MAX_FRAME_DEPTH })
    return pageBlocks(root, { namesFrames, depth: depth + 1 })
  }

  /** False for an element whose children are to be visited. */
  #writeWhole(element: Element, look: Look): boolean {
    if (element.name === 'br') this.#writer.breakLine(1)
    else if (element.name === 'iframe') this.#writeFrame(element)
    else if (PREFORMATTED.has(element.name)) this.#writer.add(codeBlocks(element))
    else {
      const replacement = replacementFor(element, look)
      if (replacement === undefined) return false
      this.#writer.write(replacement)
    }
    return true
  }

  #openSpaced(element: Element, look: Look): Closer {
    if (this.#codeDepth > 0 || look.script) return this.#openInline(element, look)
    const writer = this.#writer
    const gap = (): Gap | undefined => this.#layout.gapAround(element)
    writer.markEdge(() => gap() ?? gapBeforeFigure(element))
    return both(this.#openInline(element, look), () => writer.markEdge(gap))
  }

  #openInline(element: Element, { script }: Look): Closer {
    const { name, attribs } = element
    const writer = this.#writer
    if (this.#codeDepth === 0 && !this.#keepsLines && needsSpaceBefore(element)) writer.write(' ')
    if (this.#codeDepth > 0 && startsCodeLine(element)) writer.breakLine(1)
    if (isLink(element)) {
      const close = writer.openLink(attribs.href as string)
      // A run cannot say that it leads to the next page, so that takes a block as well.
      return () => {
        const hasText = close()
        if (leadsToNextPage(element) || !hasText)
          this.page.blocks.push(linkBlock(element, hasText ? textOf(element) : pictureLabelIn(element)))
      }
    }
    if (name === 'rt' || script) return writer.enclose(name === 'rt' ? '(' : ' (', ')')
    if (name === 'q') return writer.enclose('“', '”')
    if (name !== 'code') return undefined
    this.#codeDepth++
    return () => this.#codeDepth--
  }

  #openBlock(element: Element, look: Look): Closer {
    const { name } = element
    const table = this.#drawn.writer ? undefined : this.#tables.at(-1)
    if (table && (name === 'td' || name === 'th')) {
      table.startCell(element)
      return () => table.endCell(element)
    }
    if (table && name === 'tr') {
      table.startRow(element)
      return () => table.endRow()
    }
    if (table && (name === 'thead' || name === 'tbody' || name === 'tfoot')) return () => table.endGroup()

    const writer = this.#writer
    const inList = this.#lists.length > 0
    const breaks = !inList && (PARAGRAPHS.has(name) || HEADINGS.has(name) || name === 'table') ? 2 : 1
    writer.breakLine(breaks)
    const close = this.#drawn.isPart(element) ? undefined : this.#openStructure(element, look, writer)
    return () => {
      close?.()
      writer.breakLine(HEADINGS.has(name) ? 1 : breaks)
    }
  }

  #openStructure(element: Element, { listStyle }: Look, writer: BlockWriter): Closer {
    const { name } = element
    if (name === 'table') {
      this.#tables.push(new TableReader(element, writer))
      return () => this.#tables.pop()?.writeRows()
    }
    if (LISTS.has(name)) {
      this.#lists.push(new ListLabels(element, listStyle))
      return () => this.#lists.pop()
    }
    if (HEADINGS.has(name)) {
      writer.level = Number(name[1])
      return () => {
        writer.level = 0
      }
    }
    if (name === 'li') writer.setLabel(this.#lists.at(-1)?.next(element, listStyle) ?? '-')
    else if (name !== 'blockquote' && name !== 'dd') return undefined
    const outer = writer.within
    writer.within = [...outer, name === 'blockquote' ? 'quote' : 'item']
    return () => {
      if (name === 'li') writer.setLabel(undefined)
      writer.within = outer
    }
  }
}
