import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { ROOT } from '../pack.ts'

export interface Provider {
  baseURL: string
  models: object[]
  apiKeyEnv?: string
  displayName?: string
}

export interface HostConfig {
  /** OpenAI-compatible providers, by id. */
  providers: Record<string, Provider>
  agent: { provider: string; model: string }
  /** Leave out where the plugin is not installed. */
  squeeze?: object
  /** Further rows for the patch file, which override the ones above. */
  rows?: object[]
}

interface Finished {
  code: number | null
  output: string
}

const DSH_PACKAGE = join(ROOT, 'test/host/node_modules/@deepseek-ai/dsh')
/** All of these would call DeepSeek's servers. */
const OFFLINE_ROWS = ['llm-deepseek', 'web-search-deepseek', 'tool-web', 'session-title-llm'].map((id) => ({
  id,
  disabled: true,
}))
/** What Windows needs to start a program, and where the tests keep compiled code between boots. */
const INHERITED_VARIABLES = /^(?:systemroot|windir|comspec|pathext|node_compile_cache)$/i

/** The real DSH, with a home, a workspace and a temporary folder of its own. */
export class ScratchHost {
  readonly home: string
  readonly dshHome: string
  readonly workspace: string
  readonly environment: Record<string, string | undefined>
  readonly #launcher: string
  readonly #running = new Set<ChildProcess>()

  private constructor(home: string, launcher: string) {
    this.home = home
    this.dshHome = join(home, '.dsh')
    this.workspace = join(home, 'workspace')
    this.#launcher = launcher
    const temporary = join(home, '.tmp')
    this.environment = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED_VARIABLES.test(name))),
      PATH: [dirname(process.execPath), join(ROOT, 'node_modules', '.bin'), process.env.PATH].join(delimiter),
      ...{ HOME: home, USERPROFILE: home, TMPDIR: temporary, TEMP: temporary, TMP: temporary },
      ...{
        DSH_HOME: this.dshHome,
        DSH_TELEMETRY_DISABLED: '1',
        SCRATCH_KEY: 'none',
        pnpm_config_update_notifier: 'false',
      },
    }
  }

  static async create(): Promise<ScratchHost> {
    const { bin } = JSON.parse(await readFile(join(DSH_PACKAGE, 'package.json'), 'utf8'))
    const home = await realpath(await mkdtemp(join(tmpdir(), 'dsh-squeeze-')))
    const host = new ScratchHost(home, await realpath(join(DSH_PACKAGE, bin.dsh)))
    for (const folder of [host.dshHome, host.workspace, join(home, '.tmp')]) await mkdir(folder)
    return host
  }

  async configure({ providers, agent, squeeze, rows = [] }: HostConfig): Promise<void> {
    const complete = Object.entries(providers).map(([id, provider]) => [
      id,
      { api: 'openai-completions', apiKeyEnv: 'SCRATCH_KEY', ...provider },
    ])
    const patch = [
      ...OFFLINE_ROWS,
      { id: 'agent-default-model', config: agent },
      { id: 'llm-pi-ai', config: { providers: Object.fromEntries(complete) } },
      ...(squeeze ? [{ id: 'dsh-squeeze', config: squeeze }] : []),
      ...rows,
    ]
    // JSON is YAML.
    await writeFile(join(this.dshHome, 'cordis.patch.yml'), JSON.stringify(patch, null, 2))
  }

  async install(profile: string, spec: string): Promise<void> {
    await this.runOrThrow('plugin', '--profile', profile, 'add', spec)
  }

  async runOrThrow(...args: string[]): Promise<string> {
    const { code, output } = await this.start(args).finished
    if (code !== 0) throw new Error(`dsh ${args.join(' ')} ended with code ${code}:\n${output}`)
    return output
  }

  start(args: string[], onOutput?: (soFar: string) => void): { child: ChildProcess; finished: Promise<Finished> } {
    const child = spawn(process.execPath, [this.#launcher, ...args], {
      cwd: this.workspace,
      env: this.environment,
      stdio: ['ignore', 'pipe', 'pipe'],
    })
    this.#running.add(child)
    let output = ''
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (chunk: string) => {
        output += chunk
        onOutput?.(output)
      })
    }
    child.on('exit', () => this.#running.delete(child))
    return { child, finished: once(child, 'close').then(([code]) => ({ code, output })) }
  }

  /** Resolves with the web app's address. */
  startWeb(...flags: string[]): Promise<string> {
    return new Promise((resolve, reject) => {
      const { finished } = this.start(['web', '--port', '0', ...flags], (output) => {
        const address = /http:\/\/(?:127\.0\.0\.1|localhost):\d+\S*(?=\s)/.exec(output)
        if (address) resolve(address[0])
      })
      finished.then(({ output }) => reject(new Error(`dsh web ended:\n${output}`)))
    })
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#running].map((child) => child.kill() && once(child, 'exit')))
  }

  async remove(): Promise<void> {
    await this.stop()
    await rm(this.home, { recursive: true, force: true, maxRetries: 3 })
  }
}
