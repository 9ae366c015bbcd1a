import { oneLine } from '../../common/text.ts'
import type { Gap } from '../../documents/document.ts'
import { formatRange } from '../../documents/ranges.ts'
import type { FileTally } from '../../loading/file-tally.ts'
import type { LeftOut, LoadProblem } from '../../loading/problems.ts'
import { causeOf } from '../../models/failure-cause.ts'
import type { Attempt } from '../../models/models.ts'
import type { CallProblem } from '../../tools/problems.ts'
import type { WordKey } from '../words/dictionaries.ts'
import type { Say } from '../words/say.ts'
import { sayPages, someOf } from './places.ts'

export function sayCause(problem: CallProblem, say: Say): string[] {
  switch (problem.code) {
    case 'nothing-to-read':
      return problem.leftOut.flatMap((each) => sayLeftOut(each, say))
    case 'no-model-answered':
      return problem.attempts.map((attempt) => sayAttempt(attempt, say))
    case 'unknown-arguments':
    case 'bad-argument':
    case 'no-prompt':
    case 'diff-with':
    case 'no-source':
    case 'needs-one-source':
      return [say('cause.bad-request')]
    case 'bad-query':
      return [say(`query.${problem.why}`)]
    case 'cancelled':
    case 'unloaded':
      return []
    default:
      return [say(`cause.${problem.code}`, valuesOf(problem))]
  }
}

export function sayLeftOut({ label, problem }: LeftOut, say: Say): string[] {
  return [
    about(label, say(keyOf(problem), valuesOf(problem)), say),
    ...('files' in problem ? saySkipped(problem.files, say).map((sentence) => about(label, sentence, say)) : []),
    ...(problem.code === 'no-match' ? sayGaps(label, problem.gaps ?? [], say) : []),
  ]
}

export const saySkipped = ({ leftOut }: FileTally, say: Say): string[] =>
  leftOut.map(({ reason, count, names, pages }) => {
    const counted = say(`skipped.${reason}`, { count })
    const shown = names.map((name, index) =>
      pages?.[index]?.length
        ? say('skipped.withoutPages', { name, numbers: someOf(pages[index].map(formatRange)) })
        : name,
    )
    return names.length > 0 ? `${counted} (${someOf(shown, count > names.length)})` : counted
  })

export const sayGaps = (source: string | undefined, gaps: Gap[], say: Say): string[] =>
  [...Map.groupBy(gaps, ({ why }) => why)].map(([why, alike]) => {
    const pages = alike.map(({ page }) => page)
    return about(source, say(`notice.unseen.${why}`, { pages: sayPages(pages, say) }), say)
  })

export function sayAttempt({ nickname, problem }: Attempt, say: Say): string {
  const cause = problem.code === 'too-small' || problem.code === 'too-many-requests' ? problem.code : causeOf(problem)
  return about(nickname, say(`helper.${cause}`, valuesOf(problem)), say)
}

/** Puts a source's or a model's name before a sentence. A call with one source gives no name. */
export const about = (name: string | undefined, sentence: string, say: Say): string =>
  name ? say('card.about', { name, sentence }) : sentence

function keyOf(problem: LoadProblem): WordKey {
  if (problem.code === 'address-refused') return `refused.${problem.rule}`
  if (
    problem.code === 'no-match' &&
    (problem.gaps || problem.hiddenContent || problem.undecoded || problem.pictures?.unread)
  )
    return 'cause.no-match.partly'
  if (problem.code === 'no-match' && problem.guessedEncoding) return 'cause.no-match.guessed'
  return problem.code === 'scan' && problem.unread ? `scan.${problem.unread}` : `cause.${problem.code}`
}

/** A phrase may name any plain field of its problem, and `mebibytes` for its limit in bytes. */
function valuesOf(problem: object): Record<string, string | number> {
  const fields = Object.entries(problem).flatMap(([name, value]) =>
    typeof value === 'object' ? [] : [[name, typeof value === 'number' ? value : oneLine(String(value), 80)]],
  )
  const values = Object.fromEntries(fields)
  return { ...values, mebibytes: Math.ceil(Number(values.limitBytes ?? values.bytes ?? 0) / 2 ** 20) }
}
