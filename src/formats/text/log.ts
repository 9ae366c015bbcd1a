import { LineIndex } from '../../documents/lines.ts'
import { readsAsLog } from '../../documents/records.ts'

const LOG_NAME = /(?:\.log|(?:^|[/\\])syslog)(?:[.-]\d[\d_-]{0,20})?(?:\.(?:txt|old|gz))?$/i
const PROSE_NAME = /\.(?:md|mdx|markdown|rst|adoc|tex)$/i
/** A time as the first cell of a table that has no header. */
const TIMED_ROW = /^"?[\d/.-]{8,10}[T ][\d:.Z+-]{8,24}"?[,;][^\s,;]{0,40}[,;\r\n]/
const SAMPLE_CHARS = 256 * 1024
/** Colours, and the cursor codes that come with them. None holds a line end. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const TERMINAL_CODE = /\x1b(?:\[[\d;:?]{0,40}[A-Za-z]|\(B)/g

export const isNamedAsLog = (name: string): boolean => LOG_NAME.test(name)

export function looksLikeLog(text: string, name: string): boolean {
  const sample = text.slice(0, SAMPLE_CHARS)
  return !PROSE_NAME.test(name) && !TIMED_ROW.test(sample) && readsAsLog({ text: sample, lines: new LineIndex(sample) })
}

export function withoutColours(text: string): string {
  const plain = text.replace(TERMINAL_CODE, '')
  // A last line of nothing but codes still counts as a line.
  return plain.endsWith('\n') && !text.endsWith('\n') ? `${plain}\n` : plain
}
