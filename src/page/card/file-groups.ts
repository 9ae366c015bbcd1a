import { sum } from '../../common/text.ts'
import type { FileTally } from '../../loading/file-tally.ts'
import type { LeftOut } from '../../loading/problems.ts'
import type { Say } from '../words/say.ts'

/** Files of folders and archives that fared alike. `names` may be fewer than `count`. */
export interface FileGroup {
  fate: 'read' | 'opened' | 'left-out'
  title: string
  count: number
  names: string[]
}

/** A folder of which nothing could be read has a tally of its own. */
export const talliesIn = (leftOut: LeftOut[]): FileTally[] =>
  leftOut.flatMap(({ problem }) => ('files' in problem ? problem.files : []))

/** Those left out come first, since the list of those read is long and holds no surprise. */
export function fileGroupsOf(given: (FileTally | undefined)[], say: Say, isAllRead = true): FileGroup[] {
  const tallies = given.filter((tally) => tally !== undefined)
  const fate = isAllRead ? 'read' : 'opened'
  const read = sum(tallies.map((tally) => tally.read))
  const byReason = Map.groupBy(
    tallies.flatMap(({ leftOut }) => leftOut),
    ({ reason }) => reason,
  )
  const groups: FileGroup[] = [
    ...[...byReason].map(([reason, alike]): FileGroup => {
      const count = sum(alike.map((each) => each.count))
      const names = alike.flatMap((each) => each.listed ?? each.names)
      return { fate: 'left-out', title: say(`skipped.${reason}`, { count }), count, names }
    }),
    {
      fate,
      title: say(`files.${fate}`, { count: read }),
      count: read,
      names: tallies.flatMap(({ listed }) => listed ?? []),
    },
  ]
  return groups.filter(({ count }) => count > 0)
}
