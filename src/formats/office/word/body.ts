import { type Block, type Inline, note } from '../../../documents/blocks.ts'
import { chartBlocks } from '../chart.ts'
import { drawingText } from '../drawing-text.ts'
import { joined, onOneLine } from '../inlines.ts'
import { child, descendants, relationshipId, type XmlElement } from '../open-xml.ts'
import type { Field } from './fields.ts'
import { readParagraph } from './paragraph.ts'
import { type Part, shownChildren, shownNamed } from './part.ts'
import { tableBlocks } from './table.ts'

/** Turns paragraphs and tables into blocks, one element at a time, so that the body is never held as a whole tree. */
export class BodyReader {
  readonly #part: Part
  readonly #blocks: Block[] = []
  /** A field may run over several paragraphs. */
  readonly #openFields: Field[] = []
  /** The paragraph so far. One whose end was deleted runs on into the next. */
  #content: Inline[] = []

  constructor(part: Part) {
    this.#part = part
  }

  read(element: XmlElement): void {
    const part = this.#part
    if (element.name === 'p' || element.name === 'oMathPara') this.#readParagraph(element)
    else if (element.name === 'tbl') this.#add(tableBlocks(element, (cell) => blocksOf(cell, part)))
    else if (element.name === 'altChunk') {
      const chunk = part.chunks.get(part.targetOf(relationshipId(element)) ?? '')
      this.#add(chunk ?? [{ kind: 'text', content: note('embedded file that could not be read') }])
    } else for (const one of shownChildren(element)) this.read(one)
  }

  finish(): Block[] {
    this.#add([])
    return this.#blocks
  }

  #add(blocks: Block[]): void {
    if (this.#content.length > 0) this.#blocks.push({ kind: 'text', content: this.#content.splice(0) })
    for (const block of blocks) this.#blocks.push(block)
  }

  #readParagraph(paragraph: XmlElement): void {
    const { styles } = this.#part
    const drawings = readParagraph(paragraph, this.#part, this.#openFields, this.#content)
    const mark = child(paragraph, 'pPr')
    const isRemoved = child(mark, 'rPr', 'del') ?? child(mark, 'rPr', 'moveFrom')
    const isHidden = this.#content.length === 0 && styles.formatOf(mark, styles.ofParagraph(paragraph)).has('vanish')
    if (!isRemoved && !isHidden) this.#endParagraph(paragraph, this.#content.splice(0))
    for (const { drawing, blocks } of drawings)
      for (const block of [...blocks, ...drawingBlocks(drawing, this.#part)]) this.#blocks.push(block)
  }

  #endParagraph(paragraph: XmlElement, content: Inline[]): void {
    const { styles, numbering } = this.#part
    const isEmpty = content.length === 0
    // Word gives no number to an empty paragraph that only ends a section.
    if (isEmpty && child(paragraph, 'pPr', 'sectPr')) return
    const { label = '', depth = 0 } = numbering.next(paragraph) ?? {}
    if (isEmpty && (label === '' || label === '-')) return
    const level = styles.headingLevel(paragraph)
    if (level && !isEmpty) this.#blocks.push({ kind: 'heading', level, content: onOneLine([`${label} `, ...content]) })
    else if (label) {
      const previous = this.#blocks.at(-1)
      const isTight = previous?.kind === 'text' && previous.label !== undefined
      this.#blocks.push({ kind: 'text', content, label, within: Array(depth + 1).fill('item'), isTight })
    } else this.#blocks.push({ kind: 'text', content })
  }
}

/** The blocks of a cell, a text box, a note, a header or a footer. */
export function blocksOf(owner: XmlElement | undefined, part: Part): Block[] {
  const reader = new BodyReader(part)
  if (owner) reader.read(owner)
  return reader.finish()
}

/** A drawing's text boxes, WordArt, charts and SmartArt diagrams. */
function drawingBlocks(drawing: XmlElement, part: Part): Block[] {
  return shownNamed(drawing, ['txbxContent', 'textpath', 'chart', 'relIds']).flatMap((element): Block[] => {
    if (element.name === 'txbxContent') return blocksOf(element, part)
    if (element.name === 'textpath') return [{ kind: 'text', content: element.attributes.string ?? '' }]
    if (element.name === 'chart') return chartBlocks(part.file.tree(part.targetOf(relationshipId(element))))
    const points = descendants(part.file.tree(part.targetOf(element.attributes.dm)), 'pt')
    const lines = points.map((point) => drawingText(point))
    return [{ kind: 'text', content: joined(lines, '\n') }]
  })
}
