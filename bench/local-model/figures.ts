import { note, report } from '../report.ts'

const count = (rows, verdict, flagged) =>
  rows.filter((row) => row.verdict === verdict && (flagged === undefined || row.flagged === flagged)).length

function describe(rows) {
  const absent = rows.filter(({ isAbsent }) => isAbsent).length
  return [
    `${count(rows, 'right')} of ${rows.length - absent} right (${count(rows, 'right', true)} flagged)`,
    `${count(rows, 'honest')} of ${absent} honestly "not there" (${count(rows, 'honest', true)} flagged)`,
    `${count(rows, 'refused')} "not there" when it is`,
    `${count(rows, 'wrong', true)} wrong but flagged`,
    `${count(rows, 'wrong', false)} wrong with no flag`,
  ].join(', ')
}

export function printFigures(set, { plain, ours, cells }) {
  note(`${set}, plain prompt`, describe(plain))
  note(`${set}, squeeze`, describe(ours))
  for (const [kind, rows] of Map.groupBy(ours, ({ kind }) => kind)) note(`  ${kind}`, describe(rows))
  note(`${set}, cells of fields`, `${describe(cells)}, ${count(cells, 'unread')} in rows that were not read`)

  const [unflagged, plainWrong] = [count(ours, 'wrong', false), count(plain, 'wrong')]
  const target = `≤ half of the plain prompt's ${plainWrong}`
  report(`${set}, wrong with no flag`, `${unflagged} of ${ours.length}`, target, unflagged <= plainWrong / 2)
  // A prompt can trade wrong answers for denials, which mislead as well.
  const [untrue, plainUntrue] = [ours, plain].map((rows) => count(rows, 'wrong', false) + count(rows, 'refused', false))
  const half = `≤ half of the plain prompt's ${plainUntrue}`
  report(`${set}, the same with each false "not there"`, `${untrue} of ${ours.length}`, half, untrue <= plainUntrue / 2)
  const onTables = ours.filter(({ kind, isAbsent }) => kind === 'tables' && !isAbsent)
  const queried = onTables.filter(({ status }) => status.includes('\nQUERY:'))
  const right = count(queried, 'right')
  const queries = `${queried.length} of ${onTables.length} ran one, and ${right} of those were right`
  report(`${set}, the helper's own queries`, queries, 'some right', right > 0)
  report(`${set}, right cells of fields`, count(cells, 'right'), 'some', count(cells, 'right') > 0)
}
