import type { Element, ParentNode } from 'domhandler'
import type { Table } from '../../documents/document.ts'
import { absoluteAddress, type LinkOptions } from '../links.ts'
import type { ClutterFilter } from './clutter.ts'
import { fencedCode } from './code.ts'
import { needsSpaceBefore, replacementFor } from './inline.ts'
import { TableWriter } from './table.ts'
import { BLOCKS, HEADINGS, LISTS, PARAGRAPHS, PREFORMATTED, UNSHOWN } from './tags.ts'
import { type Visitor, walk } from './tree.ts'
import { Writer } from './writer.ts'

export interface RenderedPage {
  text: string
  headings: Writer['headings']
  tables: Table[]
}

type Closer = (() => void) | undefined

/** Markdown's structure without its emphasis or escapes, so that a phrase on the page is that phrase in the text. */
export function renderPage(root: ParentNode, options: LinkOptions, filter?: ClutterFilter): RenderedPage {
  const renderer = new Renderer(options, filter)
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
  /** The next number of each open list, or NaN for bullets. */
  readonly #listNumbers: number[] = []
  #codeDepth = 0

  constructor(options: LinkOptions, filter: ClutterFilter | undefined) {
    this.#options = options
    this.#filter = filter
  }

  get #writer(): Writer {
    return this.#tables.at(-1)?.writer ?? this.page
  }

  enter(element: Element): boolean {
    if (UNSHOWN.has(element.name)) return false
    if (this.#filter?.admits(element) === false) {
      if (BLOCKS.has(element.name)) this.#writer.breakLine(1)
      return false
    }
    if (this.#writeWhole(element)) {
      this.#filter?.leave(element)
      return false
    }
    this.#closers.push(BLOCKS.has(element.name) ? this.#openBlock(element) : this.#openInline(element))
    return true
  }

  text(text: string): void {
    this.#writer.write(text)
  }

  leave(element: Element): void {
    this.#closers.pop()?.()
    this.#filter?.leave(element)
  }

  #writeWhole(element: Element): boolean {
    const writer = this.#writer
    if (element.name === 'br') writer.breakLine(1)
    else if (PREFORMATTED.has(element.name)) {
      const lines = fencedCode(element)
      // A line break would end the row, so in a cell each space of indentation is made one that nothing trims.
      writer.writeLines(
        writer === this.page
          ? lines
          : lines.slice(1, -1).map((code) => code.replace(/^ +/gm, (spaces) => '&nbsp;'.repeat(spaces.length))),
      )
    } else {
      const replacement = replacementFor(element)
      if (replacement === undefined) return false
      writer.write(replacement)
    }
    return true
  }

  #openInline(element: Element): Closer {
    const { name, attribs } = element
    const writer = this.#writer
    if (this.#codeDepth === 0 && needsSpaceBefore(element)) writer.space()
    const wrap = (opening: string, closing: string): Closer => writer.open(opening).bind(null, closing)
    if (name === 'a' && this.#options.links) {
      const address = absoluteAddress(attribs.href ?? '', this.#options.baseUrl)
      return address === undefined ? undefined : wrap('[', `](${address})`)
    }
    if (name === 'del' || name === 's' || name === 'strike') return wrap('~~', '~~')
    if (name === 'rt' || name === 'sup' || name === 'sub') return wrap(name === 'rt' ? '(' : ' (', ')')
    if (name === 'q') return wrap('“', '”')
    if (name !== 'code') return undefined
    this.#codeDepth++
    return () => this.#codeDepth--
  }

  #openBlock(element: Element): Closer {
    const { name } = element
    const table = this.#tables.at(-1)
    if (table && (name === 'td' || name === 'th')) {
      table.startCell(element)
      return () => table.endCell()
    }
    if (table && name === 'tr') {
      table.startRow(element)
      return () => table.endRow()
    }
    if (table && (name === 'thead' || name === 'tbody' || name === 'tfoot')) return () => table.endSection()

    const writer = this.#writer
    const inList = this.#listNumbers.length > 0
    const breaks = !inList && (PARAGRAPHS.has(name) || HEADINGS.has(name) || name === 'table') ? 2 : 1
    writer.breakLine(breaks)
    const close = this.#openStructure(element, writer)
    return () => {
      close?.()
      writer.breakLine(HEADINGS.has(name) ? 1 : breaks)
    }
  }

  #openStructure(element: Element, writer: Writer): Closer {
    const { name, attribs } = element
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
      const start = Number.parseInt(attribs.start ?? '', 10)
      this.#listNumbers.push(name === 'ol' ? (Number.isNaN(start) ? 1 : start) : Number.NaN)
      return () => this.#listNumbers.pop()
    }
    if (HEADINGS.has(name) && writer === this.page) {
      writer.markHeading(Number(name[1]))
      return () => writer.dropMarker()
    }
    if (name === 'li') writer.mark(this.#nextBullet(element))
    else if (name !== 'blockquote' && name !== 'dd') return undefined
    writer.indent(name === 'blockquote' ? '> ' : '  ')
    return () => {
      if (name === 'li') writer.dropMarker()
      writer.outdent()
    }
  }

  #nextBullet(item: Element): string {
    const last = this.#listNumbers.length - 1
    const expected = this.#listNumbers[last] ?? Number.NaN
    if (Number.isNaN(expected)) return '- '
    const number = Number.parseInt(item.attribs.value ?? '', 10) || expected
    this.#listNumbers[last] = number + 1
    return `${number}. `
  }
}
