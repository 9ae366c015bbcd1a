import { expect, test } from 'vitest'
import { classifyFailure } from '../../src/host/model-failures.ts'

const meaningOf = (code, message) => classifyFailure({ code, message }, { maxTokens: 16_000, estimatedTokens: 20_000 })
const QUOTA = '429 You exceeded your current quota, please check your plan and billing details.'

test.each([
  ['Range of max_tokens should be [1, 8192]', 8192],
  [
    '`max_tokens` must be less than or equal to `8192`, the maximum value for `max_tokens` is less than the `context_window` for this model',
    8192,
  ],
  ['max_tokens for `llama-3.1-8b-instant` must be less than or equal to 8000', 8000],
  [
    'max_tokens is too large: 16000. This model supports at most 4096 completion tokens, whereas you provided 16000.',
    4096,
  ],
  ["max_tokens (16000) exceeds model's maximum output tokens (2048) for model flash-2507", 2048],
  [
    'max_tokens: 16000 > 8192, which is the maximum allowed number of output tokens for claude-3-5-haiku-20241022',
    8192,
  ],
  ['Invalid max_tokens value, the valid range of max_tokens is [1, 8192]', 8192],
  ['it has a maxOutputTokens value of 16000 but the supported range is from 1 (inclusive) to 8193 (exclusive)', 8192],
  ['max_tokens参数非法：限制数值范围[1,4095]', 4095],
  ['max_tokens is too large', undefined],
])('%j allows an output budget of %s', (message, allowed) => {
  const body = JSON.stringify({ message, code: 400, id: 9999 })
  expect(meaningOf('INVALID_REQUEST', `400: ${body}`).overBudget).toEqual({ allowed })
})

test.each([
  "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
  '`max_tokens` must be greater than `thinking.budget_tokens`',
  'temperature must be between 0 and 2',
])('%j is not about too large a budget', (message) => {
  expect(meaningOf('INVALID_REQUEST', `400 ${message}`)).not.toHaveProperty('overBudget')
})

test.each([
  ['Range of input length should be [1, 30720]', { window: 30_720, countsOutput: false }],
  [
    'max_tokens=16000 cannot be greater than max_model_len=max_total_tokens=8192.',
    { window: 8192, countsOutput: true },
  ],
  [
    'input length and `max_tokens` exceed context limit: 190000 + 16000 > 200000',
    { window: 200_000, promptTokens: 190_000, countsOutput: true },
  ],
  [
    '`inputs` tokens + `max_new_tokens` must be <= 4096. Given: 900 `inputs` tokens and 16000 `max_new_tokens`',
    { window: 4096, promptTokens: 900 },
  ],
  [
    'Request too large for m on tokens per minute (TPM): Limit 6000, Requested 40146',
    { minuteTokens: 6000, promptTokens: 24_146 },
  ],
  [`${QUOTA} metric: free_tier_input_token_count, limit: 15000 Please retry in 9s.`, { minuteTokens: 15_000 }],
])('%j names a size', (message, sizes) => {
  expect(meaningOf('INVALID_REQUEST', message)).toMatchObject({ code: 'too-long', ...sizes })
})

test.each([
  ['QUOTA', `${QUOTA} metric: free_tier_input_token_count, limit: 250000 Please retry in 30.6s.`, 30_600, true],
  ['QUOTA', `${QUOTA} https://help.aliyun.com/zh/model-studio/error-code#token-limit`, undefined, true],
  [
    'RATE_LIMIT',
    '429 on tokens per min (TPM): Limit 10000, Used 8554, Requested 3082. Please try again in 9.816s.',
    9816,
    true,
  ],
  ['RATE_LIMIT', '429 Please try again in 250ms', 250, true],
  ['RATE_LIMIT', '429 on tokens per day (TPD): Limit 100000. Please try again in 1h2m3s.', 3_723_000, false],
])('%s %j is a wait', (code, message, retryAfterMs, liftsSoon) => {
  expect(meaningOf(code, message)).toMatchObject({ outage: 'rate-limit', retryAfterMs, liftsSoon })
})

