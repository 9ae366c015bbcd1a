import { Parser } from 'tar/core'
import { DocumentFailure, type DocumentProblem } from '../../documents/problems.ts'
import { asBuffer } from '../format.ts'
import { type ArchiveMember, MAX_LISTED, overLimit } from './member.ts'
import { type Listed, nameMembers } from './names.ts'

const format = 'tar'
const BLOCK_BYTES = 512
const NAME_FIELD_BYTES = 100
const FILES = ['File', 'OldFile', 'ContiguousFile']
const LINKS = ['Link', 'SymbolicLink']
const NOT_MEMBERS = ['Directory', 'GNUDumpDir', 'TapeVolumeHeader']
/** Where PAX puts a file that is stored without its holes, and so is not the file's own bytes. */
const SPARSE_FOLDER = /(?:^|\/)GNUSparseFile\.\d{1,10}\//

/** The members up to the end, or up to the first damage. Their bytes are views of the archive's. */
export function listTar(bytes: Uint8Array): ArchiveMember[] {
  if (bytes.every((byte) => byte === 0)) return []
  const listed: Listed[] = []
  const parser = new Parser({ strict: true })
  parser.push(bytes)
  parser.end()
  let count = 0
  let damage: string | undefined
  try {
    for (let event = parser.next(); event; event = parser.next()) {
      if (event.type !== 'entry') continue
      if (++count > MAX_LISTED) throw overLimit('files')
      if (!NOT_MEMBERS.includes(event.entry.type)) listed.push(memberAt(bytes, parser.offset, event.entry))
    }
    // The parser takes a cut between two members for the end, and stops at a header that was wiped.
    const rest = bytes.subarray(parser.position)
    if (rest.length < BLOCK_BYTES || rest.some((byte) => byte !== 0)) damage = 'it does not end as a tar does'
  } catch (error) {
    if (error instanceof DocumentFailure) throw error
    damage = (error as Error).message
  }
  const members = nameMembers(listed, format)
  if (damage === undefined) return members
  return [...members, { name: '', isLostRest: true, read: () => fail({ code: 'lost-rest', format, detail: damage }) }]
}

function memberAt(bytes: Uint8Array, start: number, entry: { path: string; type: string; size: number }): Listed {
  const { path, type, size } = entry
  // The parser takes every name for UTF-8, so one that the header holds whole is taken as its bytes.
  const field = asBuffer(bytes).subarray(start - BLOCK_BYTES, start - BLOCK_BYTES + NAME_FIELD_BYTES)
  const name = field.subarray(0, field.includes(0) ? field.indexOf(0) : undefined)
  const body = bytes.subarray(start, start + size)
  return {
    storedName: path.includes('\ufffd') && name.toString() === path ? name : path,
    size: body.length,
    isLink: LINKS.includes(type),
    read() {
      if (!FILES.includes(type) || SPARSE_FOLDER.test(path)) return fail({ code: 'binary' })
      return body.length === size ? body : fail({ code: 'damaged', format, detail: 'it is cut short' })
    },
  }
}

function fail(problem: DocumentProblem): never {
  throw new DocumentFailure(problem)
}
