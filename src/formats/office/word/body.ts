import type { Block, Cell, Inline } from '@firecrawl/anydoc-wasm'
import { cellSlot, textBlock } from '../blocks.ts'
import { chartBlocks } from '../chart.ts'
import { drawingText } from '../drawing-text.ts'
import { child, descendants, type OfficePackage, relationshipId, type XmlElement } from '../open-xml.ts'
import type { Numbering } from './numbering.ts'
import { readParagraph, type Surroundings, shownChildren } from './paragraph.ts'
import { type Styles, settingOf } from './styles.ts'

/** What the parts of one file share. */
export interface WordFile extends Pick<Surroundings, 'citeNote'> {
  parts: OfficePackage
  styles: Styles
  numbering: Numbering
  /** The text of each file that is embedded as part of the body, by the name of its part. */
  chunks: Map<string, string>
}

/** Word itself allows 63. */
const MAX_COLUMN_SPAN = 64

const spanOf = (value: string | undefined, least: number): number =>
  Math.min(Math.max(Math.trunc(Number(value)) || 0, least), MAX_COLUMN_SPAN)

/** Looks through wrappers, such as content controls and tracked insertions. */
const shownNamed = (owner: XmlElement, names: string[]): XmlElement[] =>
  shownChildren(owner).flatMap((one) => (names.includes(one.name) ? [one] : shownNamed(one, names)))

/** Turns the paragraphs and tables of one part into blocks. */
export class BodyReader {
  readonly #file: WordFile
  readonly #around: Surroundings
  /** What is left of paragraphs whose end was deleted, and which so run on into the next. */
  #carried: Inline[] = []

  constructor(file: WordFile, part: string) {
    this.#file = file
    this.#around = {
      styles: file.styles,
      citeNote: file.citeNote,
      relationships: file.parts.relationships(part),
      fields: [],
      blocksIn: (drawing) => this.#drawing(drawing),
    }
  }

  /** The blocks of a cell, a text box or a note. */
  blocksOf(owner: XmlElement | undefined): Block[] {
    const [carried, fields] = [this.#carried, this.#around.fields]
    this.#carried = []
    this.#around.fields = []
    const blocks: Block[] = []
    for (const element of owner?.children ?? []) this.read(element, blocks)
    this.finish(blocks)
    this.#carried = carried
    this.#around.fields = fields
    return blocks
  }

  read(element: XmlElement, blocks: Block[]): void {
    if (element.name === 'p') this.#paragraph(element, blocks)
    else if (element.name === 'oMathPara') this.#paragraph({ ...element, name: 'p', children: [element] }, blocks)
    else if (element.name === 'tbl') {
      this.finish(blocks)
      blocks.push(this.#table(element))
    } else if (element.name === 'altChunk') {
      const text = this.#file.chunks.get(this.#targetOf(relationshipId(element)) ?? '')
      blocks.push(textBlock(text ?? '[embedded file that could not be read]'))
    } else for (const one of shownChildren(element)) this.read(one, blocks)
  }

  finish(blocks: Block[]): void {
    if (this.#carried.length > 0) blocks.push({ kind: 'paragraph', content: this.#carried })
    this.#carried = []
  }

  #targetOf(id = ''): string | undefined {
    return this.#around.relationships.get(id)?.target
  }

  #paragraph(paragraph: XmlElement, blocks: Block[]): void {
    const { styles, numbering } = this.#file
    const { content: own, anchored } = readParagraph(paragraph, this.#around)
    const mark = child(paragraph, 'pPr')
    for (const inline of own) this.#carried.push(inline)
    const isRemoved = child(mark, 'rPr', 'del') ?? child(mark, 'rPr', 'moveFrom')
    const isHidden = this.#carried.length === 0 && styles.formatOf(mark, styles.ofParagraph(paragraph)).has('vanish')
    if (!isRemoved && !isHidden) {
      const content = this.#carried
      this.#carried = []
      // Word gives no number to an empty paragraph that only ends a section.
      const item = content.length === 0 && child(mark, 'sectPr') ? undefined : numbering.next(paragraph)
      const level = styles.headingLevel(paragraph)
      if (level && content.length > 0) {
        const label: Inline[] = item?.label ? [{ kind: 'text', text: `${item.label} ` }] : []
        blocks.push({ kind: 'heading', level, content: [...label, ...content] })
      } else if (item?.label && (content.length > 0 || item.label !== '-')) {
        if (!blocks.at(-1)?.list) blocks.push({ kind: 'list', list: { marker: 'bullet', start: 1, items: [] } })
        const markerLabel = '  '.repeat(item.depth) + item.label
        blocks.at(-1)?.list?.items.push({ markerLabel, blocks: [{ kind: 'paragraph', content }] })
      } else if (content.length > 0) blocks.push({ kind: 'paragraph', content })
    }
    for (const block of anchored) blocks.push(block)
  }

  #table(table: XmlElement): Block {
    let above: (Cell | undefined)[] = []
    const rows = shownNamed(table, ['tr']).filter((row) => !child(row, 'trPr', 'del'))
    const grid = rows.map((row) => {
      const slots = Array.from({ length: spanOf(settingOf(row, 'trPr', 'gridBefore'), 0) }, () => cellSlot([]))
      const origins: (Cell | undefined)[] = []
      let left: Cell | undefined
      for (const element of shownNamed(row, ['tc'])) {
        const continues = (merge: string): boolean =>
          child(element, 'tcPr', merge) !== undefined && settingOf(element, 'tcPr', merge) !== 'restart'
        const colSpan = spanOf(settingOf(element, 'tcPr', 'gridSpan'), 1)
        const blocks = this.blocksOf(element)
        const upper = continues('vMerge') ? above[slots.length] : undefined
        const merged = upper ?? (continues('hMerge') ? left : undefined)
        if (upper) upper.rowSpan++
        else if (merged) merged.colSpan += colSpan
        for (const block of blocks) merged?.blocks.push(block)
        const cell = merged ?? { blocks, colSpan, rowSpan: 1 }
        if (upper || !merged) origins[slots.length] = cell
        left = upper ? undefined : cell
        slots.push(merged ? { kind: 'covered' } : { kind: 'origin', cell })
        for (let covered = 1; covered < colSpan; covered++) slots.push({ kind: 'covered' })
      }
      above = origins
      return slots
    })
    const isFrame = grid.length === 1 && grid[0]?.filter(({ cell }) => cell).length === 1
    return { kind: 'table', table: { grid, headerRows: 0, kind: isFrame ? 'layout' : 'data' } }
  }

  #drawing(drawing: XmlElement): Block[] {
    const { parts } = this.#file
    return shownNamed(drawing, ['txbxContent', 'chart', 'relIds', 'textpath']).flatMap((element) => {
      if (element.name === 'txbxContent') return this.blocksOf(element)
      if (element.name === 'textpath') return textBlock(element.attributes.string ?? '')
      if (element.name === 'chart') return chartBlocks(parts.tree(this.#targetOf(relationshipId(element))))
      const points = descendants(parts.tree(this.#targetOf(element.attributes.dm)), 'pt')
      return textBlock(
        points
          .map((point) => drawingText(child(point, 't')))
          .filter(Boolean)
          .join('\n'),
      )
    })
  }
}
