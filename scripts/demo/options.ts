import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { MODEL_OPTIONS, type ModelOptions } from './models.ts'
import { SAMPLE_NAME, SAMPLE_QUESTION, SAMPLE_SEARCH } from './sample-pdf.ts'

export const USAGE = `npm run demo -- [file or address ... "question"] [options]

  --pages, --lines, --find TEXT   passed to squeeze
  --search TEXT                   read only the passages that match best, in place of every part
  --local                         set up Ollama and a small open model as the helper (needs micromamba)
  --base-url URL --model NAME     an OpenAI-compatible helper (OPENAI_API_KEY, if it needs a key)
  --context-window TOKENS         the helper's window, if you know it
  --show-prompts                  print what the stand-in helper receives
  --web                           open DSH's web app instead

With DEEPSEEK_API_KEY set, DeepSeek is the helper. With no model, a stand-in is.`

export interface DemoOptions extends ModelOptions {
  local?: boolean
  web?: boolean
  help?: boolean
  'show-prompts'?: boolean
  squeezeArguments: { prompt: string }
}

const text = { type: 'string' } as const
const flag = { type: 'boolean' } as const

export function parseOptions(): DemoOptions {
  const options = {
    ...MODEL_OPTIONS,
    pages: text,
    lines: text,
    find: text,
    search: text,
    local: flag,
    web: flag,
    help: flag,
    'show-prompts': flag,
  }
  const { values, positionals } = parseArgs({ options, allowPositionals: true })
  const { pages, lines, find } = values
  if (values.local && (values.model || values['base-url']))
    throw new Error('--local brings its own model. Leave out --base-url and --model.')
  const question = positionals.length > 1 ? positionals.pop() : undefined
  const prompt = question ?? (positionals.length > 0 ? 'What are the main points?' : SAMPLE_QUESTION)
  // npm runs scripts in the project's root, and leaves the user's folder in INIT_CWD.
  const sources = positionals.map((source) =>
    isAddress(source) ? source : resolve(process.env.INIT_CWD ?? '.', source),
  )
  // A processor takes minutes to read every part of the sample.
  const search = values.search ?? (values.local && sources.length === 0 ? SAMPLE_SEARCH : undefined)
  const selection = { pages, lines, find, ...(search && { search: [search], split: false }) }
  return { ...values, squeezeArguments: { ...argumentsFor(prompt, sources), ...selection } }
}

/** In the web app, the stand-in agent reads whatever looks like an address or a file in the message. */
export function argumentsForMessage(message: string): object {
  const named = message.match(
    /https?:\/\/\S*[\w/]|[\w~./\\:-]+\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|html?|txt|md|csv|json|log)\b/gi,
  )
  return argumentsFor(message, named ?? [])
}

const isAddress = (source: string): boolean => /^https?:\/\//i.test(source)

function argumentsFor(prompt: string, sources: string[]): { prompt: string } {
  const [only = SAMPLE_NAME] = sources
  const urls = sources.filter(isAddress)
  const named =
    sources.length > 1
      ? { urls, files: sources.filter((source) => !urls.includes(source)) }
      : { [isAddress(only) ? 'url' : 'file']: only }
  return { prompt, ...named, ...{ split: true } }
}
