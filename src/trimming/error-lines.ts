import { stripVTControlCharacters } from 'node:util'
import { isLikelyError, isSureError, reportsSuccess } from '../documents/severity.ts'

const FOLLOWING_LINES = 2
const JUDGED_CHARS = 400

interface ErrorLines {
  /** In order of worth: the first of each kind of sure error, what follows those, their repeats, then likely errors. */
  indexes: number[]
  sureCount: number
}

export function findErrorLines(lines: string[], from = 0, to = lines.length): ErrorLines {
  const tiers: [number[], number[], number[], number[]] = [[], [], [], []]
  const [firsts, following, repeats, likely] = tiers
  const kinds = new Set<string>()
  let followUntil = -1
  for (let index = from; index < to; index++) {
    const line = stripVTControlCharacters((lines[index] as string).slice(0, JUDGED_CHARS)).trimEnd()
    if (reportsSuccess(line) || line === '') continue
    if (isSureError(line)) {
      const kind = line.replace(/\d+/g, '0')
      if (kinds.has(kind)) repeats.push(index)
      else {
        firsts.push(index)
        followUntil = index + FOLLOWING_LINES
      }
      kinds.add(kind)
    } else if (index <= followUntil && /^\s/.test(line)) following.push(index)
    else if (isLikelyError(line)) likely.push(index)
  }
  return { indexes: tiers.flat(), sureCount: firsts.length + repeats.length }
}
