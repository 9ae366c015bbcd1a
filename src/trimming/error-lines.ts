import { stripVTControlCharacters } from 'node:util'
import { isLikelyError, isSureError, reportsSuccess } from '../documents/severity.ts'

const FOLLOWING_LINES = 2
const JUDGED_CHARS = 400
/** How far from an error its place is looked for: past a quoted piece of source, or a library's stack frames. */
const REACH_LINES = 40
/** Node prints a line of source between the place and the error, and Go the names of a thread and a function. */
const UNINDENTED_BETWEEN = 3
/** No receipt has room for more, so the errors past these need no place. */
const MAX_ERRORS = 200

/** A file with a line, as in `a.rs:4`, `a.ts(4,2)`, `"a.py", line 4`, `a.cs:line 4` and `a.php on line 4`. */
const PLACE = /\.[A-Za-z]\w{0,9}(?::\d|\(\d{1,7}[,)]|(?::| | on )line \d)|", line \d/
/** A linter names a file once, above its errors. */
const LONE_PATH = /^[^\s/\\]{0,200}[/\\]\S{1,400}$/
const LIBRARY = /node_modules|\bnode:|(?:site|dist)-packages|[/\\]lib[/\\]python|<frozen |\/rustc\/|\bjava\.base\//

interface ErrorLines {
  /**
   * In order of worth: the first of each kind of sure error, what follows those, their repeats, then likely errors.
   * The line that locates an error comes straight after it, so that a list that is cut short keeps them together.
   */
  indexes: number[]
  sureCount: number
}

const plain = (line: string): string => stripVTControlCharacters(line.slice(0, JUDGED_CHARS)).trimEnd()
const isIndented = (line: string): boolean => line === '' || /^\s/.test(line)

/** Gives only lines from `from` up to `to`, among them the place of an error that stands just outside. */
export function findErrorLines(lines: string[], from = 0, to = lines.length): ErrorLines {
  const tiers: [number[], number[], number[], number[]] = [[], [], [], []]
  const [firsts, following, repeats, likely] = tiers
  const kinds = new Set<string>()
  const isInside = (index: number): boolean => index >= from && index < to
  let followUntil = -1
  for (let index = Math.max(0, from - REACH_LINES); index < Math.min(lines.length, to + REACH_LINES); index++) {
    const line = plain(lines[index] as string)
    if (reportsSuccess(line) || line === '') continue
    if (isSureError(line)) {
      const kind = line.replace(/\d+/g, '0')
      if (kinds.has(kind)) repeats.push(index)
      else {
        firsts.push(index)
        followUntil = index + FOLLOWING_LINES
      }
      if (isInside(index)) kinds.add(kind)
    } else if (index <= followUntil && isIndented(line)) following.push(index)
    else if (isLikelyError(line)) likely.push(index)
  }
  const located = (errors: number[]): number[] =>
    errors.flatMap((index, rank) => [index, (rank < MAX_ERRORS ? findPlace(lines, index) : undefined) ?? index])
  const ranked = [...located(firsts), ...following, ...located(repeats), ...located(likely)]
  return { indexes: [...new Set(ranked)].filter(isInside), sureCount: [...firsts, ...repeats].filter(isInside).length }
}

/**
 * The line that says where an error arose: the nearest place in the block indented under it, or else above it, or else
 * a little further down. A place in the user's own code comes before one in a library.
 */
function findPlace(lines: string[], error: number): number | undefined {
  const errorLine = plain(lines[error] as string)
  const namesItsPlace = PLACE.test(errorLine)
  const isPlace = (line: string, step: number): boolean =>
    PLACE.test(line) || (step < 0 && isIndented(errorLine) && LONE_PATH.test(line))

  function placesNear(step: 1 | -1, maxUnindented: number): number[] {
    const places: number[] = []
    let unindented = 0
    for (let index = error + step; Math.abs(index - error) <= REACH_LINES && index in lines; index += step) {
      const line = plain(lines[index] as string)
      if (!isIndented(line) && (++unindented > maxUnindented || isSureError(line))) break
      if (isPlace(line, step)) places.push(index)
    }
    return places
  }
  const between = namesItsPlace ? 0 : UNINDENTED_BETWEEN
  const places = [...placesNear(1, 0), ...placesNear(-1, between), ...placesNear(1, between)]
  return places.find((index) => !LIBRARY.test(plain(lines[index] as string))) ?? places[0]
}
