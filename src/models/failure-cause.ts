import type { ModelProblem, Outage } from './models.ts'

/** Why a request failed, as finely as a person needs it to know where to look. */
export type FailureCause =
  | Exclude<Outage, 'transient'>
  | 'unreachable'
  | 'server-error'
  | 'broken-reply'
  | 'empty-answer'
  | 'only-thinking'
  | 'out-of-budget'
  | 'timeout'
  | 'not-found'
  | 'too-long'
  | 'over-minute'
  | 'filtered'
  | 'refused'
  | 'other'

const SERVER_ERROR = /^(?:SERVER|HTTP_5\d\d)$/
const REFUSED = /^(?:INVALID_REQUEST|HTTP_4\d\d)$/
/** The host has one code for a connection that was never made and for one that broke. */
const BROKEN_OFF_WORDING = /terminated|stream ended|premature close|other side closed/i

export function causeOf(problem: ModelProblem): FailureCause {
  switch (problem.code) {
    case 'unavailable': {
      const { outage, hostCode, status = 0, detail } = problem
      if (outage !== 'transient') return outage
      if (status >= 500 || SERVER_ERROR.test(hostCode)) return 'server-error'
      if (hostCode === 'EMPTY_RESPONSE') return 'empty-answer'
      return hostCode === 'TRANSPORT' && !BROKEN_OFF_WORDING.test(detail) ? 'unreachable' : 'broken-reply'
    }
    case 'model-error': {
      const { hostCode, status = 0 } = problem
      if (status === 404 || hostCode === 'HTTP_404') return 'not-found'
      return status >= 400 || REFUSED.test(hostCode) ? 'refused' : 'other'
    }
    case 'model-timeout':
      return 'timeout'
    case 'empty-answer':
      if (problem.cutShort === 'budget') return 'out-of-budget'
      return problem.hasThought ? 'only-thinking' : 'empty-answer'
    case 'too-small':
    case 'too-long':
      return problem.minuteTokens ? 'over-minute' : 'too-long'
    case 'filtered':
      return 'filtered'
    case 'too-many-requests':
      return 'other'
  }
}
