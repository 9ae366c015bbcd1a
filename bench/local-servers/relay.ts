import { createServer, request } from 'node:http'
import { text as readText } from 'node:stream/consumers'
import { listenOnLoopback } from '../../scripts/dsh/loopback.ts'

/** llama.cpp prefers `max_completion_tokens`, which is what DSH sends. Ollama 0.13 heeds only `max_tokens`. */
const ONE_SENTENCE = { temperature: 0, stop: ['.', '。'], max_tokens: 24, max_completion_tokens: 24 }

/**
 * Stands between DSH and a real server, and keeps each exchange with what the server logged meanwhile. It changes
 * nothing but the sampling, to keep a tiny model's replies short and repeatable.
 * A connection that breaks on one side is broken on the other.
 */
export async function startRelay(server) {
  const relay = { exchanges: [], sampling: ONE_SENTENCE, onReplying: () => {} }
  const http = createServer(async (incoming, outgoing) => {
    const sent = await readText(incoming)
    const logStart = server.log().length
    const exchange = { isProbe: sent.includes('This is a size check'), reply: '', log: '' }
    const closed = Promise.withResolvers()
    exchange.closed = closed.promise
    relay.exchanges.push(exchange)
    const body = JSON.stringify({ ...JSON.parse(sent), ...relay.sampling })
    const { method } = incoming
    const headers = { ...incoming.headers, 'content-length': Buffer.byteLength(body) }
    const onward = request(`${server.origin}${incoming.url}`, { method, headers, agent: false }, (reply) => {
      exchange.status = reply.statusCode
      outgoing.writeHead(reply.statusCode, reply.headers)
      reply.setEncoding('utf8').on('data', (chunk) => {
        exchange.reply += chunk
      })
      reply.once('data', () => relay.onReplying())
      reply.on('error', () => outgoing.destroy()).pipe(outgoing)
    })
    onward.on('error', () => outgoing.destroy()).end(body)
    outgoing.on('close', () => {
      exchange.log = server.log().slice(logStart)
      exchange.isWhole = outgoing.writableFinished
      onward.destroy()
      closed.resolve()
    })
  })
  return Object.assign(relay, await listenOnLoopback(http))
}
