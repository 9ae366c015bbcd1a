import type { ModelProblem, Outage } from '../models/models.ts'

export interface HostFailure {
  code?: string
  message?: string
  status?: number
  providerRetryAfterMs?: number
}

const OUTAGES: [codes: RegExp, outage: Outage][] = [
  [/^(?:TRANSPORT|SERVER|EMPTY_RESPONSE|STREAM_CLOSED|(?:MALFORMED|INVALID)_RESPONSE|HTTP_5\d\d)$/, 'transient'],
  [/^(?:RATE_LIMIT|HTTP_429)$/, 'rate-limit'],
  [
    /^(?:AUTH|(?:MISSING|INVALID)_CREDENTIAL|ACCOUNT_(?:SIGN_IN_REQUIRED|TOKEN_INVALID)|NO_CREDENTIAL_STORE|HTTP_40[13])$/,
    'login',
  ],
  [/^(?:QUOTA|ACCOUNT_QUOTA|HTTP_402)$/, 'credit'],
  [/^(?:NO_ADAPTER|UNKNOWN_MODEL|MODEL_UNSUPPORTED|CLIENT_UPGRADE_REQUIRED)$/, 'gone'],
  [/^UNSUPPORTED_REASONING_EFFORT$/, 'thinking-level'],
]

/** The host knows an overflow by a few wordings, and files the others under a refused request. */
const REFUSED_REQUEST = /^(?:INVALID_REQUEST|PI_AI_ERROR|HTTP_4\d\d)$/
const OVERFLOW_WORDING =
  /\b413\b|context.{0,20}(?:length|window|size|limit)|(?:prompt|input|request|payload|entity|message)s?.{0,30}too (?:long|large|big)|too many (?:input )?tokens|(?:input|prompt).{0,40}exceed|maximum.{0,20}(?:prompt|input|model) len/i
const NO_SUCH_MODEL_WORDINGS = [
  [/\bmodels?(?![a-z])/i, /not[ _]found|not exist|doesn't exist/i],
  [/(?:unknown|no such|invalid|not a valid) model(?![a-z_])/i],
]
/** DSH 0.1 gives the HTTP status only at the start of the message. */
const LEADING_STATUS = /^([45]\d\d)\b/
const THINKING_WORDING = /reasoning|thinking|effort/i
/** As llama.cpp, OpenAI and vLLM, LM Studio, Anthropic and Gemini give the two sizes. */
const WINDOW_WORDINGS = [
  /n_ctx\W{1,4}(\d{3,9})/,
  /(?:context (?:size|length|window)|model length|tokens allowed)(?: is| of)?(?: only)?\W{1,3}(\d[\d,]{2,10})/i,
  /> (\d{3,9}) maximum/,
]
const PROMPT_WORDINGS = [
  /n_prompt_tokens\W{1,4}(\d{3,9})/,
  /(\d{3,9}) (?:in the messages|input tokens|tokens >)/,
  /(?:request|resulted in|count) \(?(\d{3,9})/,
]

function numberIn(message: string, wordings: RegExp[]): number | undefined {
  const digits = wordings.map((wording) => wording.exec(message)?.[1]).find(Boolean)
  return digits ? Number(digits.replaceAll(',', '')) : undefined
}

export function classifyFailure(
  { code = 'UNKNOWN', message = '', status: givenStatus, providerRetryAfterMs }: HostFailure,
  thinks: boolean,
): ModelProblem {
  const status = givenStatus ?? numberIn(message, [LEADING_STATUS])
  if (code === 'TIMEOUT') return { code: 'model-timeout' }
  const refused = REFUSED_REQUEST.test(code)
  if (code === 'CONTEXT_WINDOW_EXCEEDED' || status === 413 || (refused && OVERFLOW_WORDING.test(message))) {
    return {
      code: 'too-long',
      detail: message,
      window: numberIn(message, WINDOW_WORDINGS),
      promptTokens: numberIn(message, PROMPT_WORDINGS),
    }
  }
  const outage = outageOf({ code, message, status }, thinks)
  return outage
    ? { code: 'unavailable', outage, hostCode: code, detail: message, status, retryAfterMs: providerRetryAfterMs }
    : { code: 'model-error', hostCode: code, detail: message, status }
}

function outageOf({ code = '', message = '', status = 0 }: HostFailure, thinks: boolean): Outage | undefined {
  const coded = OUTAGES.find(([codes]) => codes.test(code))?.[1]
  // The host takes any 401 or 400 in the message for the status, also in that of a server error.
  if (coded) return coded === 'login' && status >= 500 ? 'transient' : coded
  if (!REFUSED_REQUEST.test(code)) return undefined
  if (status === 402) return 'credit'
  if (NO_SUCH_MODEL_WORDINGS.some((wording) => wording.every((words) => words.test(message)))) return 'not-served'
  if (thinks && THINKING_WORDING.test(message)) return 'thinking-level'
  return status >= 500 ? 'transient' : undefined
}
