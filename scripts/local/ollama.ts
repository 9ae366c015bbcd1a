import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { availableParallelism, tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { download } from './download.ts'
import { installProgram, LOCAL_FOLDER } from './programs.ts'
import { freeOrigin, untilReady } from './server.ts'

const DEFAULT_MODEL = 'HuggingFaceTB/SmolLM2-360M-Instruct'
/** For `num_thread`. The threads wait for each other by spinning, so with no core to spare they are many times slower. */
export const HALF_THE_CORES = Math.max(1, availableParallelism() >> 1)

interface OllamaOptions {
  /** A model on huggingface.co with one safetensors file, which was trained on ChatML. */
  repository?: string
  /** Leave out for Ollama's own default. */
  contextTokens?: number
  /** Modelfile parameters, such as `top_k`. */
  parameters?: Record<string, number>
}

export interface Ollama {
  origin: string
  baseURL: string
  /** The name that requests give. */
  model: string
  /** The imported weights, which llama.cpp can load too. */
  ggufPath: string
  /** All that the server has logged so far. */
  log(): string
  stop(): Promise<void>
}

/** 0.24 crashes on loading small imported models. */
const OLLAMA_PACKAGE = 'ollama<0.14=cpu*'
const MODEL_FILES = [
  'config.json',
  'generation_config.json',
  'special_tokens_map.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'model.safetensors',
]
const MODELFILE = `FROM .
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
`

/** Starts Ollama on a free loopback port. The program and the model are fetched on first use. */
export async function startOllama(options: OllamaOptions = {}): Promise<Ollama> {
  const { repository = DEFAULT_MODEL, contextTokens, parameters } = options
  const program = installProgram('ollama', OLLAMA_PACKAGE)
  const model = repository.slice(repository.indexOf('/') + 1).toLowerCase()
  const store = join(LOCAL_FOLDER, 'models')
  await mkdir(store, { recursive: true })
  const home = await mkdtemp(join(tmpdir(), 'dsh-squeeze-ollama-'))
  const origin = await freeOrigin()
  const env = {
    ...{ PATH: process.env.PATH, SYSTEMROOT: process.env.SYSTEMROOT, HOME: home, USERPROFILE: home },
    OLLAMA_HOST: origin,
    OLLAMA_MODELS: store,
    OLLAMA_CONTEXT_LENGTH: contextTokens?.toString(),
    // Pruning at the start would remove what another run is importing.
    OLLAMA_NOPRUNE: '1',
  }
  const server = spawn(program, ['serve'], { env, stdio: ['ignore', 'ignore', 'pipe'] })
  const exited = once(server, 'exit')
  const stop = async (): Promise<void> => {
    server.kill()
    await exited
    await rm(home, { recursive: true, force: true })
  }
  const ollama = async (...args: string[]): Promise<string> =>
    (await promisify(execFile)(program, args, { env, cwd: home, maxBuffer: Infinity })).stdout

  try {
    const log = await untilReady(server, 'Ollama', 'Listening on')
    if (!(await ollama('list')).includes(`\n${model}:latest`)) {
      const folder = join(home, 'import')
      await fetchModel(repository, folder)
      console.error('Importing it into Ollama ...')
      await ollama('create', model, '--quantize', 'q8_0', '-f', join(folder, 'Modelfile'))
      await rm(folder, { recursive: true })
    }
    const ggufPath = /^FROM (.+)/m.exec(await ollama('show', '--modelfile', model))?.[1]
    if (!ggufPath) throw new Error(`Ollama names no weights for ${model}. Remove ${store}, and try again.`)
    const served = parameters ? `${model}:adjusted` : model
    if (parameters) {
      const lines = Object.entries(parameters).map(([name, value]) => `PARAMETER ${name} ${value}\n`)
      await writeFile(join(home, 'Modelfile'), `FROM ${model}\n${lines.join('')}`)
      await ollama('create', served)
    }
    return { origin, baseURL: `${origin}/v1`, model: served, ggufPath, log, stop }
  } catch (error) {
    await stop()
    throw error
  }
}

async function fetchModel(repository: string, folder: string): Promise<void> {
  console.error(`Downloading ${repository} from huggingface.co ...`)
  await mkdir(folder)
  for (const file of MODEL_FILES)
    await download(`https://huggingface.co/${repository}/resolve/main/${file}`, join(folder, file))
  await writeFile(join(folder, 'Modelfile'), MODELFILE)
}
