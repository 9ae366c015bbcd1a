/** SheetJS passes over the tick boxes of an .xls, so they are read here. The names of records are those of [MS-XLS]. */
import CFB from 'cfb'
import { asBuffer } from '../../format.ts'
import type { Place } from './places.ts'

interface TickBox {
  /** The cell under its top left corner. */
  place: Place
  label: string
}

const RECORD = { begin: 0x809, boundSheet: 0x85, drawing: 0xec, object: 0x5d, text: 0x1b6, continue: 0x3c }
const HEADER_BYTES = 4
/** The header of an OfficeArtClientAnchor, which a flag, a column, an offset and a row follow. */
const ANCHOR = Buffer.from('10f012000000', 'hex')
/** The header of an FtCblsData, which the state follows. */
const STATE = Buffer.from('12000800', 'hex')
const OBJECT_KINDS = [0x0b, 0x0c]

/** By the index of the sheet. */
export function xlsTickBoxes(bytes: Uint8Array): TickBox[][] {
  const records = Buffer.from(CFB.find(CFB.parse(asBuffer(bytes)), '/Workbook')?.content ?? [])
  const sheets = new Map<number, TickBox[]>()
  let boxes: TickBox[] | undefined
  let place: Place | undefined
  let box: TickBox | undefined
  let previous = 0
  for (let at = 0; at + HEADER_BYTES <= records.length; at += HEADER_BYTES + records.readUInt16LE(at + 2)) {
    const type = records.readUInt16LE(at)
    const body = records.subarray(at + HEADER_BYTES, at + HEADER_BYTES + records.readUInt16LE(at + 2))
    const wordAt = (offset: number): number => (body[offset] ?? 0) + 0x100 * (body[offset + 1] ?? 0)
    if (type === RECORD.boundSheet) sheets.set(wordAt(0) + 0x10000 * wordAt(2), [])
    else if (type === RECORD.begin) boxes = sheets.get(at) ?? boxes
    else if (type === RECORD.continue && previous === RECORD.text) {
      if (box) box.label += ` ${body.toString(body[0] ? 'utf16le' : 'latin1', 1)}`
    } else if (type === RECORD.drawing || type === RECORD.continue) {
      const anchor = body.lastIndexOf(ANCHOR)
      if (anchor >= 0) place = { column: wordAt(anchor + 8) + 1, row: wordAt(anchor + 12) + 1 }
    } else if (type === RECORD.object) {
      const state = OBJECT_KINDS.includes(wordAt(4)) ? body.lastIndexOf(STATE) : -1
      box = place && state >= 0 ? { place, label: wordAt(state + STATE.length) === 1 ? '[x]' : '[ ]' } : undefined
      if (box) boxes?.push(box)
    }
    previous = type
  }
  return [...sheets.values()]
}
