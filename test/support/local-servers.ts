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
const answer = (usage) =>
  `${words('Under the stone.')}${words('', 'stop')}${event({ choices: [], usage: { ...usage, completion_tokens: 4 } })}data: [DONE]\n\n`

/** The replies have the form of those of Ollama 0.13.5 and llama.cpp 9222. */
export const SERVERS = {
  ollama: ({ model, tokens }) =>
    model === MODEL
      ? { stream: answer({ prompt_tokens: Math.min(tokens, WINDOW) }) }
      : { status: 404, error: { message: `model '${model}' not found`, type: 'api_error', param: null, code: null } },
  llamaCpp: ({ tokens, cached }) =>
    tokens < WINDOW
      ? { stream: answer({ prompt_tokens: tokens, prompt_tokens_details: { cached_tokens: cached } }) }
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
export async function startLocalServers() {
  const requests = []
  const server = createServer(async (incoming, response) => {
    const { model, messages } = await json(incoming)
    const name = incoming.url.split('/')[1]
    const text = messages.map(textOf).join('\n')
    const tokens = countTokens(text)
    const cached = requests.some((request) => request.name === name) ? tokens - 1 : 0
    requests.push({ name, tokens, isProbe: text.includes('This is a size check') })
    const { status, error, stream, isCut } = SERVERS[name]({ model, tokens, cached })
    response.writeHead(status ?? 200, { 'content-type': error ? 'application/json' : 'text/event-stream' })
    if (isCut) response.write(stream, () => response.destroy())
    else response.end(stream ?? JSON.stringify({ error }))
  })
  return { ...(await listenOnLoopback(server)), requests }
}
