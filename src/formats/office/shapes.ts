/** Reads what is drawn on a slide or floats over a sheet: text boxes, tables, charts, diagrams and pictures. */
import type { Block, CellSlot, Inline } from '@firecrawl/anydoc-wasm'
import { cellSlot, tableBlock, textBlock } from './blocks.ts'
import { chartBlocks } from './chart.ts'
import { drawingText } from './drawing-text.ts'
import {
  child,
  childrenNamed,
  descendants,
  isTrue,
  type OfficePackage,
  type Relationship,
  relationshipId,
  type XmlElement,
} from './open-xml.ts'
import { textBodyBlocks } from './text-body.ts'

interface Canvas {
  file: OfficePackage
  relationships: Map<string, Relationship>
  /** The list styles that a shape inherits, nearest first. */
  stylesOf?(shape: XmlElement): XmlElement[]
}

export const placeholderOf = (shape: XmlElement): XmlElement | undefined => child(shape, 'nvSpPr', 'nvPr', 'ph')

const isTitle = (shape: XmlElement): boolean =>
  ['title', 'ctrTitle'].includes(placeholderOf(shape)?.attributes.type ?? '')

/** A title comes first wherever it lies in the stack of shapes. */
export const shapeBlocks = ({ children }: XmlElement, canvas: Canvas): Block[] =>
  [...children.filter(isTitle), ...children.filter((shape) => !isTitle(shape))].flatMap((shape) =>
    blocksOf(shape, canvas),
  )

function blocksOf(shape: XmlElement, canvas: Canvas): Block[] {
  switch (shape.name) {
    case 'sp':
    case 'cxnSp': {
      if (placeholderOf(shape)?.attributes.type === 'sldNum') return []
      const body = child(shape, 'txBody')
      if (!isTitle(shape)) return textBodyBlocks(body, canvas.relationships, canvas.stylesOf?.(shape))
      return [{ ...textBlock(drawingText(body)), kind: 'heading', level: 2 }]
    }
    case 'pic':
      return pictureBlocks(shape)
    case 'graphicFrame':
      return frameBlocks(shape, canvas)
    case 'AlternateContent':
      // The branches say the same thing, for newer and older programs.
      for (const branch of shape.children) {
        const blocks = shapeBlocks(branch, canvas)
        if (blocks.length > 0) return blocks
      }
      return []
    default:
      return shapeBlocks(shape, canvas)
  }
}

function pictureBlocks(shape: XmlElement): Block[] {
  const { descr, title } = descendants(shape, 'cNvPr')[0]?.attributes ?? {}
  const image: Inline = { kind: 'image', alt: descr || title }
  return image.alt ? [{ kind: 'paragraph', content: [image] }] : []
}

function frameBlocks(frame: XmlElement, canvas: Canvas): Block[] {
  const data = child(frame, 'graphic', 'graphicData')
  const partOf = (id = ''): XmlElement | undefined => canvas.file.tree(canvas.relationships.get(id)?.target)
  const [table, chart, diagram] = ['tbl', 'chart', 'relIds'].map((name) => child(data, name))
  if (table) return [tableBlock(childrenNamed(table, 'tr').map((row) => rowSlots(row, canvas)))]
  if (chart) return chartBlocks(partOf(relationshipId(chart)))
  if (!diagram) return pictureBlocks(frame)
  const texts = descendants(partOf(diagram.attributes.dm), 'pt').map(drawingText).filter(Boolean)
  return [textBlock(texts.map((text) => `- ${text}`).join('\n'))]
}

const rowSlots = (row: XmlElement, { relationships }: Canvas): CellSlot[] =>
  childrenNamed(row, 'tc').map((cell) => {
    const { hMerge, vMerge, gridSpan, rowSpan } = cell.attributes
    if (isTrue(hMerge) || isTrue(vMerge)) return { kind: 'covered' }
    return cellSlot(textBodyBlocks(child(cell, 'txBody'), relationships), spanOf(gridSpan), spanOf(rowSpan))
  })

const spanOf = (value = ''): number => Math.max(1, Number.parseInt(value, 10) || 1)
