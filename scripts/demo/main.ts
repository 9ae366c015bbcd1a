import { once } from 'node:events'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { formatCount, messageOf } from '../../src/common/text.ts'
import { type ModelRequest, startModelServer } from '../dsh/model-server.ts'
import { ScratchHost } from '../dsh/scratch-host.ts'
import { HALF_THE_CORES, startOllama } from '../local/ollama.ts'
import { pack } from '../pack.ts'
import { chooseModels } from './models.ts'
import { argumentsForMessage, type DemoOptions, parseOptions, USAGE } from './options.ts'
import { makeSamplePdf, SAMPLE_NAME, SAMPLE_QUESTION } from './sample-pdf.ts'
import { standInAgent, standInHelper } from './stand-in.ts'

const NETWORK_VARIABLES = /^(?:(?:https?|all|no)_proxy|node_extra_ca_certs)$/i
/** Only the server knows this window, which is small enough for a processor to fill quickly. squeeze finds it out. */
const LOCAL_SERVER = {
  contextTokens: 2560,
  // So small a model rambles unless it takes the likeliest word, and may never stop.
  parameters: { top_k: 1, num_predict: 200, num_thread: HALF_THE_CORES },
}

async function localDemo(options: DemoOptions): Promise<void> {
  const ollama = await startOllama(LOCAL_SERVER)
  try {
    console.error('Ollama is running. Its model is very small: expect a wait of some minutes, and mistakes.')
    await demo({ ...options, 'base-url': ollama.baseURL, model: ollama.model })
  } finally {
    await ollama.stop()
  }
}

async function demo(options: DemoOptions): Promise<void> {
  const argumentsFor = options.web ? argumentsForMessage : () => options.squeezeArguments
  const server = await startModelServer((request) =>
    request.fromAgent ? standInAgent(request, argumentsFor) : standInHelper(request),
  )
  const host = await ScratchHost.create()
  const interrupted = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')])
  try {
    const models = chooseModels(options, server.origin, options.web === true && !options.local)
    console.error('Packing the bundle ...')
    const { tarball } = await pack(join(host.home, '.bundle'))
    console.error('Installing it into a scratch profile of DSH ...')
    await host.install(options.web ? 'web' : 'headless', tarball)
    await host.configure(models.config)
    await writeFile(join(host.workspace, SAMPLE_NAME), await makeSamplePdf())
    const network = Object.entries(process.env).filter(([name]) => NETWORK_VARIABLES.test(name))
    Object.assign(host.environment, Object.fromEntries(network), models.keys)

    if (options.web) {
      console.log(`DSH is at ${await host.startWeb()}\nThe helper is ${models.description}.`)
      console.log(`Choose the folder "workspace", and send: ${SAMPLE_NAME}: ${SAMPLE_QUESTION}`)
      console.log('The settings are under Settings → Plugins. Ctrl+C stops DSH and removes the scratch profile.')
      await interrupted
      return
    }
    console.error('Running one agent turn ...\n')
    await Promise.race([host.runOrThrow('--profile', 'headless', 'Use squeeze.'), interrupted])
    printTurn(options, models.description, server.requests)
  } finally {
    await host.remove()
    await server.close()
  }
}

function printTurn(options: DemoOptions, helper: string, requests: ModelRequest[]): void {
  const result = requests.findLast(({ body }) => body.messages.at(-1)?.role === 'tool')?.text
  if (result === undefined) throw new Error('The turn ended before squeeze returned.')
  for (const { text } of options['show-prompts'] ? requests.filter(({ fromAgent }) => !fromAgent) : []) {
    console.log(`----- to the helper -----\n${text}\n-------------------------\n`)
  }
  console.log(`Helper: ${helper}\nQuestion: ${options.squeezeArguments.prompt}\n\n${result}\n`)
  const sourceChars = Number(/^squeeze: .* source ([\d,]+) chars/m.exec(result)?.[1]?.replaceAll(',', ''))
  if (!sourceChars) process.exitCode = 1
  else
    console.log(
      `${formatCount(result.length)} characters entered the conversation, for a source of ${formatCount(sourceChars)}.`,
    )
}

try {
  const options = parseOptions()
  if (options.help) console.log(USAGE)
  else await (options.local ? localDemo : demo)(options)
} catch (error) {
  console.error(`${messageOf(error)}\n\nFor the options, run: npm run demo -- --help`)
  process.exitCode = 1
}
