import CFB from 'cfb'
import iconv from 'iconv-lite'
import { firstFrom } from '../../../common/first-from.ts'
import type { Block, Run as ShownRun } from '../../../documents/blocks.ts'
import { DocumentFailure } from '../../../documents/problems.ts'
import { asBuffer } from '../../format.ts'
import { writeCompoundFile } from '../compound-file.ts'
import { drawnIn, insertedSign } from '../word/symbol-text.ts'
import { drawnFields } from './doc-fields.ts'
import { docMargins } from './doc-margins.ts'
import { clearEmphasis, type Look, POINTERS, type Run, readRuns, structureAt } from './doc-runs.ts'
import { scriptOf } from './script.ts'

/** A stretch of the text, whose characters lie from `offset` on in the WordDocument stream. */
interface Piece {
  length: number
  offset: number
  /** Bytes for each character. */
  width: 1 | 2
  /** A change of format for the whole piece (Prm). */
  modifier: number
}

/** The file for the converter, and what follows its text. */
export interface ShownFile {
  bytes: Uint8Array
  after?: Block[]
}

const FLAGS_OFFSET = 0x0a
const FLAGS = { encrypted: 0x100, secondTable: 0x200 }
const WORD_97_VERSION = 0xc1
const ONE_BYTE_FLAG = 0x40000000
const PIECE_TABLE = 2
/** The low byte of a modifier names bold or italics, and the high byte switches it on. */
const EMPHASIS = { raised: 0x1aa, lowered: 0x1ac }
const FIELD_START = '\x13'
const NON_BREAKING_HYPHEN = '\x1e'
/** Shows nothing, and so can hold the place of a character that is taken out. */
const OPTIONAL_HYPHEN = '\x1f'

/**
 * Takes out what is deleted or hidden, marks raised text, and spells out symbols and fields.
 * Notes and fields are tied to positions in the text, so each character is replaced by exactly one, in a piece of its own.
 */
export function docAsShown(bytes: Uint8Array): ShownFile {
  try {
    return withNewPieces(CFB.parse(asBuffer(bytes))) ?? { bytes }
  } catch (error) {
    throw new DocumentFailure({ code: 'damaged', format: 'Word', detail: (error as Error).message })
  }
}

function withNewPieces(file: CFB.CFB$Container): ShownFile | undefined {
  const streamOf = (name: string): Buffer => Buffer.from(CFB.find(file, `/${name}`)?.content ?? [])
  const main = streamOf('WordDocument')
  const flags = main.readUInt16LE(FLAGS_OFFSET)
  if (flags & FLAGS.encrypted || main.readUInt16LE(2) < WORD_97_VERSION - 1) return undefined
  const tableName = flags & FLAGS.secondTable ? '1Table' : '0Table'
  const table = streamOf(tableName)
  const { opening, pieces } = readPieces(structureAt(main, table, POINTERS.pieces))
  if (pieces.reduce((total, { length }) => total + length, 0) > main.length) throw new Error('overlapping text')
  const runs = readRuns(main, table)

  const fields = fieldCharacters(main, streamOf('Data'), pieces, runs)
  let added = ''
  const newPieces = pieces.flatMap(({ length, offset, width, modifier }) => {
    const parts: Piece[] = []
    const end = offset + length * width
    let keptFrom = offset
    const keepUntil = (place: number): void => {
      if (place > keptFrom) parts.push({ length: (place - keptFrom) / width, offset: keptFrom, width, modifier })
    }
    for (let index = firstRunPast(runs, offset); (runs[index]?.start ?? end) < end; index++) {
      const run = runs[index] as Run
      for (let at = Math.max(run.start, keptFrom); at < Math.min(run.end, end); at += width) {
        const character = String.fromCharCode(main.readUIntLE(at, width))
        const shown = fields.get(at) ?? shownFor(character, run.look)
        const script = shown >= ' ' && scriptOf(run.look)
        if (shown === character && !script) continue
        keepUntil(at)
        const place =
          shown === character ? { offset: at, width } : { offset: main.length + 2 * added.length, width: 2 as const }
        append(parts, { ...place, length: 1, modifier: script ? EMPHASIS[script] : modifier })
        if (shown !== character) added += shown
        keptFrom = at + width
      }
    }
    keepUntil(end)
    return parts
  })
  if (newPieces.length === 0) return undefined

  const list = Buffer.concat([opening, writePieces(newPieces)])
  main.writeUInt32LE(table.length, POINTERS.pieces)
  main.writeUInt32LE(list.length, POINTERS.pieces + 4)
  const newMain = Buffer.concat([main, Buffer.from(added, 'utf16le')])
  CFB.utils.cfb_add(file, '/WordDocument', newMain)
  CFB.utils.cfb_add(file, `/${tableName}`, Buffer.concat([table, list]))
  return { bytes: writeCompoundFile(file), after: docMargins(main, table, textReader(newMain, newPieces)) }
}

