import type { Block } from '../../documents/blocks.ts'
import { pastLine } from '../../documents/csv.ts'
import { jsonEntries, jsonStart, nextToken, parseJson } from '../../documents/json.ts'
import { heading, verbatim } from './verbatim.ts'

const TABLE = { table: { syntax: { kind: 'json' }, headerChars: 0 } } as const
const FIRST_OBJECT = /^\[\s*\{\s*"/
const OPENING_CHARS = 1000
/** A longer line is not parsed only to see whether it is whole. */
const MAX_CHECKED_CHARS = 1024 * 1024

/** Lists of objects and JSON Lines are tables, and an object's keys are its outline. Undefined for any other text. */
export function jsonBlocks(text: string, name: string): Iterable<Block> | undefined {
  const start = jsonStart(text)
  if (start === undefined) return undefined
  const isLines = hasValuePerLine(text, start, name)
  if (isLines ? text[start] === '{' : isListOfObjects(text, start))
    return [verbatim(text.slice(0, start)), verbatim(text.slice(start), TABLE)]
  return text[start] === '{' ? objectBlocks(text, start) : undefined
}

const isListOfObjects = (text: string, start: number): boolean =>
  text[start] === '[' && FIRST_OBJECT.test(text.slice(start, start + OPENING_CHARS))

function hasValuePerLine(text: string, start: number, name: string): boolean {
  const end = pastLine(text, start)
  const hasMore = nextToken(text, end) < text.length
  if (!hasMore && !(text[start] === '{' && /\.(?:jsonl|ndjson)$/i.test(name))) return false
  const line = text.slice(start, end).trimEnd()
  return line.length > MAX_CHECKED_CHARS ? /[}\]]/.test(line.slice(-1)) : parseJson(line) !== undefined
}

function* objectBlocks(text: string, opening: number): Generator<Block> {
  let written = 0
  for (const { key = '', keyStart, start, end } of jsonEntries(text, opening)) {
    // A section starts with its line's indentation.
    let from = keyStart
    while (from > written && (text[from - 1] === ' ' || text[from - 1] === '\t')) from--
    yield verbatim(text.slice(written, from))
    yield verbatim(text.slice(from, start), heading(key))
    written = start
    if (!isListOfObjects(text, start)) continue
    yield verbatim(text.slice(start, end), TABLE)
    written = end
  }
  yield verbatim(text.slice(written))
}
