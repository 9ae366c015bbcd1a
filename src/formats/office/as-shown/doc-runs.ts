/** Reads how the characters of a Word 97 file are formatted. The names of structures are those of [MS-DOC]. */
import { MIN_LIFT_HALF_POINTS } from '../word/styles.ts'
import { CODE_STYLE, type Script, scriptOf } from './script.ts'

export interface Look {
  isDeleted?: boolean
  isHidden?: boolean
  isLifted?: boolean
  script?: Script
  font?: string
  /** Where the Data stream holds the state of a form field. */
  dataOffset?: number
  /** Insert Symbol stores a placeholder, and the sign in its format. */
  symbol?: { font: string; code: number }
}

/** Offsets in the WordDocument stream. */
export interface Run {
  start: number
  end: number
  look: Look
}

/** Where the file's header gives the place and length of each structure in the table stream. */
export const POINTERS = { styles: 0xa2, characterPages: 0xfa, paragraphPages: 0x102, fonts: 0x112, pieces: 0x1a2 }
const SPRM = {
  deleted: 0x0800,
  bold: 0x0835,
  italic: 0x0836,
  outline: 0x0838,
  hidden: 0x083c,
  script: 0x2a48,
  lift: 0x4845,
  style: 0x4a30,
  font: 0x4a4f,
  data: 0x6a03,
  symbol: 0x6a09,
}
/** By a property's top three bits. Zero where the operand gives its own length. */
const OPERAND_BYTES = [1, 1, 2, 4, 2, 2, 0, 3]
const SCRIPTS = [undefined, 'raised', 'lowered'] as const
const PAGE_BYTES = 512
const FONT_NAME_OFFSET = 40
const MAX_STYLE_DEPTH = 16
const STYLE_KINDS = { paragraph: 1, character: 2 }

export function structureAt(main: Buffer, table: Buffer, pointer: number): Buffer {
  const start = main.readUInt32LE(pointer)
  return table.subarray(start, start + main.readUInt32LE(pointer + 4))
}

/** Overwrites bold and italics in a list of properties (sprms) with one that the converter ignores. Returns the list. */
export function clearEmphasis(properties: Buffer): { sprm: number; operand: Buffer }[] {
  const found = []
  for (let at = 0; at + 2 < properties.length; ) {
    const sprm = properties.readUInt16LE(at)
    if (sprm === SPRM.bold || sprm === SPRM.italic) properties.writeUInt16LE(SPRM.outline, at)
    const operand = properties.subarray(
      at + 2,
      at + 2 + (OPERAND_BYTES[sprm >> 13] || properties.readUInt8(at + 2) + 1),
    )
    found.push({ sprm, operand })
    at += 2 + operand.length
  }
  return found
}

