import CFB from 'cfb'

const SECTOR_BYTES = 512
const ENTRIES_PER_TABLE_SECTOR = 128
const TABLE_SECTOR_COUNT_OFFSET = 44

/** The library marks the spare entries of its sector table as used, and the converter wants a sector for each. */
export function writeCompoundFile(container: CFB.CFB$Container): Buffer {
  const bytes: Buffer = CFB.write(container, { type: 'buffer' })
  const sectors = bytes.readUInt32LE(TABLE_SECTOR_COUNT_OFFSET) * ENTRIES_PER_TABLE_SECTOR
  return Buffer.concat([bytes], Math.max(bytes.length, (1 + sectors) * SECTOR_BYTES))
}
