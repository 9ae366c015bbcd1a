import type { Element, ParentNode } from 'domhandler'
import type { Table } from '../../documents/document.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import { absoluteAddress, type LinkOptions } from '../links.ts'
import type { ClutterFilter } from './clutter.ts'
import { fencedCode, startsCodeLine } from './code.ts'
import { formulaOf } from './formulas.ts'
import { iconsIn } from './icons.ts'
import { needsSpaceBefore, replacementFor } from './inline.ts'
import { ListLabels } from './lists.ts'
import { type Look, lookOf } from './looks.ts'
import { parseHtml } from './parse.ts'
import { StyleRules } from './style-rules.ts'
import { contentsOf, Holds, surveyPage } from './survey.ts'
import { TableWriter } from './table.ts'
import { TabFinder } from './tabs.ts'
import { BLOCKS, HEADINGS, LISTS, PARAGRAPHS, PREFORMATTED, UNSHOWN } from './tags.ts'
import { elementsIn, textOf, type Visitor, walk } from './tree.ts'
import { Writer } from './writer.ts'

interface RenderedPage {
  text: string
  headings: Writer['headings']
  tables: Table[]
}

type Closer = (() => void) | undefined

/** Each level parses its text again. */
const MAX_FRAME_DEPTH = 4
/** Beside a page's own text, a frame with a longer address is an advertisement with its tracking data. */
const MAX_FRAME_ADDRESS_CHARS = 300

/** Markdown's structure without its emphasis or escapes, so that a phrase on the page is that phrase in the text. */
export function renderPage(root: ParentNode, options: LinkOptions, filter?: ClutterFilter): RenderedPage {
  const renderer = new Renderer(root, options, filter)
  walk(root, renderer)
  const { text, headings } = renderer.page
  return { text, headings, tables: renderer.pageTables.sort((a, b) => a.start - b.start) }
}

class Renderer implements Visitor {
  readonly page = new Writer()
  readonly pageTables: Table[] = []
  readonly #options: LinkOptions
  readonly #filter: ClutterFilter | undefined
  /** One for each open element. */
  readonly #closers: Closer[] = []
  readonly #tables: TableWriter[] = []
  readonly #lists: ListLabels[] = []
  readonly #styles = new StyleRules()
  readonly #tabOf: Map<Element, Element>
  /** These are written before their panels instead. */
  readonly #movedTabs: Set<Element>
  readonly #frameDepth: number
  #codeDepth = 0
  #keepsLines = false
  #isStruck = false
  /** Closes the stretch of struck text that is being written. One never spans lines or cells. */
  #closeStrike: Closer

  constructor(root: ParentNode, options: LinkOptions, filter: ClutterFilter | undefined, frameDepth = 0) {
    this.#options = options
    this.#filter = filter
    this.#frameDepth = frameDepth
    const tabs = new TabFinder()
    for (const element of elementsIn(root)) {
      if (element.name === 'style' && element.attribs.media !== 'print') this.#styles.add(textOf(element))
      else tabs.see(element)
    }
    this.#tabOf = tabs.pairs()
    this.#movedTabs = new Set(this.#tabOf.values())
  }

