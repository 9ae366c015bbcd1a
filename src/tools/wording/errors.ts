import { Failure } from '../../common/failure.ts'
import type { CancelProblem } from '../../common/scope.ts'
import { formatCount, messageOf } from '../../common/text.ts'
import type { LoadingProblem } from '../../loading/problems.ts'
import type { WorkerProblem } from '../../workers/protocol.ts'
import type { RequestProblem, SetupProblem } from '../problems.ts'
import type { LinksReport } from '../report.ts'
import { describeLinks } from './links.ts'
import { type Explanation, firstFew, listed, mebibytes, quoted, SETTINGS_PAGE, SqueezeError } from './phrases.ts'
import { describeFault, whereToMend } from './setting-faults.ts'
import { explainNothingToRead } from './source-errors.ts'

const ADDRESS_FAULTS = {
  malformed: ['is not a web address', 'Give a full address such as https://example.com/page, or pass a path as `file`'],
  scheme: ['is not an http or https address', 'Only those are fetched, so pass a local path as `file`'],
  credentials: ['holds a user name or password', 'Give an address without them'],
} as const

const ENDING_FAULTS = {
  malformed: [
    'does not end in a usable range',
    'Count from 1, as in `#pages=1-3,7`, `#lines=200-400`, `#lines=-200` for the last 200, or `#pages=3&lines=1-20`',
  ],
  'on-many-files': [
    'is a folder or a glob, and `#pages=` and `#lines=` select from one file',
    'Name each file with its own ending, or leave the ending out and use `find`',
  ],
} as const

/** Whatever ended a call, as the error that the agent sees. */
export function toolError(error: unknown): SqueezeError {
  if (error instanceof SqueezeError) return error
  if (error instanceof Failure) return new SqueezeError(error.problem, explain(error.problem))
  const what = `the call met an unexpected fault, ${quoted(messageOf(error), 200)}`
  return new SqueezeError(
    { code: 'unexpected' },
    { kind: 'NO ANSWER', what, next: 'Try once more, then read the source another way' },
  )
}

function explain(problem: RequestProblem | SetupProblem | LoadingProblem | CancelProblem | WorkerProblem): Explanation {
  const wrong = (what: string, next: string): Explanation => ({ kind: 'REQUEST PROBLEM', what, next })
  switch (problem.code) {
    case 'unknown-arguments': {
      const names = firstFew(
        problem.unknown.map((name) => quoted(name, 40)),
        8,
      )
      return wrong(
        `unknown ${problem.unknown.length > 1 ? 'arguments' : 'argument'} ${names}`,
        `The arguments are ${listed(problem.real, 'and')}`,
      )
    }
    case 'bad-argument':
      if ('ending' in problem) {
        const [what, next] = ENDING_FAULTS[problem.ending]
        return wrong(`${quoted(problem.source.slice(-300), 300)} ${what}`, next)
      }
      return wrong(`\`${problem.name}\` must be ${problem.expected}`, 'Correct it and call again')
    case 'no-prompt':
      return wrong('`prompt` is missing', 'Put your question about the material in `prompt`')
    case 'diff-with':
      return wrong(`\`diff\` does not go with \`${problem.other}\``, 'Leave one of them out')
    case 'needs-two-documents':
      return wrong(
        `\`diff\` compares two documents, and the call holds ${formatCount(problem.count)}`,
        'Name the older one and then the newer one',
      )
    case 'unrelated-documents':
      return {
        kind: 'SOURCE PROBLEM',
        what: 'the two documents share almost no text, so they are not versions of each other',
        next: 'Check the names, or leave `diff` out to have both read',
      }
    case 'too-many-rows':
      return {
        kind: 'TOO BIG',
        what: `${formatCount(problem.count)} documents are over the limit of ${formatCount(problem.limit)} for \`fields\``,
        next: 'Narrow them with a glob or `find`, or spread them over several calls',
      }
    case 'no-source':
      return wrong(
        'there is nothing to read',
        `Give ${listed(
          problem.real.map((name) => `\`${name}\``),
          'or',
        )}`,
      )
    case 'bad-address': {
      const [what, next] = ADDRESS_FAULTS[problem.fault]
      return wrong(`${quoted(problem.address.replace(/(?<![^/])[^/]*@/, '…@'), 200)} ${what}`, next)
    }
    case 'too-many-sources':
      return wrong(
        `${problem.count} sources are over the limit of ${problem.limit} for a call`,
        'Spread them over several calls',
      )
    case 'needs-one-source':
      return wrong(
        `\`pages\` and \`lines\` apply to a single source, and there are ${problem.count}`,
        problem.example
          ? `Name one, such as ${quoted(problem.example, 300)}, or several that each end in \`#pages=3-5\` or \`#lines=200-400\`, or use \`find\``
          : 'End each path or address in its own `#pages=3-5` or `#lines=200-400` instead, or use `find`',
      )
    case 'unknown-model':
      return wrong(
        `no model has the nickname ${quoted(problem.nickname, 40)}`,
        `Use ${listed(problem.nicknames, 'or')}, or leave \`model\` out`,
      )
    case 'no-models':
      return {
        kind: 'MODEL UNAVAILABLE',
        what: 'no helper model is chosen, and DSH has no default model',
        next: `Ask the user to choose one in ${SETTINGS_PAGE}`,
      }
    case 'settings-clash':
    case 'bad-setting':
      return {
        kind: 'MODEL UNAVAILABLE',
        what: `nothing was sent, because ${describeFault(problem.fault)}`,
        next: `Ask the user to correct that in ${whereToMend(problem.fault)}`,
      }
    case 'nothing-to-read': {
      const explanation = explainNothingToRead(problem.leftOut)
      const onLinks = 'links' in problem ? describeLinks({ links: problem.links as LinksReport }) : []
      return { ...explanation, what: [explanation.what, ...onLinks].join('; ') }
    }
    case 'too-much-text':
      return {
        kind: 'TOO BIG',
        what: `the sources hold over the limit of ${mebibytes(problem.limitBytes)} of text for a call`,
        next: 'Spread them over several calls',
      }
    case 'cancelled':
      return {
        kind: 'CANCELLED',
        what: 'the call was cancelled',
        next: 'Call again only if the answer is still wanted',
      }
    case 'unloaded':
      return {
        kind: 'CANCELLED',
        what: 'the plugin was unloaded during the call',
        next: 'Call again if squeeze is still offered',
      }
    default:
      return explainNothingToRead([{ label: 'the material', problem }])
  }
}
