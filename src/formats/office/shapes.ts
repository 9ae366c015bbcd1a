/** Reads what is drawn on a slide or floats over a sheet: text boxes, tables, charts, diagrams and pictures. */

import { type Block, flatten, note } from '../../documents/blocks.ts'
import { chartBlocks } from './chart.ts'
import { drawingText } from './drawing-text.ts'
import { drawnPicture, scaleInside } from './drawn-picture.ts'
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
import { type Pictures, type Size, shownBlocks } from './pictures.ts'
import { textBodyBlocks } from './text-body.ts'

interface Canvas {
  file: OfficePackage
  relationships: Map<string, Relationship>
  /** The list styles that a shape inherits, nearest first. */
  stylesOf?(shape: XmlElement): XmlElement[]
  /** Without it, as over a sheet, a picture leaves only its description. */
  pictures?: Pictures
  /** The tables of an embedded workbook, by the name of its part. */
  sheetsIn?(part: string | undefined): Block[]
  /** Of the group that the shapes stand in. */
  scale?: Size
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
      if (!isTitle(shape)) {
        const text = textBodyBlocks(body, canvas.relationships, canvas.stylesOf?.(shape))
        // Behind text, a picture is a texture or a likeness of that text.
        const isPicture = text.length === 0 && canvas.pictures && child(shape, 'spPr', 'blipFill')
        return isPicture ? pictureBlocks(shape, canvas) : text
      }
      return [{ kind: 'heading', level: 2, content: onOneLine(drawingText(body, canvas.relationships)) }]
    }
    case 'pic':
      return pictureBlocks(shape, canvas)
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
      return shapeBlocks(shape, { ...canvas, scale: scaleInside(shape, canvas.scale) })
  }
}

function pictureBlocks(shape: XmlElement, { relationships, pictures, scale }: Canvas): Block[] {
  const picture = drawnPicture(shape, (id) => relationships.get(id)?.target, scale)
  if (pictures) return shownBlocks(pictures.show(picture))
  const words = onOneLine(picture.description ?? '')
  return isBlank(words) ? [] : [{ kind: 'text', content: note('image', words) }]
}

/** An embedded workbook gives its tables, and any other object the picture that stands for it. */
function objectBlocks(frame: XmlElement, object: XmlElement, canvas: Canvas): Block[] {
  const sheets = canvas.sheetsIn?.(canvas.relationships.get(relationshipId(object))?.target) ?? []
  if (sheets.length > 0) return [...pictureBlocks(frame, { ...canvas, pictures: undefined }), ...sheets]
  const picture = pictureBlocks(frame, canvas)
  return picture.length > 0 ? picture : [{ kind: 'text', content: note('embedded object') }]
}

function frameBlocks(frame: XmlElement, canvas: Canvas): Block[] {
  const data = child(frame, 'graphic', 'graphicData')
  const partOf = (id = ''): XmlElement | undefined => canvas.file.tree(canvas.relationships.get(id)?.target)
  const [table, chart, diagram] = ['tbl', 'chart', 'relIds'].map((name) => child(data, name))
  if (table) return [tableBlock(table, canvas)]
  if (chart) return chartBlocks(partOf(relationshipId(chart)))
  const [object] = descendants(data, 'oleObj')
  if (object) return objectBlocks(frame, object, canvas)
  if (!diagram) return pictureBlocks(frame, canvas)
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