/** It only moves forward, so stretches are asked for in their order. */
function textReader(main: Buffer, pieces: Piece[]): (start: number, end: number) => ShownRun[] {
  let [index, position] = [0, 0]
  return (start, end) => {
    const runs: ShownRun[] = []
    for (let piece = pieces[index]; piece && position < end; piece = pieces[++index]) {
      const { length, offset, width, modifier } = piece
      const [from, to] = [Math.max(start - position, 0), Math.min(end - position, length)]
      const stored = main.subarray(offset + from * width, offset + to * width)
      const script = modifier === EMPHASIS.raised ? 'raised' : modifier === EMPHASIS.lowered ? 'lowered' : undefined
      for (const text of width === 1 ? iconv.decode(stored, 'cp1252') : stored.toString('utf16le'))
        runs.push({ text, script })
      if (to < length) break
      position += length
    }
    return runs
  }
}

function append(pieces: Piece[], next: Piece): void {
  const last = pieces.at(-1)
  const isAlike = last?.width === next.width && last.modifier === next.modifier
  if (isAlike && last.offset + last.length * last.width === next.offset) last.length += next.length
  else pieces.push(next)
}

/** By their offsets, the characters that take the place of fields which the converter would pass over. */
function fieldCharacters(main: Buffer, data: Buffer, pieces: Piece[], runs: Run[]): Map<number, string> {
  const characters = new Map<number, string>()
  const text = pieces
    .map(({ length, offset, width }) =>
      main.toString(width === 1 ? 'latin1' : 'utf16le', offset, offset + length * width),
    )
    .join('')
  if (!text.includes(FIELD_START)) return characters
  const offsets = pieces.flatMap(({ length, offset, width }) =>
    Array.from({ length }, (_, index) => offset + index * width),
  )
  const lookAt = (position: number): Look => runs[firstRunPast(runs, offsets[position] ?? 0)]?.look ?? {}
  const formAt = (position: number): Buffer => data.subarray(lookAt(position).dataOffset ?? data.length)
  for (const { start, length, drawn } of drawnFields(text, formAt)) {
    const { isDeleted, isHidden } = lookAt(start)
    if (isDeleted || isHidden) continue
    for (let index = 0; index < length; index++)
      characters.set(offsets[start + index] ?? 0, drawn[index] ?? OPTIONAL_HYPHEN)
  }
  return characters
}

function shownFor(character: string, look: Look): string {
  const isControl = character < ' ' && character !== NON_BREAKING_HYPHEN
  // Without its mark, a deleted paragraph takes no number.
  if (isControl) return look.isDeleted && '\r\t\v'.includes(character) ? OPTIONAL_HYPHEN : character
  if (look.isDeleted || look.isHidden) return OPTIONAL_HYPHEN
  const typed = character === NON_BREAKING_HYPHEN ? '-' : drawnIn(look.font, character)
  const sign = look.symbol ? insertedSign(look.symbol.font, look.symbol.code) : typed
  // A sign past the basic plane would take two places.
  return sign.length > 1 ? '\ufffd' : sign
}

const firstRunPast = (runs: Run[], offset: number): number => firstFrom(runs, ({ end }) => end, offset + 1)

function readPieces(list: Buffer): { opening: Buffer; pieces: Piece[] } {
  if (list.length === 0) return { opening: list, pieces: [] }
  let start = 0
  while (list.readUInt8(start) !== PIECE_TABLE) {
    const end = start + 3 + list.readUInt16LE(start + 1)
    clearEmphasis(list.subarray(start + 3, end))
    start = end
  }
  const data = list.subarray(start + 5, start + 5 + list.readUInt32LE(start + 1))
  const count = Math.floor((data.length - 4) / 12)
  const pieces = Array.from({ length: count }, (_, index): Piece => {
    const at = 4 * (count + 1) + 8 * index
    const place = data.readUInt32LE(at + 2)
    const length = Math.max(data.readUInt32LE(4 * index + 4) - data.readUInt32LE(4 * index), 0)
    const isEmphasis = Object.values(EMPHASIS).some((one) => one % 0x100 === data[at + 6])
    const modifier = isEmphasis ? 0 : data.readUInt16LE(at + 6)
    return place & ONE_BYTE_FLAG
      ? { length, modifier, width: 1, offset: (place - ONE_BYTE_FLAG) / 2 }
      : { length, modifier, width: 2, offset: place }
  })
  return { opening: list.subarray(0, start), pieces }
}

function writePieces(pieces: Piece[]): Buffer {
  const list = Buffer.alloc(9 + 12 * pieces.length)
  list.writeUInt8(PIECE_TABLE)
  list.writeUInt32LE(list.length - 5, 1)
  let position = 0
  for (const [index, { length, offset, width, modifier }] of pieces.entries()) {
    position += length
    list.writeUInt32LE(position, 9 + 4 * index)
    const at = 9 + 4 * pieces.length + 8 * index
    list.writeUInt32LE(width === 1 ? 2 * offset + ONE_BYTE_FLAG : offset, at + 2)
    list.writeUInt16LE(modifier, at + 6)
  }
  return list
}
