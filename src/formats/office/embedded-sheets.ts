/** Reads a workbook that stands as an object in a Word file or on a slide. */
import CFB from 'cfb'
import { type Block, note, ours } from '../../documents/blocks.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import { asBuffer } from '../format.ts'
import { readWorkbook } from './excel/read-workbook.ts'
import { child, type OfficePackage, targetsOf } from './open-xml.ts'

/** Gives nothing for a part that is no workbook, or a damaged one. */
export type SheetReader = (part: string | undefined) => Block[]

type BinaryReader = typeof import('./excel/read-binary-workbook.ts')

const OLE_FIRST_BYTE = 0xd0
const MAY_BE_BINARY = /embeddings\/[^/]{1,200}\.(?:bin|xls|xlsb)$/i

export async function embeddedSheets(file: OfficePackage): Promise<SheetReader> {
  const mayNeedBinary = file.names.some((name) => MAY_BE_BINARY.test(name))
  const binary = mayNeedBinary ? await import('./excel/read-binary-workbook.ts') : undefined
  return (part) => {
    try {
      const bytes = part === undefined ? undefined : file.read(part)
      return bytes ? workbookBlocks(bytes, file, binary) : []
    } catch (error) {
      if (error instanceof DocumentFailure && error.problem.code !== 'inflates-too-far') return []
      throw error
    }
  }
}

function workbookBlocks(bytes: Uint8Array, outer: OfficePackage, binary: BinaryReader | undefined): Block[] {
  const streams = bytes[0] === OLE_FIRST_BYTE ? streamsOf(bytes) : undefined
  if (streams?.has('Workbook') || streams?.has('Book'))
    return inPlace(binary?.readBinaryWorkbook(bytes, undefined, undefined).blocks ?? [])
  // Some programs wrap a zipped workbook in the older container.
  const zipped = streams ? streams.get('Package') : bytes
  if (!zipped) return []
  const file = outer.embedded(zipped)
  const [main = 'xl/workbook.xml'] = targetsOf(file.relationships(''), 'officeDocument')
  if (main.endsWith('.bin')) return inPlace(binary?.readBinaryWorkbook(zipped, file, undefined).blocks ?? [])
  const root = file.tree(main)
  if (root?.name !== 'workbook') return []
  const view = child(root, 'bookViews', 'workbookView')
  return inPlace(readWorkbook(file, main, undefined).blocks, view && Number(view.attributes.activeTab ?? 0) + 1)
}

function streamsOf(bytes: Uint8Array): Map<string, Uint8Array> {
  try {
    const { FileIndex } = CFB.parse(asBuffer(bytes))
    return new Map(FileIndex.map(({ name, content }) => [name, Uint8Array.from(content ?? [])]))
  } catch {
    return new Map()
  }
}

/** Its sheets are no pages of the document, and its rows have no numbers there. The object shows only one sheet. */
function inPlace(blocks: Iterable<Block>, shownSheet?: number): Block[] {
  return Array.from(blocks, (block): Block => {
    if (block.kind === 'table') return { ...block, rows: Array.from(block.rows, ({ cells }) => ({ cells })) }
    if (block.kind !== 'page') return block
    const isBehind = block.isHidden || (shownSheet !== undefined && block.number !== shownSheet)
    const remark = isBehind ? [ours(' (not the sheet on show)')] : []
    return { kind: 'text', content: [...note('embedded sheet', block.title), ...remark] }
  })
}
