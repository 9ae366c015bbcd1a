import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { listenOnLoopback } from '../../scripts/dsh/loopback.ts'
import { textOf } from '../../scripts/dsh/model-server.ts'

export const WINDOW = 4096
export const MODEL = 'small'

/** Unlike our estimate, as a real tokenizer is. A Chinese character takes two tokens. */
export const countTokens = (text) => Math.ceil((text.length + 8 * (text.match(/\p{Script=Han}/gu)?.length ?? 0)) / 4.5)

const event = (data) => `data: ${JSON.stringify({ object: 'chat.completion.chunk', ...data })}\n\n`
const words = (content, reason = null) => event({ choices: [{ index: 0, delta: { content }, finish_reason: reason }] })
const answer = (usage, text = 'Under the stone.') =>
  `${words(text)}${words('', 'stop')}${event({ choices: [], usage: { ...usage, completion_tokens: 4 } })}data: [DONE]\n\n`
const refusal = (status, message, code) => ({ status, error: { message, code } })
const QUOTA = 'You exceeded your current quota, please check your plan and billing details.'
const tooLarge = (status, limit, requested) =>
  refusal(
    status,
    `Request too large for ${MODEL} in organization org-1 on tokens per min (TPM): Limit ${limit}, Requested ${requested}. The input or output tokens must be reduced in order to run successfully.`,
    'rate_limit_exceeded',
  )

/** Each has the form of that server's replies. `says` is the model's answer to a prompt that it got whole. */
export const SERVERS = {
  /** Version 0.13.5. */
  ollama: ({ model, tokens, says }) =>
    model === MODEL
      ? { stream: answer({ prompt_tokens: Math.min(tokens, WINDOW) }, tokens > WINDOW ? 'No idea.' : says) }
      : { status: 404, error: { message: `model '${model}' not found`, type: 'api_error', param: null, code: null } },
  currentOllama: ({ tokens, says }) => ({
    stream:
      tokens > WINDOW ? answer({ prompt_tokens: WINDOW / 2 + 2 }, 'No idea.') : answer({ prompt_tokens: tokens }, says),
  }),
  vllm({ tokens, budget, says }) {
    if (budget > 8192)
      return refusal(400, `max_completion_tokens=${budget} cannot be greater than max_model_len=max_total_tokens=8192.`)
    return tokens + budget > 8192
      ? refusal(
          400,
          `This model's maximum context length is 8192 tokens. However, you requested ${budget} output tokens and your prompt contains at least ${8193 - budget} input tokens.`,
        )
      : { stream: answer({ prompt_tokens: tokens }, says) }
  },
  dashScope({ tokens, budget, says, isFirst }) {
    if (isFirst)
      return refusal(
        429,
        `${QUOTA} For details, see: https://help.aliyun.com/zh/model-studio/error-code#token-limit`,
        'insufficient_quota',
      )
    if (budget > 8192)
      return refusal(400, 'InternalError.Algo.InvalidParameter: Range of max_tokens should be [1, 8192]')
    return tokens > 6000
      ? refusal(400, 'InternalError.Algo.InvalidParameter: Range of input length should be [1, 6000]')
      : { stream: answer({ prompt_tokens: tokens }, says) }
  },
  openAi: ({ tokens, budget, says }) =>
    tokens + budget > 20_000
      ? tooLarge(429, 20_000, tokens + budget)
      : { stream: answer({ prompt_tokens: tokens }, says) },
  groq({ tokens, budget, says }) {
    if (budget > 8192)
      return refusal(
        400,
        '`max_completion_tokens` must be less than or equal to `8192`, the maximum value for `max_completion_tokens` is less than the `context_window` for this model',
      )
    return tokens + budget > 6000
      ? tooLarge(413, 6000, tokens + budget)
      : { stream: answer({ prompt_tokens: tokens }, says) }
  },
  gemini: ({ tokens, says, isFirst }) =>
    isFirst ? refusal(429, `${QUOTA} Please retry in 0.3s.`) : { stream: answer({ prompt_tokens: tokens }, says) },
  filtering: () => ({ stream: `${words('', 'content_filter')}data: [DONE]\n\n` }),
  llamaCpp: ({ tokens, cached, says }) =>
    tokens < WINDOW
      ? { stream: answer({ prompt_tokens: tokens, prompt_tokens_details: { cached_tokens: cached } }, says) }
      : {
          status: 400,
          error: {
            code: 400,
            message: `request (${tokens} tokens) exceeds the available context size (${WINDOW} tokens), try increasing it`,
            type: 'exceed_context_size_error',
            n_prompt_tokens: tokens,
            n_ctx: WINDOW,
          },
        },
  killed: () => ({ stream: words('Under'), isCut: true }),
  /** The stream ends in good order, but with no reason, count or `[DONE]`. */
  shutDown: () => ({ stream: words('Under') }),
}

/** Plays each of `SERVERS` at `<origin>/<name>/v1`. All but the first request to each are served from its cache. */
export async function startLocalServers(answerTo = () => undefined) {
  const requests = []
  const asked = new Set()
  const server = createServer(async (incoming, response) => {
    const { model, messages, max_tokens, max_completion_tokens: budget = max_tokens } = await json(incoming)
    const name = incoming.url.split('/')[1]
    const text = messages.map(textOf).join('\n')
    const tokens = countTokens(text)
    const isFirst = !asked.has(name)
    asked.add(name)
    const cached = isFirst ? 0 : tokens - 1
    const { status, error, stream, isCut } = SERVERS[name]({
      model,
      tokens,
      cached,
      budget,
      isFirst,
      says: answerTo(text),
    })
    requests.push({ name, tokens, status, isProbe: text.includes('This is a size check') })
    response.writeHead(status ?? 200, { 'content-type': error ? 'application/json' : 'text/event-stream' })
    if (isCut) response.write(stream, () => response.destroy())
    else response.end(stream ?? JSON.stringify({ error }))
  })
  return { ...(await listenOnLoopback(server)), requests }
}
