import { clip, countOf, sum } from '../common/text.ts'
import { findErrorLines } from './error-lines.ts'
import { firstRows, numberedRows } from './rows.ts'

interface Match {
  line: string
  text: string
}

/** DSH's `grep` and ripgrep at a terminal name a file once. Elsewhere, each match names its file. */
const UNDER_HEADING = /^(?:Line (\d+): |(\d+):(?!\d\d:))(.*)/
const WITH_PATH = /^((?:[A-Za-z]:)?[^\s:]{1,400}):(\d{1,9}):/
/** Tells a path from the date or time that opens a line of a log. */
const isPath = (name: string): boolean => /[./\\]/.test(name) && !/\d$/.test(name)
const COMPILER_MESSAGE = /^(?:\d+:)?\s*(?:fatal )?(?:error|warning|note)\b/
const MIN_MATCH_SHARE = 0.8
/** Where most lines name an error, someone searched for errors. Where few do, it is a log that cites its source. */
const MAX_LOG_ERROR_SHARE = 0.5
const MAX_MATCH_CHARS = 120
const MAX_LINE_NUMBERS = 8
const MAX_HEADING_CHARS = 300
const MAX_LAST_WORDS_CHARS = 400
/** For the error lines, and as much again for the last words. */
const CLOSING_SHARE = 0.25
const MORE_FILES_CHARS = 40
/** The first that fits is taken. */
const SAMPLES_PER_FILE = [8, 4, 2, 1, 0]

/** Undefined unless the text is a list of matches. */
export function previewSearch(toolName: string, lines: string[], maxChars: number): string | undefined {
  const { files, others } = parseMatches(lines)
  const matchCount = sum([...files.values()].map((matches) => matches.length))
  if (matchCount === 0 || matchCount < (matchCount + others.length) * MIN_MATCH_SHARE) return undefined

  const { indexes, sureCount } = toolName === 'grep' ? { indexes: [], sureCount: 0 } : findErrorLines(lines)
  if (sureCount > 0 && sureCount < matchCount * MAX_LOG_ERROR_SHARE) return undefined

  const errors = numberedRows(lines, indexes, maxChars * CLOSING_SHARE)
  const closing = [
    ...(errors.length > 0
      ? [`[${errors.length} of ${indexes.length} lines that mention errors, by number:]`, ...errors]
      : []),
    // A command's own last words, such as a total.
    ...firstRows(
      others.slice(-2).map((line) => clip(line, MAX_LAST_WORDS_CHARS)),
      maxChars * CLOSING_SHARE,
    ),
  ]
  const title = `${matchCount} matches in ${countOf(files.size, 'file')}, folded by file:`
  const room = maxChars - title.length - sum(closing.map((line) => line.length + 1)) - MORE_FILES_CHARS
  const foldAll = (samples: number): string[] => [...files].map(([path, matches]) => foldFile(path, matches, samples))
  const fitting = SAMPLES_PER_FILE.map(foldAll).find((rows) => firstRows(rows, room).length === rows.length)
  const rows =
    fitting ??
    firstRows(
      [...files].map(([path, matches]) => `${path} (${matches.length})`),
      room,
    )
  const more = rows.length < files.size ? [`[… and ${countOf(files.size - rows.length, 'more file')}]`] : []
  return [title, ...rows, ...more, ...closing].join('\n')
}

function parseMatches(lines: string[]): { files: Map<string, Match[]>; others: string[] } {
  const files = new Map<string, Match[]>()
  const others: string[] = []
  let heading: string | undefined
  const add = (path: string, match: Match): void => void (files.get(path)?.push(match) ?? files.set(path, [match]))
  for (const [index, line] of lines.entries()) {
    const [, hostNumber, number = hostNumber, text = ''] = UNDER_HEADING.exec(line) ?? []
    const [place = '', path = '', pathNumber = ''] = number ? [] : (WITH_PATH.exec(line) ?? [])
    const pathText = line.slice(place.length)
    if (number && heading) add(heading, { line: number, text })
    else if (isPath(path) && !COMPILER_MESSAGE.test(pathText)) add(path, { line: pathNumber, text: pathText })
    else if (!number && line.trim() && UNDER_HEADING.test(lines[index + 1] ?? ''))
      heading = clip(line.trim(), MAX_HEADING_CHARS)
    else if (line.trim() && !/^Found \d+ match/.test(line)) others.push(line)
  }
  return { files, others }
}

function foldFile(path: string, matches: Match[], samples: number): string {
  const numbers = matches.slice(0, MAX_LINE_NUMBERS).map(({ line }) => line)
  const title = `${path} (${matches.length}): lines ${numbers.join(', ')}${matches.length > numbers.length ? ', …' : ''}`
  const shown = matches.slice(0, samples).map(({ line, text }) => `  ${line}: ${clip(text.trim(), MAX_MATCH_CHARS)}`)
  return [title, ...shown].join('\n')
}
