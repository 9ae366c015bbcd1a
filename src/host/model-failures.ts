import { MIN_CREDIBLE_WINDOW } from '../models/known-windows.ts'
import type { ModelProblem, Outage } from '../models/models.ts'
import { withoutHtml, withoutJson } from './error-bodies.ts'

export interface HostFailure {
  code?: string
  message?: string
  status?: number
  providerRetryAfterMs?: number
}

/** What is known of the request that failed. */
export interface SentRequest {
  thinks?: boolean
  maxTokens?: number
  estimatedTokens?: number
}

/** `message` is what is judged, with all the fields of a JSON body. `detail` is what is shown. */
type Refusal = HostFailure & SentRequest & { code: string; message: string; detail: string }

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
/** Providers give these under 400, 403 or 429 as they please, so only the words tell them apart. */
const ACCOUNT_WORDINGS: [words: RegExp, outage: Outage][] = [
  [
    /(?:country|region|territory|location)\b.{0,30}(?:not (?:supported|allowed|available)|unsupported)|unsupported[ _](?:countr|region|location)|(?:in|from) your (?:country|region|location)|(?:地区|区域|国家).{0,12}(?:不支持|不可用|无法)|不支持.{0,12}(?:地区|区域|国家)/i,
    'region',
  ],
  [
    /(?:credits?|balance|funds)\b.{0,20}(?:too low|insufficient|not enough|exhausted)|(?:insufficient|not enough|no|any|more)[ _](?:\w{1,12}[ _])?(?:credits?|balance|funds)\b|arrearage|overdue[ _-]payment|billing[ _](?:hard[ _]limit|not[ _]active)|(?:spending|usage) limit|(?:余额|额度)(?:不足|已用[尽完])|欠费/i,
    'credit',
  ],
  [
    /(?:invalid|incorrect|wrong|missing|expired|no)[ _](?:x-)?(?:api[ _-]?key|(?:access|auth|bearer)[ _]token|credentials)|(?:api[ _-]?key|(?:access|auth|bearer)[ _]token)[ _](?:is |was |has )?(?:not valid|not found|invalid|incorrect|missing|expired|revoked|reported as leaked)|authentication[ _](?:fail|error)|unauthenticated|(?:密钥|令牌|api[ _-]?key).{0,6}(?:无效|错误|过期|不正确)|无效的.{0,6}(?:密钥|令牌|api)/i,
    'login',
  ],
]
/** DSH 0.1 gives the HTTP status only at the start of the message, for some protocols as in "OpenAI API error (403):". */
const STATUS_WORDINGS = [/^([45]\d\d)\b/, /^[a-z ]{1,40}\(([45]\d\d)\):/i]
const THINKING_WORDING = /reasoning|thinking|effort/i
/** As llama.cpp, OpenAI, LM Studio, Anthropic, Gemini, vLLM, DashScope and TGI give the two sizes. */
const WINDOW_WORDINGS = [
  /n_ctx\W{1,4}(\d{3,9})/,
  /(?:context (?:size|length|window)|model length|tokens allowed)(?: is| of)?(?: only)?\W{1,3}(\d[\d,]{2,10})/i,
  /> (\d{3,9}) maximum/,
  /\d \+ \d{1,9} > (\d{3,9})/,
  /max_model_len\D{1,24}(\d{3,9})/,
  /input length should be \[\d, ?(\d{3,9})/i,
  /\+ `?max_new_tokens`? must be <= (\d{3,9})/,
]
const PROMPT_WORDINGS = [
  /n_prompt_tokens\W{1,4}(\d{3,9})/,
  /(\d{3,9}) (?:in the messages|`?inputs?`? tokens|tokens >|tokens from the input|of text input|\+ \d)/,
  /(?:request|resulted in|count) \(?(\d{3,9})/,
]
const FILTER_WORDING =
  /content[ _-]?(?:filter|management|moderation|policy|exists risk)|data_?inspection_?failed|(?:inappropriate|prohibited|sensitive)[ _]content|considered high risk|(?:input|prompt) was flagged|(?:reason|stopped with): (?:sensitive|safety|refusal)|敏感内容|内容审核/i
const OUTPUT_WORDING =
  /max(?:imum)?[ _]?(?:completion|output|new)?[ _]?tokens|(?:output|completion) tokens|the (?:completion|output)/i
const EXCESS_WORDING =
  /range|between|less than|(?:not be|is) (?:greater|larger|more)|too (?:large|big|high)|exceed|at most|above|<=| > |范围|超过|大于/i
const MINUTE_WORDING = /per[ _-]?min|\b[TR]PM\b|#token-limit/i
/** Gemini names a short wait also where the day's quota is gone, or the plan has none. */
const LASTING_WORDING = /per[ _-]?day|\b[TR]PD\b|limit: 0\b/i
const MINUTE_LIMIT_WORDINGS = [/TPM\W{1,4}Limit:? (\d{3,9})/i, /input_token_count, limit: (\d{3,9})/]
const REQUESTED_WORDING = /Requested:? ~?(\d{3,9})/
/** As in "retry in 30.6s", "try again in 1m12s", "retry after 20 seconds" and `"retryDelay": "5s"`. */
const WAIT_WORDING =
  /(?:(?:retry|try again) (?:in|after) |retryDelay\W{1,8})(?:(\d{1,3})h)?(?:(\d{1,3})m(?!s))?(\d{1,6}(?:\.\d{1,12})?) ?(ms|s)/i
/** A number that stands alone, and so is no part of a model's name or a request's id. */
const LONE_NUMBER = /(?<![\w.:-])(\d{3,7})(?![\w-])( \(exclusive)?/g

/**
 * What a refusal can mean. The first that fits holds. The server's words come before the host's code, which is too
 * coarse: `QUOTA` may be a wait, and `RATE_LIMIT` a request that no wait lets through.
 */
const MEANINGS: ((refusal: Refusal) => ModelProblem | undefined)[] = [
  timedOut,
  filtered,
  overTheMinute,
  minuteUsedUp,
  overNamedWindow,
  overOutputLimit,
  overUnnamedWindow,
  barredAccount,
  unavailable,
]

export function classifyFailure(failure: HostFailure, sent: SentRequest): ModelProblem {
  const page = withoutHtml(failure.message ?? '')
  const message = page ?? failure.message ?? ''
  const { status = numberIn(message, STATUS_WORDINGS) } = failure
  // The host picks its code by any number in the message, and a page's styles are full of numbers.
  const code = page && status ? `HTTP_${status}` : (failure.code ?? 'UNKNOWN')
  const detail = withoutJson(message)
  for (const meaning of MEANINGS) {
    const problem = meaning({ ...failure, ...sent, code, message, detail, status })
    if (problem) return problem
  }
  return { code: 'model-error', hostCode: code, detail, status }
}

function timedOut({ code }: Refusal): ModelProblem | undefined {
  return code === 'TIMEOUT' ? { code: 'model-timeout' } : undefined
}

function filtered({ code, message, detail, status = 0 }: Refusal): ModelProblem | undefined {
  const isFiltered = code === 'CONTENT_REFUSED' || (status < 500 && FILTER_WORDING.test(message))
  return isFiltered ? { code: 'filtered', detail } : undefined
}

/** This one request is more than a whole minute allows. */
function overTheMinute({ message, detail, maxTokens = 0, estimatedTokens = 0 }: Refusal): ModelProblem | undefined {
  const minuteTokens = numberIn(message, MINUTE_LIMIT_WORDINGS)
  const requested = numberIn(message, [REQUESTED_WORDING])
  if (!minuteTokens || LASTING_WORDING.test(message) || (requested ?? estimatedTokens) <= minuteTokens) return undefined
  const promptTokens = requested && requested > maxTokens ? requested - maxTokens : undefined
  return { code: 'too-long', detail, minuteTokens, promptTokens, countsOutput: requested !== undefined }
}

function minuteUsedUp({ code, message, detail, status, providerRetryAfterMs }: Refusal): ModelProblem | undefined {
  const isLimit = status === 429 || code === 'QUOTA' || code === 'RATE_LIMIT'
  const waitMs = waitIn(message)
  if (!isLimit || !(waitMs || MINUTE_WORDING.test(message))) return undefined
  const isLasting = LASTING_WORDING.test(message)
  if (isLasting && code === 'QUOTA') return undefined
  const retryAfterMs = providerRetryAfterMs ?? waitMs
  const outage = 'rate-limit'
  return { code: 'unavailable', outage, hostCode: code, detail, status, retryAfterMs, liftsSoon: !isLasting }
}

function overNamedWindow(refusal: Refusal): ModelProblem | undefined {
  const { message, detail } = refusal
  const window = numberIn(message, WINDOW_WORDINGS)
  if (!window || !isBadRequest(refusal)) return undefined
  const promptTokens = numberIn(message, PROMPT_WORDINGS)
  return { code: 'too-long', detail, window, promptTokens, countsOutput: OUTPUT_WORDING.test(message) }
}

/** However the server words it, its limit is the largest number that it names below the budget that was sent. */
function overOutputLimit(refusal: Refusal): ModelProblem | undefined {
  const { code, detail: words, status, maxTokens = 0 } = refusal
  if (!isBadRequest(refusal) || !OUTPUT_WORDING.test(words) || !EXCESS_WORDING.test(words)) return undefined
  if (/\b(?:input|prompt|messages)\b/i.test(words) && OVERFLOW_WORDING.test(words)) return undefined
  const named = [...words.matchAll(LONE_NUMBER)]
    .map(([, digits, exclusive]) => Number(digits) - (exclusive ? 1 : 0))
    .filter((tokens) => tokens >= MIN_CREDIBLE_WINDOW && tokens < maxTokens)
  const allowed = named.length > 0 ? named.reduce((a, b) => Math.max(a, b)) : undefined
  return { code: 'model-error', hostCode: code, detail: words, status, overBudget: { allowed } }
}

function overUnnamedWindow({ code, message, detail, status }: Refusal): ModelProblem | undefined {
  const isOver =
    code === 'CONTEXT_WINDOW_EXCEEDED' ||
    status === 413 ||
    (REFUSED_REQUEST.test(code) && OVERFLOW_WORDING.test(message))
  return isOver ? { code: 'too-long', detail, promptTokens: numberIn(message, PROMPT_WORDINGS) } : undefined
}

function barredAccount(refusal: Refusal): ModelProblem | undefined {
  const { code, message, detail, status = 0 } = refusal
  const isRefused = status ? status < 500 : code === 'AUTH' || isBadRequest(refusal)
  const outage = ACCOUNT_WORDINGS.find(([words]) => words.test(message))?.[1]
  // A rate limit's message often advertises a larger plan.
  if (!isRefused || !outage || (status === 429 && /rate.?limit/i.test(message))) return undefined
  return { code: 'unavailable', outage, hostCode: code, detail, status: refusal.status }
}

function unavailable(refusal: Refusal): ModelProblem | undefined {
  const { code, detail, status, providerRetryAfterMs: retryAfterMs } = refusal
  const outage = outageOf(refusal)
  return outage && { code: 'unavailable', outage, hostCode: code, detail, status, retryAfterMs }
}

const isBadRequest = ({ code, status }: Refusal): boolean =>
  code === 'CONTEXT_WINDOW_EXCEEDED' || status === 400 || status === 413 || REFUSED_REQUEST.test(code)

function numberIn(message: string, wordings: RegExp[]): number | undefined {
  const digits = wordings.map((wording) => wording.exec(message)?.[1]).find(Boolean)
  return digits ? Number(digits.replaceAll(',', '')) : undefined
}

function waitIn(message: string): number | undefined {
  const [, hours = 0, minutes = 0, amount, unit] = WAIT_WORDING.exec(message) ?? []
  if (!amount) return undefined
  const wholeMinutes = Number(hours) * 60 + Number(minutes)
  return Math.ceil(wholeMinutes * 60_000 + Number(amount) * (unit === 'ms' ? 1 : 1000))
}

function outageOf({ code, message, status = 0, thinks }: Refusal): Outage | undefined {
  const coded = OUTAGES.find(([codes]) => codes.test(code))?.[1]
  // The host takes any 401 or 400 in the message for the status, also in that of a server error.
  if (coded === 'login' && status >= 500) return 'transient'
  // With no word of the key, a 403 is as often a firewall, a region or a model that the account may not use.
  if (coded === 'login' && (status === 403 || code === 'HTTP_403')) return 'forbidden'
  if (coded) return coded
  if (!REFUSED_REQUEST.test(code)) return undefined
  if (status === 402) return 'credit'
  if (NO_SUCH_MODEL_WORDINGS.some((wording) => wording.every((words) => words.test(message)))) return 'not-served'
  if (thinks && THINKING_WORDING.test(message)) return 'thinking-level'
  return status >= 500 ? 'transient' : undefined
}
