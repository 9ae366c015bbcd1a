/** What a tool says about its own output. A preview that dropped it would pass a failure or a part off as the whole. */
export interface ToolNotes {
  /** How many lines come before the closing ones. */
  bodyLineCount: number
  /** The lines with which the preview must end. */
  closing: string[]
  /** Whether the tool had already cut its output, and if so whether it names a file with all of it. */
  cut: 'no' | 'saved' | 'lost'
}

const MAX_CLOSING_LINES = 8
const MAX_NOTE_CHARS = 1000
/** One for standard output, and one for standard error. */
const MAX_CUT_NOTES = 2
const SHELL_RESET = /^The persistent \w{1,10} shell was reset/
/** The wording of DSH's shell, job, search, web and workflow tools, and of its own limit on a result. */
const CUT_LINE =
  /^(?:\[(?:output truncated|result truncated|some output was dropped)|… \[truncated|\((?:Content truncated\.|Showing (?:the first )?\d|Omitted \d|Full (?:grep|formatted) result|The complete result could not))/
const CUT_MARKS = ['<response clipped>', '(line truncated)']
const NAMES_FULL_OUTPUT = /full output: [^(]|result stored at: /

const isCutLine = (line: string): boolean => line.length <= MAX_NOTE_CHARS && CUT_LINE.test(line)
const isStatus = (line: string): boolean =>
  ['[]', '()'].includes(`${line[0]}${line.at(-1)}`) || SHELL_RESET.test(line) || isCutLine(line)

/** Status lines are taken from the end while they fit in `maxChars`. Notes of a cut are taken wherever they stand. */
export function findToolNotes(lines: string[], maxChars: number): ToolNotes {
  const cutLines = lines.filter(isCutLine).slice(-MAX_CUT_NOTES)
  const marks = CUT_MARKS.filter((mark) => lines.some((line) => line.includes(mark)))
  const status: string[] = []
  let bodyLineCount = lines.length
  let room = maxChars - [...marks, ...cutLines].join('\n').length
  for (let index = lines.length - 1; index >= Math.max(1, lines.length - MAX_CLOSING_LINES); index--) {
    const line = lines[index] as string
    if (line === '') continue
    if (!cutLines.includes(line)) room -= line.length + 1
    if (!isStatus(line) || (room < 0 && status.length > 0) || line.length > maxChars) break
    status.unshift(line)
    bodyLineCount = index
  }
  const cutNotes = [...marks, ...cutLines]
  const isSaved = cutLines.some((line) => NAMES_FULL_OUTPUT.test(line))
  return {
    bodyLineCount,
    closing: [...cutNotes.filter((note) => !status.includes(note)), ...status],
    cut: isSaved ? 'saved' : cutNotes.length > 0 ? 'lost' : 'no',
  }
}
