import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { HALF_THE_CORES, startOllama } from '../../scripts/local/ollama.ts'
import { hashOf } from '../../src/common/hash.ts'

const REPOSITORY = 'HuggingFaceTB/SmolLM2-1.7B-Instruct'
export const WINDOW_TOKENS = 4096
export const REPLY_TOKENS = 80

/** Both sides get the same decoding. Replies are kept in `folder`, so that an unchanged request costs nothing. */
export async function startModel(folder, onReply) {
  await mkdir(folder, { recursive: true })
  const parameters = { num_thread: HALF_THE_CORES }
  const ollama = await startOllama({ repository: REPOSITORY, contextTokens: WINDOW_TOKENS, parameters })
  const complete = async (body) => {
    const response = await fetch(`${ollama.baseURL}/chat/completions`, { method: 'POST', body })
    if (!response.ok) throw new Error(`Ollama answered ${response.status}: ${await response.text()}`)
    if (ollama.log().includes('truncating input prompt')) throw new Error('Ollama cut a prompt, so no figure holds.')
    return (await response.json()).choices[0].message.content
  }
  return {
    name: `${REPOSITORY}, q8_0`,
    stop: ollama.stop,
    async ask(messages) {
      const body = JSON.stringify({ model: ollama.model, messages, temperature: 0, max_tokens: REPLY_TOKENS })
      const path = join(folder, await hashOf([body]))
      const reply = await readFile(path, 'utf8').catch(() => complete(body))
      await writeFile(path, reply)
      onReply?.(messages, reply)
      return reply
    },
  }
}
