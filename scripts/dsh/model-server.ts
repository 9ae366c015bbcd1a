import { createServer, type ServerResponse } from 'node:http'
import { text as readText } from 'node:stream/consumers'
import { type Listening, listenOnLoopback } from './loopback.ts'

interface Message {
  role: string
  content: string | { text?: string }[] | null
  tool_call_id?: string
}

export interface ModelRequest {
  provider: string
  /** The request as it was sent. */
  raw: string
  body: { model: string; messages: Message[]; tools?: { function: { name: string } }[] }
  /** The agent's requests offer tools. A helper's do not. */
  fromAgent: boolean
  /** The text of the last message. */
  text: string
}

interface ToolCall {
  id: string
  name: string
  args: unknown
}

export interface Reply {
  text?: string
  reasoning?: string
  calls?: ToolCall[]
  finish?: string
  usage?: object
  /** Answers with this HTTP status, and `text` as the error's message. */
  status?: number
  /** With `status`: `text` is the whole body, as a proxy's error page is. */
  isPage?: boolean
  /** Drops the connection in the middle of the stream. */
  cut?: boolean
}

export type Script = (request: ModelRequest) => Reply | Promise<Reply>

export const textOf = ({ content }: Message): string =>
  typeof content === 'string' ? content : (content ?? []).map((block) => block.text ?? '').join('')

/** An OpenAI-compatible endpoint for each provider, at `<origin>/<provider>/v1`. */
export async function startModelServer(script: Script): Promise<Listening & { requests: ModelRequest[] }> {
  const requests: ModelRequest[] = []
  const server = createServer(async (incoming, response) => {
    try {
      const raw = await readText(incoming)
      const body: ModelRequest['body'] = JSON.parse(raw)
      const provider = incoming.url?.split('/')[1] ?? ''
      const request = {
        provider,
        raw,
        body,
        fromAgent: Boolean(body.tools?.length),
        text: textOf(body.messages.at(-1) as Message),
      }
      requests.push(request)
      send(response, await script(request))
    } catch (error) {
      send(response, { status: 400, text: `The script failed: ${String(error)}` })
    }
  })
  return { ...(await listenOnLoopback(server)), requests }
}

function send(response: ServerResponse, { text, reasoning, calls, finish, usage, status, isPage, cut }: Reply): void {
  if (status) {
    response.writeHead(status, { 'content-type': isPage ? 'text/html' : 'application/json' })
    response.end(isPage ? text : JSON.stringify({ error: { message: text } }))
    return
  }
  const event = (delta: object, reason?: string): string =>
    `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: reason }], usage: reason && usage })}\n\n`
  const toolCalls = calls?.map(({ id, name, args }, index) => ({
    index,
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  }))
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  if (reasoning) response.write(event({ reasoning_content: reasoning }))
  if (cut) response.write(event({ content: text }), () => response.destroy())
  else
    response.end(
      `${event({ content: text, tool_calls: toolCalls }, finish ?? (calls ? 'tool_calls' : 'stop'))}data: [DONE]\n\n`,
    )
}
