import { formatCount } from '../common/text.ts'
import { findErrorLines } from './error-lines.ts'
import { headOf, lineBreaksIn, numberedRows, tailOf } from './rows.ts'

const GAP_CHARS = 110
const SHARES = { head: 0.2, errors: 0.5, tail: 0.3, tailWithoutErrors: 0.6 }

/** The head and the tail, and between them the lines that report errors. */
export function previewLog(text: string, lines: string[], maxChars: number): string {
  const room = maxChars - GAP_CHARS
  const head = headOf(text, room * SHARES.head)
  const firstHidden = lineBreaksIn(head) + 1
  const shortestTail = tailOf(text, room * SHARES.tail)
  const found = findErrorLines(lines, firstHidden, lines.length - 1 - lineBreaksIn(shortestTail)).indexes
  const shown = numberedRows(lines, found, room * SHARES.errors)
  const errors = shown.join('\n')
  const tail = shown.length > 0 ? shortestTail : tailOf(text, room * SHARES.tailWithoutErrors)
  const gap = `[… ${formatCount(text.length - head.length - tail.length)} characters left out`
  if (shown.length === 0) return `${head}\n${gap} …]\n${tail}`
  return `${head}\n${gap}; ${shown.length < found.length ? 'some of their' : 'their'} error lines, by number:]\n${errors}\n[…]\n${tail}`
}
