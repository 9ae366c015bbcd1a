import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { installProgram } from './programs.ts'
import { freeOrigin, untilReady } from './server.ts'

interface LlamaCpp {
  origin: string
  /** All that the server has logged so far. */
  log(): string
  /** By the model's own tokenizer. */
  countTokens(text: string): Promise<number>
  stop(): Promise<void>
}

/** Starts llama.cpp's server on a free loopback port. The program is fetched on first use. */
export async function startLlamaCpp(ggufPath: string, contextTokens: number): Promise<LlamaCpp> {
  const program = installProgram('llama-server', 'llama.cpp=*=cpu*')
  const origin = await freeOrigin()
  const { hostname, port } = new URL(origin)
  const args = ['-m', ggufPath, '-c', String(contextTokens), '-np', '1', '--host', hostname, '--port', port]
  const server = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'] })
  const exited = once(server, 'exit')

  const log = await untilReady(server, 'llama.cpp', 'server is listening')
  return {
    origin,
    log,
    async countTokens(content) {
      const response = await fetch(`${origin}/tokenize`, { method: 'POST', body: JSON.stringify({ content }) })
      const { tokens } = (await response.json()) as { tokens: number[] }
      return tokens.length
    },
    async stop() {
      // Asked politely, it would first finish the answer that it is writing.
      server.kill('SIGKILL')
      await exited
    },
  }
}
