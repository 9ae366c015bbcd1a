import CFB from 'cfb'
import { writeCompoundFile } from '../compound-file.ts'
import { standardDateId } from '../number-format.ts'

const RECORD = { end: 0x0a, password: 0x2f, cellStyle: 0xe0, numberFormat: 0x41e }
const HEADER_BYTES = 4

/** The converter shows a cell in a built-in East Asian date format as a count of days, so it is given a format that it knows. */
export function withStandardDates(bytes: Uint8Array): Uint8Array {
  let container: CFB.CFB$Container
  try {
    container = CFB.read(Buffer.from(bytes), { type: 'buffer' })
  } catch {
    // The converter names what is wrong with it.
    return bytes
  }
  const entry = CFB.find(container, 'Workbook') ?? CFB.find(container, 'Book')
  if (!entry?.content) return bytes
  const records = Buffer.from(entry.content)
  const defined = new Set<number>()
  let isChanged = false
  for (let at = 0; at + 2 * HEADER_BYTES <= records.length; at += HEADER_BYTES + records.readUInt16LE(at + 2)) {
    const [type, body] = [records.readUInt16LE(at), at + HEADER_BYTES]
    if (type === RECORD.end || type === RECORD.password) break
    if (type === RECORD.numberFormat) defined.add(records.readUInt16LE(body))
    if (type !== RECORD.cellStyle) continue
    const id = records.readUInt16LE(body + 2)
    const standard = defined.has(id) ? undefined : standardDateId(id)
    if (standard === undefined) continue
    records.writeUInt16LE(standard, body + 2)
    isChanged = true
  }
  if (!isChanged) return bytes
  entry.content = records
  return writeCompoundFile(container)
}
