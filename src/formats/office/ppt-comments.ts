/** The comments of a .ppt, which the converter passes over. */
import CFB from 'cfb'
import type { Block } from '../../documents/blocks.ts'
import { DocumentFailure } from '../../documents/problems.ts'
import { asBuffer } from '../format.ts'
import { commentLine } from './comments.ts'

interface PptRecord {
  type: number
  instance: number
  body: Buffer
}

const HEADER_BYTES = 8
const TYPE = { slideEntry: 1011, text: 4026, slideList: 4080, tags: 5000, tag: 5002, tagData: 5003, comment: 12000 }
const [AUTHOR, WORDS] = [0, 1]
const LAST_EDIT_OFFSET = 16
/** Places in the record of one saving. */
const EDIT = { previous: 16, directory: 20, document: 24 }

export function pptComments(bytes: Uint8Array): Block[] {
  try {
    return slidesOf(CFB.parse(asBuffer(bytes))).flatMap((slide, index) =>
      within(slide, TYPE.tags, TYPE.tag, TYPE.tagData, TYPE.comment).map((comment): Block => {
        const texts = within(comment, TYPE.text)
        const textOf = (kind: number): string | undefined =>
          texts.find(({ instance }) => instance === kind)?.body.toString('utf16le')
        const words = (textOf(WORDS) ?? '').replace(/[\r\v]/g, '\n')
        return { kind: 'text', content: commentLine(words, textOf(AUTHOR), `slide ${index + 1}`) }
      }),
    )
  } catch (error) {
    throw new DocumentFailure({ code: 'damaged', format: 'PowerPoint', detail: (error as Error).message })
  }
}

function recordAt(bytes: Buffer, at: number): PptRecord | undefined {
  if (at + HEADER_BYTES > bytes.length) return undefined
  const body = bytes.subarray(at + HEADER_BYTES, at + HEADER_BYTES + bytes.readUInt32LE(at + 4))
  return { instance: bytes.readUInt16LE(at) >> 4, type: bytes.readUInt16LE(at + 2), body }
}

/** The records that a path of types leads to. */
function within(parent: PptRecord | undefined, ...[type, ...rest]: number[]): PptRecord[] {
  if (!parent) return []
  if (type === undefined) return [parent]
  const found: PptRecord[] = []
  for (let at = 0, record = recordAt(parent.body, 0); record; record = recordAt(parent.body, at)) {
    if (record.type === type) found.push(record)
    at += HEADER_BYTES + record.body.length
  }
  return found.flatMap((record) => within(record, ...rest))
}

/** A file may keep the slides of earlier savings. Each saving has a directory of what it wrote, and the latest wins. */
function slidesOf(file: CFB.CFB$Container): (PptRecord | undefined)[] {
  const streamOf = (name: string): Buffer => Buffer.from(CFB.find(file, `/${name}`)?.content ?? [])
  const [user, stream] = [streamOf('Current User'), streamOf('PowerPoint Document')]
  if (user.length < LAST_EDIT_OFFSET + 4) return []
  const places = new Map<number, number>()
  let documentId: number | undefined
  let edit = user.readUInt32LE(LAST_EDIT_OFFSET)
  for (let end = stream.length - EDIT.document - 3; edit > 0 && edit < end; ) {
    documentId ??= stream.readUInt32LE(edit + EDIT.document)
    const directory = recordAt(stream, stream.readUInt32LE(edit + EDIT.directory))?.body ?? Buffer.alloc(0)
    for (let at = 0; at + 4 <= directory.length; at += 4) {
      // 20 bits of a first id, and 12 of how many places follow.
      const entry = directory.readUInt32LE(at)
      for (let step = 0; step < entry >>> 20 && at + 8 <= directory.length; step++) {
        at += 4
        const id = (entry & 0xfffff) + step
        if (!places.has(id)) places.set(id, directory.readUInt32LE(at))
      }
    }
    end = edit
    edit = stream.readUInt32LE(edit + EDIT.previous)
  }
  const stored = (id = -1): PptRecord | undefined => recordAt(stream, places.get(id) ?? stream.length)
  // The other lists are those of masters and of notes.
  const list = within(stored(documentId), TYPE.slideList).find(({ instance }) => instance === 0)
  return [...new Set(within(list, TYPE.slideEntry).map(({ body }) => body.readUInt32LE()))].map(stored)
}
