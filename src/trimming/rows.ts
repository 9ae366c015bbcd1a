import { characterBoundary, clip } from '../common/text.ts'

const MAX_ROW_CHARS = 200
/** A long line keeps its end too, which is where a stack frame has its file and line. */
const ROW_END_CHARS = 70

/** A line of the saved output, under the number by which `read` and `squeeze` know it. */
function numberedRow(index: number, line: string): string {
  const text = line.trim()
  if (text.length <= MAX_ROW_CHARS) return `${index + 1}: ${text}`
  return `${index + 1}: ${clip(text, MAX_ROW_CHARS - ROW_END_CHARS)}${tailOf(text, ROW_END_CHARS)}`
}

/** The first rows that fit in `maxChars`, counting a line break after each. */
export function firstRows(rows: string[], maxChars: number): string[] {
  let used = 0
  const count = rows.findIndex((row) => {
    used += row.length + 1
    return used > maxChars
  })
  return count < 0 ? rows : rows.slice(0, count)
}

/** As many of the lines at `indexes`, the worthiest first, as fit. They come in the order of the output. */
export function numberedRows(lines: string[], indexes: number[], maxChars: number): string[] {
  const rowAt = (index: number): string => numberedRow(index, lines[index] as string)
  const { length } = firstRows(indexes.map(rowAt), maxChars)
  return indexes
    .slice(0, length)
    .sort((a, b) => a - b)
    .map(rowAt)
}

/** Ends with a line, unless that would give up more than half of the room. */
export function headOf(text: string, maxChars: number): string {
  const head = text.slice(0, characterBoundary(text, Math.max(0, Math.floor(maxChars))))
  const lineEnd = head.lastIndexOf('\n')
  return lineEnd > maxChars / 2 ? head.slice(0, lineEnd) : head
}

export function tailOf(text: string, maxChars: number): string {
  const tail = text.slice(characterBoundary(text, Math.max(0, text.length - Math.floor(maxChars) + 1)))
  const lineEnd = tail.indexOf('\n')
  return lineEnd >= 0 && lineEnd < maxChars / 2 ? tail.slice(lineEnd + 1) : tail
}

export const lineBreaksIn = (text: string): number => text.split('\n').length - 1
