/** Reads what is drawn on a slide or floats over a sheet: text boxes, tables, charts, diagrams and pictures. */
import { type Block, flatten, note } from '../../documents/blocks.ts'
import { chartBlocks } from './chart.ts'
import { drawingText } from './drawing-text.ts'
import { isBlank, onOneLine } from './inlines.ts'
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
      return [{ kind: 'heading', level: 2, content: onOneLine(drawingText(body, canvas.relationships)) }]
    }
    case 'pic':
      return pictureBlocks(shape)
    case 'graphicFrame':
      return frameBlocks(shape, canvas)
    case 'AlternateContent':
      // The branches say the same thing, for newer and older programs.
      for (const branch of shape.children) {
        const blocks = shapeBlocks(branch, canvas)
        if (flatten(blocks).length > 0) return blocks
      }
      return []
    default:
      return shapeBlocks(shape, canvas)
  }
}

function pictureBlocks(shape: XmlElement): Block[] {
  const { descr, title } = descendants(shape, 'cNvPr')[0]?.attributes ?? {}
  const words = onOneLine(descr || title || '')
  return isBlank(words) ? [] : [{ kind: 'text', content: note('image', words) }]
}

function frameBlocks(frame: XmlElement, canvas: Canvas): Block[] {
  const data = child(frame, 'graphic', 'graphicData')
  const partOf = (id = ''): XmlElement | undefined => canvas.file.tree(canvas.relationships.get(id)?.target)
  const [table, chart, diagram] = ['tbl', 'chart', 'relIds'].map((name) => child(data, name))
  if (table) return [tableBlock(table, canvas)]
  if (chart) return chartBlocks(partOf(relationshipId(chart)))
  if (!diagram) return pictureBlocks(frame)
  return descendants(partOf(diagram.attributes.dm), 'pt')
    .map((point) => drawingText(point))
    .filter((content) => content.length > 0)
    .map((content, index) => ({ kind: 'text', content, label: '-', within: ['item'], isTight: index > 0 }))
}

function tableBlock(table: XmlElement, { relationships }: Canvas): Block {
  const rows = childrenNamed(table, 'tr').map((row) => ({
    cells: childrenNamed(row, 'tc')
      .filter(({ attributes }) => !isTrue(attributes.hMerge) && !isTrue(attributes.vMerge))
      .map((cell) => ({
        content: flatten(textBodyBlocks(child(cell, 'txBody'), relationships)),
        columns: spanOf(cell.attributes.gridSpan),
        rows: spanOf(cell.attributes.rowSpan),
      })),
  }))
  // The header is as deep as the tallest cell of its first row.
  const depth = rows[0]?.cells.reduce((most, cell) => Math.max(most, cell.rows), 1)
  return { kind: 'table', rows, headerRows: isTrue(child(table, 'tblPr')?.attributes.firstRow) ? depth : undefined }
}

const spanOf = (value = ''): number => Math.max(1, Number.parseInt(value, 10) || 1)
