import { oneLine } from '../common/text.ts'
import type { Block } from './blocks.ts'
import type { Document, Facts, Section } from './document.ts'
import { TableRenderer } from './render-table.ts'
import { type LinkOptions, leadsAnywhere, spell } from './spell.ts'
import { linesIn, TextBuilder } from './text-builder.ts'

/** What a format gives for one document. */
export interface Contents extends Partial<Facts> {
  format: string
  blocks: Iterable<Block>
}

type Of<Kind> = Extract<Block, { kind: Kind }>

const MAX_TITLE_CHARS = 120
/** Deeper nesting is not indented further, so that the text cannot grow with the square of the depth. */
const MAX_INDENTS = 12
const INDENTS = { item: '  ', quote: '> ' }
const PAGE_MARK = /^\[((?:page|slide) \d{1,9})\]$/gm

/** The one place where blocks become text. It records where each section, row, cell, link and note of ours lies. */
export function render({ blocks, ...facts }: Contents, options: LinkOptions): Document {
  const baseUrl = (facts.baseHref && URL.parse(facts.baseHref, options.baseUrl)?.href) || options.baseUrl
  const renderer = new Renderer({ links: options.links, baseUrl }, facts.paging)
  for (const block of blocks) renderer.write(block)
  return { gaps: [], ...facts, ...renderer.finish() }
}

class Renderer {
  readonly #out = new TextBuilder()
  readonly #tables: TableRenderer
  readonly #sections: Section[] = []
  readonly #blockStarts: number[] = []
  readonly #cut: string[] = []
  readonly #options: LinkOptions
  readonly #paging: Facts['paging']
  #previous: Block | undefined

  constructor(options: LinkOptions, paging: Facts['paging']) {
    this.#options = options
    this.#paging = paging
    this.#tables = new TableRenderer(this.#out, options)
  }

  write(block: Block): void {
    const out = this.#out
    if (block.kind === 'link') {
      const { href, text, isNext } = block
      if (leadsAnywhere(href)) out.links.push({ href, text, isNext, offset: out.length })
    } else if (block.kind === 'table') {
      this.#tables.write(block, () => {
        this.#open(block)
        return this.#blockStarts.at(-1 - (block.titleBlocks ?? 0)) ?? 0
      })
    } else if (block.kind === 'page') this.#writePage(block)
    else if (block.kind === 'cut') this.#cut.push(block.lines.map((line) => `${line}\n`).join(''))
    else if (block.kind === 'code') this.#writeCode(block)
    else if (block.kind === 'verbatim') this.#writeVerbatim(block)
    else this.#writeParagraph(block)
  }

  finish(): Omit<Document, keyof Facts> {
    const { marks, links, length } = this.#out
    const { tables, escapes, grid } = this.#tables
    const nextStarts = new Map<Section['unit'], number>()
    for (const section of this.#sections.toReversed()) {
      section.end = nextStarts.get(section.unit) ?? length
      nextStarts.set(section.unit, section.start)
    }
    // A page often has its menu twice, once for small screens.
    const cut = length > 0 ? [...new Set(this.#cut)].join('') : ''
    return {
      text: this.#withoutForgedMarks(String(this.#out)) + cut,
      ...(cut && { cutStart: length }),
      sections: this.#sections,
      tables,
      marks,
      links,
      escapes,
      grid: grid.finish(),
    }
  }

  /** A line of the source must not pass for one of our page marks. Its length stays, and so does every offset. */
  #withoutForgedMarks(text: string): string {
    if (!this.#paging || this.#paging.unit === 'sheet') return text
    const ownStarts = new Set(this.#out.marks.map(({ start }) => start))
    return text.replace(PAGE_MARK, (mark, words: string, start: number) => (ownStarts.has(start) ? mark : `(${words})`))
  }

  /** Sets a block off from the one before it, once it is known to show something. */
  #open(block: Block, section = block.opens): void {
    const out = this.#out
    const previous = this.#previous
    const isJoined = block.isTight && block.kind === 'verbatim' && previous?.kind === 'verbatim'
    if (!out.endsLine && !isJoined) out.write('\n')
    const followsMark = previous?.kind === 'page' && !this.#hasHeading(previous)
    if (previous && !block.isTight && !followsMark) out.write('\n')
    this.#previous = block
    this.#blockStarts.push(out.length)
    if (!section) return
    const title = section.title === undefined ? {} : { title: oneLine(section.title, MAX_TITLE_CHARS) }
    this.#sections.push({ ...section, ...title, start: out.length, end: out.length })
  }

  /** A workbook's only sheet needs no name. */
  #hasHeading({ unit }: Of<'page'>): boolean {
    return unit === 'sheet' && this.#paging?.count !== 1
  }

  #writePage(block: Of<'page'>): void {
    const { unit, number } = block
    const hidden = block.isHidden ? ' (hidden)' : ''
    const title = block.title && block.title + hidden
    this.#open(unit === 'page' ? { ...block, isTight: true } : block, { unit, number, ...(title && { title }) })
    if (this.#hasHeading(block)) {
      this.#out.write(`## ${oneLine(block.title ?? '', Infinity)}`)
      if (hidden) this.#out.writeOurs(hidden)
      this.#out.write('\n')
    }
    if (unit === 'sheet') return
    this.#out.writeOurs(`[${unit} ${number}]`)
    this.#out.write('\n')
  }

  #writeParagraph(block: Of<'text' | 'heading'>): void {
    const spelled = spell(block.content, this.#options)
    const text = spelled.text.trimEnd()
    if (text === '' && !block.label) return
    const level = block.kind === 'heading' && text !== '' ? Math.min(block.level, 6) : 0
    const title = level > 0 ? { unit: 'heading' as const, level, title: text } : undefined
    this.#open(block, block.opens ?? title)

    const out = this.#out
    const indents = (block.within ?? []).slice(0, MAX_INDENTS).map((kind) => INDENTS[kind])
    const item = indents.lastIndexOf(INDENTS.item)
    const label = block.label ? `${block.label}${text && ' '}` : ''
    const opening = label && item >= 0 ? indents.with(item, label).join('') : indents.join('') + label
    const write = out.writerOf(spelled)
    out.write(level > 0 ? `${opening}${'#'.repeat(level)} ` : opening)
    if (indents.length === 0) write(0, text.length)
    else
      for (const { start, end } of linesIn(text)) {
        if (start > 0) out.write(end > start ? `\n${indents.join('')}` : '\n')
        write(start, end)
      }
    out.write('\n')
  }

  #writeCode(block: Of<'code'>): void {
    if (block.text.trim() === '') return
    this.#open(block)
    const longest = (block.text.match(/`{3,}/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2)
    const fence = '`'.repeat(longest + 1)
    this.#out.write(`${fence}${block.language ?? ''}\n${block.text}\n${fence}\n`)
  }

  #writeVerbatim(block: Of<'verbatim'>): void {
    if (block.text === '') return
    this.#open(block)
    const start = this.#out.length
    this.#out.write(block.text)
    if (!block.table) return
    const { syntax, headerChars } = block.table
    this.#tables.tables.push({ start, end: this.#out.length, header: { start, end: start + headerChars }, syntax })
  }
}
