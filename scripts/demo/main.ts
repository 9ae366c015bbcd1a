import { once } from 'node:events'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { formatCount, messageOf } from '../../src/common/text.ts'
import { type ModelRequest, startModelServer } from '../dsh/model-server.ts'
import { ScratchHost } from '../dsh/scratch-host.ts'
import { HALF_THE_CORES, startOllama } from '../local/ollama.ts'
import { pack } from '../pack.ts'
import { chatAgent, squeezeArguments } from './chat-agent.ts'
import { chooseModels } from './models.ts'
import { type DemoOptions, parseOptions, USAGE } from './options.ts'
import { WORKBOOK_SQL, workbookTotal } from './sample-workbook.ts'
import { listAgent, persistentAgent, resultsIn, standInHelper } from './stand-in.ts'
import { fillWorkspace, suggestedMessage } from './workspace.ts'

const NETWORK_VARIABLES = /^(?:(?:https?|all|no)_proxy|node_extra_ca_certs)$/i
// npm runs scripts in the project's root, and leaves the user's folder in INIT_CWD.
const USER_PLACES = { startFolder: process.env.INIT_CWD ?? process.cwd(), home: homedir() }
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
  const host = await ScratchHost.create()
  let sources: string[] = []
  const server = await startModelServer((request) => {
    if (!request.fromAgent) return standInHelper(request)
    if (options.web) return chatAgent(request, USER_PLACES)
    const calls = options.selections.map((each) => ({ ...squeezeArguments(options.question, sources), ...each }))
    return calls.length > 1 ? listAgent(request, calls) : persistentAgent(request, () => calls[0] ?? {})
  })
  const interrupted = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')])
  try {
    const models = chooseModels(options, server.origin, options.web === true && !options.local)
    sources = await fillWorkspace(host.workspace, options)
    console.error('Packing the bundle ...')
    const { tarball } = await pack(join(host.home, '.bundle'))
    console.error('Installing it into a scratch profile of DSH ...')
    await host.install(options.web ? 'web' : 'headless', tarball)
    await host.configure(models.config)
    const network = Object.entries(process.env).filter(([name]) => NETWORK_VARIABLES.test(name))
    Object.assign(host.environment, Object.fromEntries(network), models.keys)

    if (options.web) {
      const address = await host.startWeb(...(options['no-open'] ? ['--no-open'] : []))
      console.log(`DSH is at ${address}\nThe helper is ${models.description}.`)
      console.log(`Choose the folder "workspace", and send: ${suggestedMessage(sources, options.question)}`)
      console.log(`To ask about another file, write its full path, or put a copy of it in ${host.workspace}`)
      console.log(
        'The settings are under Settings → Plugins. Ctrl+C stops DSH and removes that folder and the scratch profile.',
      )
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
  const results =
    requests
      .filter(({ fromAgent }) => fromAgent)
      .map(resultsIn)
      .at(-1) ?? []
  const result = results.at(-1)
  if (result === undefined) throw new Error('The turn ended before squeeze returned.')
  for (const { text } of options['show-prompts'] ? requests.filter(({ fromAgent }) => !fromAgent) : []) {
    console.log(`----- to the helper -----\n${text}\n-------------------------\n`)
  }
  console.log(`Helper: ${helper}\nQuestion: ${options.question}\n`)
  if (options.workbookRows) printSums(results, options.workbookRows)
  else printReading(result, results.length > 1)
}

function printSums(results: string[], rows: number): void {
  const [withSql = '', byHelper = ''] = results
  console.log(`1. With sql: ${WORKBOOK_SQL}\n\n${withSql}\n\n2. With the question alone\n\n${byHelper}\n`)
  console.log(`The true total of the ${formatCount(rows)} rows, from the generator: ${workbookTotal(rows).toFixed(2)}`)
  if (results.some((result) => result.startsWith('Error'))) process.exitCode = 1
}

function printReading(result: string, isSecondTry: boolean): void {
  if (isSecondTry) console.log('The material was too big for one request, so the agent asked again.\n')
  console.log(`${result}\n`)
  const sourceChars = Number(/^squeeze: .* source ([\d,]+) chars/m.exec(result)?.[1]?.replaceAll(',', ''))
  if (result.startsWith('Error')) process.exitCode = 1
  if (sourceChars)
    console.log(
      `${formatCount(result.length)} characters entered the conversation, for a source of ${formatCount(sourceChars)}.`,
    )
}

try {
  const options = parseOptions(process.argv.slice(2), USER_PLACES)
  if (options.help) console.log(USAGE)
  else await (options.local ? localDemo : demo)(options)
} catch (error) {
  console.error(`${messageOf(error)}\n\nFor the options, run: npm run demo -- --help`)
  process.exitCode = 1
}