test.each([
  QUOTA,
  `${QUOTA} limit: 0 Please retry in 5s.`,
  `${QUOTA} GenerateRequestsPerDayPerProject "retryDelay": "5s"`,
])('no short wait helps with %j', (message) => expect(meaningOf('QUOTA', message)).toMatchObject({ outage: 'credit' }))

test.each([
  '400 data_inspection_failed: Input data may contain inappropriate content.',
  '400 Content Exists Risk',
  "400 The response was filtered due to the prompt triggering Azure OpenAI's content management policy.",
  '400 系统检测到输入或生成内容可能包含不安全或敏感内容',
])('%j is a content filter', (message) => {
  expect(meaningOf('INVALID_REQUEST', message).code).toBe('filtered')
})

test.each([
  ['INVALID_REQUEST', '400 API key not valid. Please pass a valid API key.', 'login'],
  ['INVALID_REQUEST', '400 Incorrect API key provided: xa***. You can obtain an API key from the console.', 'login'],
  ['INVALID_REQUEST', '400: {"message":"Bad request","details":[{"reason":"API_KEY_INVALID"}]}', 'login'],
  ['INVALID_REQUEST', '400 API key expired. Please renew the API key.', 'login'],
  ['AUTH', '403 无效的令牌', 'login'],
  ['AUTH', '401 Unauthorized', 'login'],
  ['INVALID_REQUEST', '400 Your credit balance is too low to access the Anthropic API.', 'credit'],
  ['INVALID_REQUEST', '400: {"code":"Arrearage","message":"Access denied, please check your account."}', 'credit'],
  ['INVALID_REQUEST', '400 Billing hard limit has been reached', 'credit'],
  ['AUTH', '403 Sorry, your account balance is insufficient', 'credit'],
  ['AUTH', "403 Your newly created team doesn't have any credits yet.", 'credit'],
  ['RATE_LIMIT', '429 余额不足或无可用资源包,请充值。', 'credit'],
  ['PI_AI_ERROR', '402 This request requires more credits, or fewer max_tokens. You can only afford 900.', 'credit'],
  ['AUTH', '403 Country, region, or territory not supported', 'region'],
  ['AUTH', 'OpenAI API error (403): {"code":"unsupported_country_region_territory"}', 'region'],
  ['INVALID_REQUEST', '400 User location is not supported for the API use without a billing account linked.', 'region'],
  ['AUTH', '403 This model is not available in your region.', 'region'],
  ['AUTH', '403 当前地区暂不支持该服务', 'region'],
  ['AUTH', '403 Request not allowed', 'forbidden'],
  ['AUTH', '403 status code (no body)', 'forbidden'],
  ['RATE_LIMIT', '429 Rate limit exceeded. Add more credits to raise it.', 'rate-limit'],
  ['SERVER', '500 Could not check whether the API key is invalid', 'transient'],
  ['INVALID_REQUEST', '400 Invalid token in the JSON at position 4', undefined],
])('%s %j is about %s', (code, message, outage) => expect(meaningOf(code, message).outage).toBe(outage))

test.each([
  [
    '502 <html>\r\n<head><title>502 Bad Gateway</title></head><body><center><h1>502 Bad Gateway</h1></center><hr>nginx',
    '502 502 Bad Gateway nginx',
  ],
  ['404 <!DOCTYPE html><style>p { width: 403px }</style><p>找不到 &amp; <b>页面', '404 找不到 & 页面'],
  ['503: {"message":"<html><script>let a = 1</script><h1>Busy</h1></html>"}', '503: Busy'],
  ['400 [{"error":{"message":"{\\"error\\":{\\"message\\":\\"Bad role\\"}}"}}]', '400 Bad role'],
  ['400 Use <model> where a < b', '400 Use <model> where a < b'],
])('%j is shown as plain words', (message, detail) => expect(meaningOf('UNKNOWN', message).detail).toBe(detail))

test("a number in an error page's styles is not taken for its status", () => {
  const page = '404 <html><style>p { width: 403px }</style><h1>Not Found</h1>'
  expect(meaningOf('AUTH', page)).toMatchObject({ code: 'model-error', status: 404 })
})
