/** Finds where JSON's values lie, which `JSON.parse` does not tell. Comments and a cut-off end are no obstacle. */
import type { Document, Span } from './document.ts'
import { countUpTo } from './lines.ts'

/** A member of an object, or an item of a list. Its span is that of its value. */
export interface JsonEntry extends Span {
  key?: string
  keyStart: number
}

/** Each level of a path reads its value again, so the depth bounds the time. */
const MAX_DEPTH = 64
const OPENING = /^(?:\{\s*["/]|\[\s*(?:[{["]|-?[\d.]{1,40}\s*,))/
const OPENING_CHARS = 1000
const BARE_VALUE = /[^\s,\]}]*/y
const [SPACE, QUOTE, COMMA, COLON, SLASH, BACKSLASH] = [0x20, 0x22, 0x2c, 0x3a, 0x2f, 0x5c] as const

/** Brackets and braces differ in one bit. */
const opens = (code: number): boolean => (code | 0x20) === 0x7b
const closes = (code: number): boolean => (code | 0x20) === 0x7d

/** Where the object or list that the text opens with starts. */
export function jsonStart(text: string): number | undefined {
  const start = nextToken(text, 0)
  return OPENING.test(text.slice(start, start + OPENING_CHARS)) ? start : undefined
}

/** Skips white space, commas, colons and comments. */
export function nextToken(text: string, from: number): number {
  for (let at = from; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code === SLASH) at = commentEnd(text, at)
    else if (code > SPACE && code !== COMMA && code !== COLON) return at
  }
  return text.length
}

/** The offset of the last character. */
function commentEnd(text: string, start: number): number {
  if (text[start + 1] === '*') return text.indexOf('*/', start + 2) + 1 || text.length
  return text[start + 1] === '/' ? (text.indexOf('\n', start) + 1 || text.length) - 1 : start
}

function stringEnd(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let before = quote - 1
    while (text.charCodeAt(before) === BACKSLASH) before--
    if ((quote - before) % 2 === 1) return quote + 1
  }
  return text.length
}

function valueEnd(text: string, start: number): number {
  const first = text.charCodeAt(start)
  if (first === QUOTE) return stringEnd(text, start)
  if (!opens(first)) {
    BARE_VALUE.lastIndex = start
    return BARE_VALUE.test(text) ? BARE_VALUE.lastIndex : start
  }
  for (let at = start, depth = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code === QUOTE) at = stringEnd(text, at) - 1
    else if (code === SLASH) at = commentEnd(text, at)
    else if (opens(code)) depth++
    else if (closes(code) && --depth === 0) return at + 1
  }
  return text.length
}

/** The entries of the object or list that opens at `opening`. Nested values are stepped over, and nothing is built of them. */
export function* jsonEntries(text: string, opening: number): Generator<JsonEntry> {
  const hasKeys = text[opening] === '{'
  for (let at = nextToken(text, opening + 1); at < text.length && !closes(text.charCodeAt(at)); ) {
    const keyEnd = hasKeys ? valueEnd(text, at) : at
    const start = nextToken(text, keyEnd)
    const end = valueEnd(text, start)
    yield { key: hasKeys ? jsonText(text, at, keyEnd) : undefined, keyStart: at, start, end }
    at = nextToken(text, Math.max(end, at + 1))
  }
}

/** What a string says. Any other value, and a broken string, is given as it is written. */
export function jsonText(text: string, start: number, end: number): string {
  if (text[start] !== '"' || text[end - 1] !== '"') return text.slice(start, end)
  const inner = text.slice(start + 1, end - 1)
  return inner.includes('\\') ? ((parseJson(text.slice(start, end)) as string | undefined) ?? inner) : inner
}

/** Undefined for anything but JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** The entries of each object or list that was looked into, by its start. JSON cannot be read from the middle. */
const indexes = new WeakMap<Document, Map<number, { entries: JsonEntry[]; starts: number[] }>>()

/** All entries, and the index of the last that starts by `offset`, or -1. Only the first call for a value reads it. */
export function jsonEntriesAround(document: Document, opening: number, offset: number): [JsonEntry[], number] {
  const known = indexes.get(document) ?? new Map()
  indexes.set(document, known)
  if (!known.has(opening)) {
    const entries = [...jsonEntries(document.text, opening)]
    known.set(opening, { entries, starts: entries.map(({ keyStart }) => keyStart) })
  }
  const { entries, starts } = known.get(opening)
  return [entries, countUpTo(starts, offset) - 1]
}

/** The keys and indexes that lead to `offset`, as `['ships', 0, 'name']`. In JSON Lines they start within the line. */
export function jsonPathAt(document: Document, offset: number): (string | number)[] {
  const { text, tables } = document
  const isLines = tables[0]?.syntax.kind === 'json' && text[tables[0].start] === '{'
  let opening = isLines ? nextToken(text, text.lastIndexOf('\n', offset) + 1) : jsonStart(text)
  const path: (string | number)[] = []
  while (opening !== undefined && opens(text.charCodeAt(opening)) && path.length < MAX_DEPTH) {
    const [entries, index] = jsonEntriesAround(document, opening, offset)
    const entry = entries[index]
    if (!entry || offset >= entry.end) break
    path.push(entry.key ?? index)
    opening = entry.start
  }
  return path
}
