import type { Exclusion } from '../sources/exclusions.ts'

export type SkipReason =
  Exclusion | 'no-match' | 'empty' | 'denied' | 'too-big' | 'password' | 'scan' | 'damaged' | 'no-pages' | 'unreadable'

/** What became of the files in a call's folders, globs, archives and mail. */
export interface FileTally {
  read: number
  /** A folder that was left out whole counts once. Only files that someone could miss are named. */
  leftOut: { reason: SkipReason; count: number; names: string[] }[]
}

const REASONS: Record<string, SkipReason> = {
  'no-match': 'no-match',
  empty: 'empty',
  'needs-scripts': 'empty',
  binary: 'binary',
  'not-a-file': 'binary',
  'file-denied': 'denied',
  'file-too-big': 'too-big',
  'inflates-too-far': 'too-big',
  'archive-over-limit': 'too-big',
  'worker-timeout': 'too-big',
  'worker-memory': 'too-big',
  password: 'password',
  scan: 'scan',
  'picture-too-large': 'too-big',
  damaged: 'damaged',
  'has-no-pages': 'no-pages',
  'pages-out-of-range': 'no-pages',
}
const NAMED: SkipReason[] = ['denied', 'too-big', 'password', 'scan', 'damaged', 'unreadable']
const MAX_NAMES = 5

export function tallyFiles(
  read: number,
  skipped: { label: string; problem: { code: string; why?: Exclusion } }[],
): FileTally {
  const byReason = Map.groupBy(skipped, ({ problem }) => problem.why ?? REASONS[problem.code] ?? 'unreadable')
  const leftOut = [...byReason].map(([reason, files]) => ({
    reason,
    count: files.length,
    names: NAMED.includes(reason) ? files.slice(0, MAX_NAMES).map(({ label }) => label) : [],
  }))
  return { read, leftOut: leftOut.sort((a, b) => b.names.length - a.names.length || b.count - a.count) }
}
