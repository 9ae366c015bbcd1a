/** What lies over a sheet's cells: text boxes, charts, tick boxes and comments. */
import { type Block, plainText } from '../../../documents/blocks.ts'
import { commentLine } from '../comments.ts'
import { joined, onOneLine } from '../inlines.ts'
import {
  child,
  childrenNamed,
  descendants,
  type OfficePackage,
  type Relationship,
  targetsOf,
  type XmlElement,
} from '../open-xml.ts'
import { shapeBlocks } from '../shapes.ts'
import { richText, styled } from './cell-styles.ts'
import { type Cells, cellAt, placeOf, setCell } from './places.ts'

type Relationships = Map<string, Relationship>

const MAX_LABEL_CHARS = 60

export const drawingBlocks = (file: OfficePackage, sheet: Relationships): Block[] =>
  targetsOf(sheet, 'drawing').flatMap((part) => {
    const root = file.tree(part)
    return root ? shapeBlocks(root, { file, relationships: file.relationships(part) }) : []
  })

/** The table shows no cell names, so each comment quotes its cell and the first of that row. */
export function commentBlocks(
  file: OfficePackage,
  sheet: Relationships,
  cells: Cells,
  people: Map<string | undefined, string | undefined>,
): Block[] {
  const about = (reference = ''): string => {
    const place = placeOf(reference)
    if (!place) return reference
    const [first = place.column] = cells.get(place.row)?.keys() ?? []
    const quoted = [cellAt(cells, { ...place, column: first }), cellAt(cells, place)]
    const texts = new Set(quoted.map(({ content }) => plainText(onOneLine(content))))
    const labels = [...texts].filter((text) => text && text.length <= MAX_LABEL_CHARS)
    return labels.length > 0 ? `${reference} "${labels.join(' … ')}"` : reference
  }
  const threaded = targetsOf(sheet, 'threadedComment').flatMap((part) =>
    childrenNamed(file.tree(part), 'threadedComment'),
  )
  // Excel saves each thread again as a note, for its older versions.
  const threadedCells = new Set(threaded.map(({ attributes }) => attributes.ref))
  const notes = targetsOf(sheet, 'comments').flatMap((part) => {
    const root = file.tree(part)
    const authors = childrenNamed(child(root, 'authors'), 'author')
    return descendants(root, 'comment')
      .filter(({ attributes }) => !threadedCells.has(attributes.ref))
      .map((note) =>
        commentLine(
          styled(richText(child(note, 'text'))),
          authors[Number(note.attributes.authorId)]?.text,
          about(note.attributes.ref),
        ),
      )
  })
  const replies = threaded.map((one) =>
    commentLine(child(one, 'text')?.text ?? '', people.get(one.attributes.personId), about(one.attributes.ref)),
  )
  return [...notes, ...replies].map((content) => ({ kind: 'text', content }))
}

/** Each goes into the cell under its top left corner. */
export function addTickBoxes(file: OfficePackage, sheet: Relationships, cells: Cells): void {
  for (const shape of targetsOf(sheet, 'vmlDrawing').flatMap((part) => descendants(file.tree(part), 'shape'))) {
    const control = child(shape, 'ClientData')
    if (!['Checkbox', 'Radio'].includes(control?.attributes.ObjectType ?? '')) continue
    const [column = 0, , row = 0] = (child(control, 'Anchor')?.text ?? '').split(',').map((one) => Number(one) || 0)
    const place = { row: row + 1, column: column + 1 }
    const box = child(control, 'Checked')?.text.trim() === '1' ? '[x]' : '[ ]'
    const { content, value } = cellAt(cells, place)
    const label = allText(child(shape, 'textbox'))
    setCell(cells, place, { content: onOneLine(joined([content, box, label], ' ')), value })
  }
}

const allText = (element: XmlElement | undefined): string =>
  element ? element.text + element.children.map(allText).join('') : ''
