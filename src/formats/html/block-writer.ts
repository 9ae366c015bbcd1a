import type { Block, Content, Inline, Run } from '../../documents/blocks.ts'
import { type Gap, isSpaced } from './layout.ts'

type Line = Extract<Block, { kind: 'text' | 'heading' }>

/** A single space is not matched, so that most text needs no replacing. */
const WHITE_SPACE = /[ \t\r\n\f\u00a0]{2,}|[\t\r\n\f\u00a0]/g
const INVISIBLE = /[\u00ad\u200b\ufeff]/g

/**
 * Collects a page's or a cell's text as blocks, one for each line that a browser would start. Breaks, labels and
 * opening signs wait for text, so that an empty element leaves nothing behind.
 */
export class BlockWriter {
  readonly blocks: Block[] = []
  within: NonNullable<Line['within']> = []
  /** Of the heading that the next line is, or 0. */
  level = 0
  isStruck = false
  #label: string | undefined
  #opening = ''
  /** 0 while a line is open, 1 if the next text starts a new one, and 2 if an empty line comes first. */
  #breaks = 2
  #line: Line | undefined
  #endsInSpace = false
  #lastText = ''
  /** The edges of boxes since the last text, and the link in which each lies. */
  #edges: { gap: () => Gap | undefined; linked: unknown }[] = []
  /** White space that is kept as written, if text follows on its line. */
  #keptSpace = ''
  /** What has been written inside the innermost open link. */
  #linked: { line: Line; run: Run }[] | undefined
  #writes = 0

  /** Text whose white space collapses, as a browser shows it. */
  write(content: Content): void {
    if (typeof content === 'string') this.#writeCollapsed(content)
    else
      for (const each of content)
        typeof each === 'string' ? this.#writeCollapsed(each) : this.#writeCollapsed(each.text, each)
  }

  /** Text whose line breaks and indentation a browser keeps. */
  writeKept(raw: string): void {
    for (const [index, line] of raw.replace(INVISIBLE, '').replaceAll('\u00a0', ' ').split(/\r?\n/).entries()) {
      if (index > 0) this.breakLine(this.#breaks > 0 ? 2 : 1)
      if (line.trim() === '') this.#keptSpace += line
      else this.#writeWords(line)
    }
  }

  /** Code, a table, or a frame's blocks. They are not indented. */
  add(blocks: Block[]): void {
    if (blocks.length === 0) return
    if (this.#label) this.#startLine()
    for (const [index, block] of blocks.entries())
      this.blocks.push(index > 0 ? block : { ...block, isTight: this.#breaks < 2 })
    this.level = 0
    this.#breaks = 1
  }

  /** One starts a new line, and two leave an empty one. */
  breakLine(count: number): void {
    this.#keptSpace = ''
    if (!this.#label && this.level === 0) this.#breaks = Math.max(this.#breaks, count)
  }

  /** Marks the edge of a box. Working out its style is costly, so `gap` is called only where two texts touch. */
  markEdge(gap: () => Gap | undefined): void {
    if (this.#breaks === 0 && !this.#endsInSpace) this.#edges.push({ gap, linked: this.#linked })
  }

  /** Gives the next line a list item's label, or takes it back. */
  setLabel(label: string | undefined): void {
    // An item that opens with a list of its own still shows its number.
    if (label && this.#label && this.#label !== '-') {
      this.#startLine()
      this.#breaks = 1
    }
    this.#label = label
  }

  /** Puts signs around the text that comes before the returned function is called, if any does. */
  enclose(opening: string, closing: string): () => void {
    const [before, writes] = [this.#opening, this.#writes]
    this.#opening += opening
    return () => {
      if (this.#writes === writes) this.#opening = before
      else this.#append(closing)
    }
  }

  /**
   * The returned function ends the link, and tells whether it had any text. A link around a whole card goes to the
   * card's heading, or else to its first line of words, so that the address is not repeated on every line.
   */
  openLink(href: string): () => boolean {
    const outer = this.#linked
    const linked: { line: Line; run: Run }[] = []
    this.#linked = linked
    return () => {
      this.#linked = outer
      const shown = linked.filter(({ run }) => run.text.trim() !== '')
      const pictures = new Set(shown.filter(({ run }) => run.isOurs).map(({ line }) => line))
      const chosen =
        shown.find(({ line }) => line.kind === 'heading') ?? shown.find(({ line }) => !pictures.has(line)) ?? shown[0]
      for (const { line, run } of linked) if (line === chosen?.line) run.href ??= href
      return chosen !== undefined
    }
  }

  #writeCollapsed(raw: string, look?: Run): void {
    if (this.#breaks > 0 && raw.trim() === '') return
    const text = raw.replace(INVISIBLE, '').replace(WHITE_SPACE, ' ')
    const shown = this.#breaks > 0 ? text.trimStart() : this.#endsInSpace && text[0] === ' ' ? text.slice(1) : text
    if (shown.trim() !== '') this.#writeWords(shown, look)
    else if (shown !== '') this.#append(shown)
  }

  #writeWords(text: string, look?: Run): void {
    if (this.#breaks > 0) this.#startLine()
    else if (this.#edges.length > 0 && !look?.script) this.#writeGap(text)
    if (this.#edges.length > 0) this.#edges = []
    const before = this.#keptSpace + (this.#opening && text[0] === ' ' ? ' ' : '') + this.#opening
    if (before) this.#append(before)
    this.#append(this.#opening ? text.trimStart() : text, look)
    this.#keptSpace = this.#opening = ''
    this.#writes++
  }

  #writeGap(text: string): void {
    if (this.#endsInSpace || this.#keptSpace || text[0] === ' ') return
    const linked = this.#linked
    const edge = this.#edges.find(({ gap }) => isSpaced(gap(), this.#lastText, text))
    if (!edge) return
    if (edge.linked !== linked) this.#linked = undefined
    this.#append(' ')
    this.#linked = linked
  }

  #startLine(): void {
    this.#lastText = ''
    const { within, level } = this
    const [label, isTight] = [this.#label, this.#breaks < 2]
    const content = ''
    this.#line =
      level > 0
        ? { kind: 'heading', level, content, within, label, isTight }
        : { kind: 'text', content, within, label, isTight }
    this.blocks.push(this.#line)
    this.#label = undefined
    this.level = this.#breaks = 0
  }

  #append(text: string, look?: Run): void {
    const line = this.#line as Line
    const run =
      look || this.isStruck || this.#linked
        ? { text, href: look?.href, isStruck: this.isStruck, script: look?.script, isOurs: look?.isOurs }
        : undefined
    if (run) this.#linked?.push({ line, run })
    const inline: Inline = run ?? text
    if (typeof line.content !== 'string') line.content.push(inline)
    else line.content = run ? [line.content, run] : line.content + text
    this.#lastText = text.length > 1 ? text : this.#lastText.slice(-1) + text
    this.#endsInSpace = text.endsWith(' ')
  }
}
