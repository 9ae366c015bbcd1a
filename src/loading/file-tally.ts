import type { Range } from '../documents/document.ts'
import type { DocumentProblem } from '../documents/problems.ts'
import { rangesOfNumbers } from '../documents/ranges.ts'
import { type Exclusion, isPictureName } from '../sources/exclusions.ts'
import type { SourceProblem } from '../sources/problems.ts'

/** Files with content that the call wanted and did not get. */
const LOSSES = [
  'partly-searched',
  'lost-rest',
  'denied',
  'too-big',
  'too-deep',
  'password',
  'scan',
  'damaged',
  'unreadable',
] as const

export type SkipReason = Exclusion | 'picture' | 'no-match' | 'empty' | 'no-pages' | (typeof LOSSES)[number]

/** What became of the files in a call's folders, globs, archives and mail. */
export interface FileTally {
  read: number
  /** For the card: the names of the first that were read. */
  listed?: string[]
  /** A folder that was left out whole counts once. */
  leftOut: SkippedFiles[]
  /** Credentials that were masked in the files read. */
  masked?: number
  /** Files that match a search, and were let go for better matches. */
  setAside?: number
}

export interface SkippedFiles {
  reason: SkipReason
  count: number
  /** The first few, where someone could miss them. */
  names: string[]
  /** For the card: more names, whatever the reason. */
  listed?: string[]
  /** Of files that were searched in part: for each name, the pages that were not. */
  pages?: Range[][]
}

interface Skipped {
  label: string
  problem: { code: string }
}

const REASONS: Record<string, SkipReason> = {
  empty: 'empty',
  'needs-scripts': 'empty',
  binary: 'binary',
  'not-a-file': 'binary',
  'file-denied': 'denied',
  'file-too-big': 'too-big',
  'inflates-too-far': 'too-big',
  'worker-timeout': 'too-big',
  'worker-memory': 'too-big',
  password: 'password',
  scan: 'scan',
  'picture-too-large': 'too-big',
  damaged: 'damaged',
  'lost-rest': 'lost-rest',
  'has-no-pages': 'no-pages',
  'pages-out-of-range': 'no-pages',
}
const MAX_NAMES = 5
const MAX_LISTED = { read: 100, forAReason: 25 }

export const isLoss = ({ reason }: Pick<SkippedFiles, 'reason'>): boolean => LOSSES.some((loss) => loss === reason)

/** Whether a match could lie in such files, for all that a search has shown. */
export const wasNotSearched = ({ reason }: Pick<SkippedFiles, 'reason'>): boolean =>
  reason !== 'no-match' && reason !== 'empty'

function reasonOf(skipped: Skipped): SkipReason {
  const problem = skipped.problem as DocumentProblem | SourceProblem
  if (problem.code === 'excluded')
    return problem.why === 'binary' && isPictureName(skipped.label) ? 'picture' : problem.why
  if (problem.code === 'no-match') return problem.gaps || problem.pictures?.unread ? 'partly-searched' : 'no-match'
  if (problem.code === 'archive-over-limit') return problem.limit === 'depth' ? 'too-deep' : 'too-big'
  return REASONS[problem.code] ?? 'unreadable'
}

function unsearchedPagesOf(skipped: Skipped): Range[] {
  const { gaps = [] } = skipped.problem as Extract<DocumentProblem, { code: 'no-match' }>
  return rangesOfNumbers(gaps.map(({ page }) => page))
}

/** In a search, files that the rules keep out are named too, since the match may be in one of them. */
export function tallyFiles(read: string[], skipped: Skipped[], isSearch = false): FileTally {
  const leftOut = [...Map.groupBy(skipped, reasonOf)].map(([reason, files]): SkippedFiles => {
    const named = (isSearch ? wasNotSearched({ reason }) : isLoss({ reason })) ? files.slice(0, MAX_NAMES) : []
    return {
      reason,
      count: files.length,
      names: named.map(({ label }) => label),
      listed: files.slice(0, MAX_LISTED.forAReason).map(({ label }) => label),
      ...(reason === 'partly-searched' && { pages: named.map(unsearchedPagesOf) }),
    }
  })
  return {
    read: read.length,
    listed: read.slice(0, MAX_LISTED.read),
    leftOut: leftOut.sort((a, b) => Number(isLoss(b)) - Number(isLoss(a)) || b.count - a.count),
  }
}
