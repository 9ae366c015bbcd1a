import { countOf, formatCount } from '../../common/text.ts'
import type { ChangesReport, RowsReport } from '../report.ts'
import { describeAttempt } from './model-errors.ts'
import { firstFew, named } from './phrases.ts'

export const NO_CHANGES = 'Nothing differs in the text of the two documents.'

export const changesNotice = ({ before, after }: ChangesReport): string =>
  `The material lists what changed from ${JSON.stringify(named(before))} to ${JSON.stringify(named(after))}. All else is the same in both.`

export const describeChanges = ({ before, after, changed, added, removed, moved }: ChangesReport): string =>
  `${countOf(changed, 'passage')} changed, ${formatCount(added)} added, ${formatCount(removed)} removed${moved > 0 ? `, ${formatCount(moved)} moved` : ''}, from ${named(before, 100)} to ${named(after, 100)}`

/** `length` is how many items a list may show. */
export function describeRows({ total, read, searched, failed }: RowsReport, length: number): string[] {
  const names = (some: string[]): string =>
    firstFew(
      some.map((name) => named(name, 80)),
      length,
    )
  const byCause = Map.groupBy(failed, ({ why }) =>
    why === 'no-form' ? 'the reply fitted no form' : describeAttempt(why),
  )
  const failures = [...byCause].map(([cause, rows]) => `${names(rows.map(({ name }) => name))} (${cause})`)
  return [
    `${formatCount(read)} of ${countOf(total, 'document')} got a row`,
    ...(searched.length > 0 ? [`too long, so searched rather than read whole: ${names(searched)}`] : []),
    ...(failures.length > 0 ? [`failed: ${firstFew(failures, length, '; ')}`] : []),
  ]
}
