import { formatCount } from '../common/text.ts'
import { errorRows, findErrorLines } from './error-lines.ts'
import { headOf, lineBreaksIn, tailOf } from './rows.ts'

const GAP_CHARS = 110

/** The head and the tail, and between them the lines that report errors. */
export function previewLog(text: string, lines: string[], maxChars: number): string {
  const room = maxChars - GAP_CHARS
  const head = headOf(text, room * 0.2)
  const firstHidden = lineBreaksIn(head) + 1
  const shortestTail = tailOf(text, room * 0.3)
  const found = findErrorLines(lines, firstHidden, lines.length - 1 - lineBreaksIn(shortestTail)).indexes
  const shown = errorRows(lines, found, room * 0.5)
  const errors = shown.join('\n')
  const tail = shown.length > 0 ? shortestTail : tailOf(text, room * 0.6)
  const gap = `[… ${formatCount(text.length - head.length - tail.length)} characters left out`
  if (shown.length === 0) return `${head}\n${gap} …]\n${tail}`
  return `${head}\n${gap}; ${shown.length < found.length ? 'some of their' : 'their'} error lines, by number:]\n${errors}\n[…]\n${tail}`
}