/** Sorted by their starts. Changes both streams in the ways that script.ts explains. */
export function readRuns(main: Buffer, table: Buffer): Run[] {
  const fonts = fontNames(structureAt(main, table, POINTERS.fonts))
  const styles = readStyles(structureAt(main, table, POINTERS.styles))

  function styled(index: number, base: Look, depth: number): Look {
    const style = styles[index]
    if (!style || depth > MAX_STYLE_DEPTH) return base
    return applied(style.properties, styled(style.basedOn, base, depth + 1), MAX_STYLE_DEPTH)
  }
  function applied(properties: Buffer, base: Look, depth = 0): Look {
    let look = { ...base }
    for (const { sprm, operand } of clearEmphasis(properties)) {
      const byte = operand.readUInt8()
      // 0x80 keeps what the style says, and 0x81 reverses it.
      const toggled = (before = false): boolean => (byte < 0x80 ? byte === 1 : before !== (byte === 0x81))
      if (sprm === SPRM.deleted) look.isDeleted = toggled(look.isDeleted)
      if (sprm === SPRM.hidden) look.isHidden = toggled(look.isHidden)
      if (sprm === SPRM.script) look.script = SCRIPTS[byte]
      if (sprm === SPRM.lift) look.isLifted = operand.readInt16LE() >= MIN_LIFT_HALF_POINTS
      if (sprm === SPRM.data) look.dataOffset = operand.readUInt32LE()
      if (sprm === SPRM.font) look.font = fonts[operand.readUInt16LE()]
      if (sprm === SPRM.symbol)
        look.symbol = { font: fonts[operand.readUInt16LE()] ?? '', code: operand.readUInt16LE(2) }
      if (sprm === SPRM.style && depth === 0) look = styled(operand.readUInt16LE(), look, 0)
    }
    return look
  }

  const paragraphs = entriesOf(main, structureAt(main, table, POINTERS.paragraphPages), 13)
  const runs: Run[] = []
  let first = 0
  for (const { start, end, data } of entriesOf(main, structureAt(main, table, POINTERS.characterPages), 1)) {
    const properties = data?.subarray(1, 1 + data.readUInt8()) ?? Buffer.alloc(0)
    for (let from = start; from < end; ) {
      while ((paragraphs[first]?.end ?? Infinity) <= from) first++
      const paragraph = paragraphs[first]
      const style = paragraph?.data?.readUInt16LE(paragraph.data[0] ? 1 : 2) ?? 0
      const to = Math.min(end, paragraph?.end ?? end)
      const look = applied(properties, styled(style, {}, 0))
      const name = scriptOf(look) && styles[style]?.name
      if (name && CODE_STYLE.test(name.toString('utf16le'))) name.write('_')
      runs.push({ start: from, end: to, look })
      from = to
    }
  }
  return runs
}

/** The entries of the formatting pages (FKPs) that `index` lists, each with the rest of its page from its properties on. */
function entriesOf(main: Buffer, index: Buffer, entryBytes: number): { start: number; end: number; data?: Buffer }[] {
  const pageCount = Math.max(Math.floor((index.length - 4) / 8), 0)
  const numbers = Array.from({ length: pageCount }, (_, page) => index.readUInt32LE(4 * (pageCount + 1 + page)))
  return [...new Set(numbers)]
    .flatMap((number) => {
      const page = main.subarray(number * PAGE_BYTES, (number + 1) * PAGE_BYTES)
      const count = page.readUInt8(PAGE_BYTES - 1)
      return Array.from({ length: count }, (_, entry) => {
        const offset = 2 * page.readUInt8(4 * (count + 1) + entry * entryBytes)
        const [start, end] = [page.readUInt32LE(4 * entry), page.readUInt32LE(4 * entry + 4)]
        return { start, end, data: offset ? page.subarray(offset) : undefined }
      })
    })
    .sort((a, b) => a.start - b.start)
}

function fontNames(list: Buffer): string[] {
  const names: string[] = []
  for (let at = 4; at < list.length; at += list.readUInt8(at) + 1)
    names.push(list.toString('utf16le', at + FONT_NAME_OFFSET, at + list.readUInt8(at) + 1).split('\0')[0] as string)
  return names
}

function readStyles(sheet: Buffer): ({ name: Buffer; basedOn: number; properties: Buffer } | undefined)[] {
  if (sheet.length === 0) return []
  const baseBytes = sheet.readUInt16LE(4)
  let at = 2 + sheet.readUInt16LE()
  return Array.from({ length: sheet.readUInt16LE(2) }, () => {
    const style = sheet.subarray(at + 2, at + 2 + sheet.readUInt16LE(at))
    at += 2 + style.length + (style.length % 2)
    const kind = style.length > 0 && style.readUInt16LE(2) & 0xf
    if (kind !== STYLE_KINDS.paragraph && kind !== STYLE_KINDS.character) return undefined
    let place = baseBytes + 4 + 2 * style.readUInt16LE(baseBytes)
    const name = style.subarray(baseBytes + 2, place - 2)
    if (kind === STYLE_KINDS.paragraph && place + 2 <= style.length) place += 2 + style.readUInt16LE(place)
    place += place % 2
    const length = place + 2 <= style.length ? style.readUInt16LE(place) : 0
    return { name, basedOn: style.readUInt16LE(2) >> 4, properties: style.subarray(place + 2, place + 2 + length) }
  })
}
