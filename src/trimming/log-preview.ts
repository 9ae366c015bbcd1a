import { formatCount } from '../common/text.ts'
import { firstRows, headOf, lineBreaksIn, numberedRow, tailOf } from './rows.ts'

const SURE_ERROR =
  /\b(?:FAIL(?:ED|URE)?|ERROR|FATAL|PANIC|Traceback|Segmentation fault)\b|ERR!|(?:Error|Exception)(?::|$)|\b(?:error|fatal|panic)(?:\[\w+\]| [A-Z]+\d+)?:|^\s*(?:[✗✘✖×●]|not ok\b|E {2,})/
const LIKELY_ERROR =
  /\b(?:errors?|fail(?:s|ed|ing|ure)?|fatal|panic(?:ked)?|exception|denied|refused|undefined reference)\b|错误|失败/i
const PASSING = /^\s*(?:[✓✔√]|ok\b|PASS\b)|\b(?:PASSED|\.\.\. ok)\b|\b(?:0|no) (?:errors?|fail)/
const GAP_CHARS = 110
const FOLLOWING_LINES = 2

/** The head and the tail, and between them the lines that report errors. */
export function previewLog(text: string, lines: string[], maxChars: number): string {
  const room = maxChars - GAP_CHARS
  const head = headOf(text, room * 0.2)
  const firstHidden = lineBreaksIn(head) + 1
  const shortestTail = tailOf(text, room * 0.3)
  const found = errorLines(lines, firstHidden, lines.length - 1 - lineBreaksIn(shortestTail))
  const shown = firstRows(
    found.map((index) => numberedRow(index, lines[index] as string)),
    room * 0.5,
  )
  const errors = shown.toSorted((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10)).join('\n')
  const tail = shown.length > 0 ? shortestTail : tailOf(text, room * 0.6)
  const gap = `[… ${formatCount(text.length - head.length - tail.length)} characters left out`
  if (shown.length === 0) return `${head}\n${gap} …]\n${tail}`
  return `${head}\n${gap}; ${shown.length < found.length ? 'some of their' : 'their'} error lines, by number:]\n${errors}\n[…]\n${tail}`
}

/** In order of worth: the first of each kind of sure error, what follows those, their repeats, then likely errors. */
function errorLines(lines: string[], from: number, to: number): number[] {
  const tiers: [number[], number[], number[], number[]] = [[], [], [], []]
  const [firsts, following, repeats, likely] = tiers
  const kinds = new Set<string>()
  let followUntil = 0
  for (let index = from; index < to; index++) {
    // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with an escape
    const line = (lines[index] as string).slice(0, 400).replace(/\x1b\[[\d;]*m/g, '')
    if (PASSING.test(line) || line.trim() === '') continue
    if (SURE_ERROR.test(line)) {
      const kind = line.replace(/\d+/g, '0')
      if (kinds.has(kind)) repeats.push(index)
      else {
        firsts.push(index)
        followUntil = index + FOLLOWING_LINES
      }
      kinds.add(kind)
    } else if (index <= followUntil && /^\s/.test(line)) following.push(index)
    else if (LIKELY_ERROR.test(line)) likely.push(index)
  }
  return tiers.flat()
}