  get #writer(): Writer {
    return this.#tables.at(-1)?.writer ?? this.page
  }

  enter(element: Element): boolean {
    const { name } = element
    const formula = formulaOf(element)
    if (UNSHOWN.has(name) && formula === undefined && name !== 'iframe') return false
    const isBlock = BLOCKS.has(name)
    if (isBlock) this.#endStrike()
    if (this.#filter?.admits(element) === false) {
      if (isBlock) this.#writer.breakLine(1)
      return false
    }
    const tab = this.#tabOf.get(element)
    if (tab) this.#writeTab(tab)
    const look = lookOf(element, this.#styles)
    if (formula !== undefined) this.#writeFormula(formula, isBlock)
    if (formula !== undefined || this.#movedTabs.has(element) || this.#writeWhole(element, look)) {
      this.#filter?.leave(element)
      return false
    }
    const close = isBlock ? this.#openBlock(element, look) : this.#openInline(element, look)
    this.#closers.push(this.#applyLook(look, isBlock, close))
    return true
  }

  text(text: string): void {
    this.#startStrike()
    if (this.#keepsLines) this.#writer.writeKept(text)
    else this.#writer.write(text)
  }

  leave(element: Element): void {
    if (BLOCKS.has(element.name)) this.#endStrike()
    this.#closers.pop()?.()
    this.#filter?.leave(element)
  }

  #applyLook({ isStruck, keepsLines }: Look, isBlock: boolean, close: Closer): Closer {
    if (!isStruck && keepsLines === undefined) return close
    const [wasStruck, keptLines] = [this.#isStruck, this.#keepsLines]
    this.#isStruck ||= isStruck
    this.#keepsLines = keepsLines ?? keptLines
    if (!isBlock) this.#startStrike()
    return () => {
      if (!wasStruck) this.#endStrike()
      this.#isStruck = wasStruck
      this.#keepsLines = keptLines
      close?.()
    }
  }

  #startStrike(): void {
    if (this.#isStruck) this.#closeStrike ??= this.#writer.open('~~').bind(null, '~~')
  }

  #endStrike(): void {
    this.#closeStrike?.()
    this.#closeStrike = undefined
  }

  #writeFormula(formula: string, isBlock: boolean): void {
    if (isBlock) this.#writer.breakLine(1)
    this.#startStrike()
    this.#writer.write(formula)
    if (isBlock) this.#writer.breakLine(1)
  }

  #writeTab(tab: Element): void {
    this.#writer.breakLine(2)
    this.#writer.write(`[tab: ${this.#textApart(tab, this.#frameDepth + 1)}]`)
    this.#writer.breakLine(1)
  }

  #writeFrame({ attribs }: Element): void {
    const { links, baseUrl } = this.#options
    const writer = this.#writer
    if (attribs.srcdoc) {
      const root = parseHtml(attribs.srcdoc)
      surveyPage(root)
      const text = this.#textApart(root, this.#frameDepth + 1)
      if (text !== '') writer.writeLines([text])
      return
    }
    const source = attribs['data-src'] ?? attribs.src ?? ''
    const address = links && !source.startsWith('about:') ? absoluteAddress(source, baseUrl) : undefined
    if (address && address.length <= MAX_FRAME_ADDRESS_CHARS)
      writer.write(` [frame${attribs.title ? `: ${attribs.title}` : ''}](${address}) `)
  }

  #textApart(root: ParentNode, depth: number): string {
    if (depth > MAX_FRAME_DEPTH) throw new DocumentFailure({ code: 'nested-too-deep', limit: MAX_FRAME_DEPTH })
    const renderer = new Renderer(root, this.#options, undefined, depth)
    walk(root, renderer)
    return renderer.page.text
  }

  #writeWhole(element: Element, look: Look): boolean {
    const writer = this.#writer
    if (element.name === 'br') writer.breakLine(1)
    else if (element.name === 'iframe') this.#writeFrame(element)
    else if (PREFORMATTED.has(element.name)) {
      const lines = fencedCode(element)
      // A line break would end the row, so in a cell each space of indentation is made one that nothing trims.
      writer.writeLines(
        writer === this.page
          ? lines
          : lines.slice(1, -1).map((code) => code.replace(/^ +/gm, (spaces) => '&nbsp;'.repeat(spaces.length))),
      )
    } else {
      const replacement = replacementFor(element, look)
      if (replacement === undefined) return false
      this.#startStrike()
      writer.write(replacement)
    }
    return true
  }

  #openInline(element: Element, { script }: Look): Closer {
    const { name, attribs } = element
    const writer = this.#writer
    if (this.#codeDepth === 0 && !this.#keepsLines && needsSpaceBefore(element)) writer.space()
    if (this.#codeDepth > 0 && startsCodeLine(element)) writer.breakLine(1)
    const wrap = (opening: string, closing: string): Closer => writer.open(opening).bind(null, closing)
    if (name === 'a' && this.#options.links) {
      const address = absoluteAddress(attribs.href ?? '', this.#options.baseUrl)
      return address === undefined ? undefined : wrap('[', `](${address})`)
    }
    if (name === 'rt' || script) return wrap(name === 'rt' ? '(' : ' (', ')')
    if (name === 'q') return wrap('“', '”')
    if (name !== 'code') return undefined
    this.#codeDepth++
    return () => this.#codeDepth--
  }

  #openBlock(element: Element, look: Look): Closer {
    const { name } = element
    const table = this.#tables.at(-1)
    if (table && (name === 'td' || name === 'th')) {
      table.startCell(element)
      return () => {
        const { chars, holds } = contentsOf(element)
        const isBlank = chars === 0 && !(holds & Holds.table) && table.writer !== this.page && table.writer.text === ''
        if (isBlank) table.writer.write(iconsIn(element))
        table.endCell()
      }
    }
    if (table && name === 'tr') {
      table.startRow(element)
      return () => table.endRow()
    }
    if (table && (name === 'thead' || name === 'tbody' || name === 'tfoot')) return () => table.endSection()

    const writer = this.#writer
    const inList = this.#lists.length > 0
    const breaks = !inList && (PARAGRAPHS.has(name) || HEADINGS.has(name) || name === 'table') ? 2 : 1
    writer.breakLine(breaks)
    const close = this.#openStructure(element, look, writer)
    return () => {
      close?.()
      writer.breakLine(HEADINGS.has(name) ? 1 : breaks)
    }
  }

  #openStructure(element: Element, { listStyle }: Look, writer: Writer): Closer {
    const { name } = element
    if (name === 'table') {
      const opened = new TableWriter(element, writer)
      this.#tables.push(opened)
      return () => {
        this.#tables.pop()
        opened.endRow()
        if (opened.table && writer === this.page) this.pageTables.push(opened.table)
      }
    }
    if (LISTS.has(name)) {
      this.#lists.push(new ListLabels(element, listStyle))
      return () => this.#lists.pop()
    }
    if (HEADINGS.has(name) && writer === this.page) {
      writer.markHeading(Number(name[1]))
      return () => writer.dropMarker()
    }
    if (name === 'li') writer.mark(this.#lists.at(-1)?.next(element, listStyle) ?? '- ')
    else if (name !== 'blockquote' && name !== 'dd') return undefined
    writer.indent(name === 'blockquote' ? '> ' : '  ')
    return () => {
      if (name === 'li') writer.dropMarker()
      writer.outdent()
    }
  }
}
