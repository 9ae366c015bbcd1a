import type { Span } from './document.ts'
import type { DocumentView } from './view.ts'

type Lines = Pick<DocumentView, 'text' | 'lines'>
/** A trace whose lines are not all indented. `raised` is just past a Python traceback's error line. */
type Trace = 'python' | 'raised' | 'go' | undefined

/** A longer record goes on as a new one. A single line is never divided. */
const MAX_RECORD = { lines: 300, chars: 30_000 }
const SAMPLE_RECORDS = 60
const OPENING_CHARS = 200

const LEVELS = 'TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|SEVERE|CRITICAL|FATAL|PANIC|DBG|INF|WRN|ERR|DEBU|ERRO|FATA'
const OPENS_WITH_LEVEL = /^\[? ?([A-Za-z]{3,8})(?: {0,4}\]|[:[ \t|])/
const LEVEL_NAMES = new Set(LEVELS.split('|'))
/** A bare time of day is not among them, since a transcript's lines open with one. */
const TIME_OPENINGS = [
  /^(?:\[?[A-Za-z]{1,8}\]?[ :,=]{1,4})?["[]?\d{2,4}[-/.年]\d\d?(?:[-/.月]\d{1,4}日?)?(?:[T_]|,? | - )\d\d?:\d\d:\d\d/,
  /^(?:<\d{1,3}>|\[)?(?:[A-Z][a-z]{2} )?[A-Z][a-z]{2} {1,2}\d\d?(?:, \d{4})? \d\d?:\d\d:\d\d/,
  /^(?:[\w.:-]{1,45} \S{1,40} \S{1,40} )?\[?\d\d[-/ ][A-Z][a-z]{2}[-/ ]\d{4}[: ]\d\d:\d\d/,
  /^\d{1,7}:[A-Z] \d\d [A-Z][a-z]{2} \d{4} \d\d:|^[IWEF]\d{4,8} \d\d:\d\d:\d\d/,
  /^\[?\d\d:\d\d:\d\d(?:[.,]\d{3,9}\]? [^-]|\]? \[?(?:DEBUG|INFO|WARN|ERROR|FATAL))/,
  /^\[ {0,6}\d{1,8}\.\d{6}\]|^\[?1\d{9}(?:\.\d{3,9}|\d{3})\]? /,
]
const JSON_LOG_KEY = /"(?:@?timestamp|time|ts|@t|asctime|(?:log[._]?)?level|levelname|lvl|severity)": ?["\d]/i
const PYTHON_TRACE = /Traceback \(most recent call last\):/
const PYTHON_CHAIN = /^(?:During handling of the above exception|The above exception was the direct cause)/
const GO_TRACE = /^(?:panic: |fatal error: |goroutine \d{1,12} \[)/
const GO_LINE = /^(?:goroutine \d|created by |\[signal |exit status \d|runtime stack:)/
const CONTINUES = /^(?:\s|$|Caused by:|Suppressed:|\.\.\. \d{1,6} |[}\])],?\r?\n?$|[Ss]tack (?:back)?trace:|#\d{1,4} )/
const JAVA_EXCEPTION = /^(?:[a-z]\w{0,40}\.){1,12}[\w$]{0,80}(?:Exception|Error)\b/
const FRAME =
  /^[ \t]{1,16}(?:File "[^"\n]{1,200}", line \d|(?:at|from) [^\n]{1,200}?(?::\d|:line \d|\(Unknown Source)|\S{1,200}\.go:\d)/m

const opensWithTime = (line: string): boolean => TIME_OPENINGS.some((pattern) => pattern.test(line))

function opensWithLevel(line: string): boolean {
  const word = OPENS_WITH_LEVEL.exec(line)?.[1] ?? ''
  // "Error handling is…" opens a sentence.
  return LEVEL_NAMES.has(line[0] === '[' || line[word.length] === ':' ? word.toUpperCase() : word)
}

function openingOf({ text, lines }: Lines, line: number): string {
  const start = lines.startOf(line)
  return text.slice(start, Math.min(lines.endOf(line), start + OPENING_CHARS))
}

function continues(view: Lines, line: number, opening: string, trace: Trace): boolean {
  if (CONTINUES.test(opening) || JAVA_EXCEPTION.test(opening) || PYTHON_CHAIN.test(opening)) return true
  if (opening.startsWith('Traceback (')) return trace !== 'raised'
  if (trace === 'python') return !opensWithTime(opening)
  return trace === 'go' && (GO_LINE.test(opening) || openingOf(view, line + 1).startsWith('\t'))
}

function traceAfter(opening: string, trace: Trace): Trace {
  if (PYTHON_TRACE.test(opening) || PYTHON_CHAIN.test(opening)) return 'python'
  if (GO_TRACE.test(opening)) return 'go'
  return trace === 'python' && /^\S/.test(opening) ? 'raised' : trace
}

/** The last line of the record that opens at line `first`. */
function lastLineOf(view: Lines, first: number, isTimed: boolean): number {
  const { lines } = view
  const lastAllowed = Math.min(lines.count, first + MAX_RECORD.lines - 1)
  const endAllowed = lines.startOf(first) + MAX_RECORD.chars
  let trace = isTimed ? undefined : traceAfter(openingOf(view, first), undefined)
  let last = first
  for (; last < lastAllowed && lines.endOf(last + 1) <= endAllowed; last++) {
    const opening = openingOf(view, last + 1)
    if (isTimed ? opensWithTime(opening) : !continues(view, last + 1, opening, trace)) break
    if (!isTimed) trace = traceAfter(opening, trace)
  }
  return last
}

function mostFirstRecords(view: Lines, opensSo: (line: string) => boolean): boolean {
  const openings: string[] = []
  for (let line = 1; line <= view.lines.count && openings.length < SAMPLE_RECORDS; ) {
    openings.push(openingOf(view, line))
    line = lastLineOf(view, line, false) + 1
  }
  return openings.filter(opensSo).length > Math.max(1, openings.length / 2)
}

/** Whether most of a text's first records open with a time or a level, or are JSON that has one. */
export const readsAsLog = (view: Lines): boolean =>
  mostFirstRecords(view, (line) =>
    line.startsWith('{') ? JSON_LOG_KEY.test(line) : opensWithTime(line) || opensWithLevel(line),
  )

const isTimedLog = (view: DocumentView): boolean =>
  view.document.isLog === true && mostFirstRecords(view, opensWithTime)

/** Each line with the lines that continue it, in order. Together they cover the span exactly. */
export function* recordsIn(view: DocumentView, span: Span): Generator<Span> {
  const { lines } = view
  const isTimed = isTimedLog(view)
  for (let { start } = span, line = lines.lineAt(start); start < span.end && line <= lines.count; line++) {
    line = lastLineOf(view, line, isTimed)
    const end = Math.min(span.end, lines.endOf(line))
    yield { start, end }
    start = end
  }
}

/**
 * Gives the record that a line belongs to: any in a log, and elsewhere only a stack trace.
 * Lines must be asked for in rising order, so that none is judged twice.
 */
export function recordFinder(view: DocumentView): (line: number) => Span | undefined {
  const { lines, text, document } = view
  const isTimed = isTimedLog(view)
  let last = 0
  let record: Span | undefined
  return (line) => {
    if (line <= last) return record
    let first = last
    for (last = Math.max(last, line - MAX_RECORD.lines); last < line; last = lastLineOf(view, first, isTimed))
      first = last + 1
    const span = { start: lines.startOf(first), end: lines.endOf(last) }
    const isBounded = span.end - span.start <= MAX_RECORD.chars
    const isWanted = document.isLog || (last > first && FRAME.test(text.slice(span.start, span.end)))
    record = isBounded && isWanted ? span : undefined
    return record
  }
}
