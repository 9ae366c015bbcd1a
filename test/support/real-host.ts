import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { startModelServer, textOf } from '../../scripts/dsh/model-server.ts'
import { ScratchHost } from '../../scripts/dsh/scratch-host.ts'

const MODELS = [
  { id: 'chat', name: 'Chat', contextWindow: 1_000_000 },
  { id: 'reader', name: 'Reader', contextWindow: 128_000 },
  { id: 'tiny', name: 'Tiny', contextWindow: 8192 },
  { id: 'thinker', name: 'Thinker', contextWindow: 32_000, reasoningEfforts: { off: null, high: 'high' } },
  { id: 'undescribed', name: 'Undescribed' },
]

export const helperOn = (provider, model = 'reader', extras = {}) => ({
  nickname: provider,
  provider,
  model,
  ...extras,
})

export const squeeze = (args) => ['squeeze', { prompt: 'What does it say?', ...args }]
export const bash = (command) => ['bash', { command, description: 'Run a command' }]

/**
 * The real DSH with scripted models on the providers main, one and two.
 * A step is a `[tool, arguments]` pair, a list of them, or a function from the results so far to either.
 */
export async function startDsh({ files = {}, helper = () => ({ text: 'The answer.' }) } = {}) {
  const host = await ScratchHost.create()
  const dsh = { host, helper, steps: [], results: [] }
  let callCount = 0

  async function agent({ body }) {
    const answered = body.messages.slice(body.messages.findLastIndex(({ role }) => role === 'assistant'))
    dsh.results.push(...answered.filter(({ role }) => role === 'tool').map(textOf))
    const next = dsh.steps.shift()
    const step = typeof next === 'function' ? await next(dsh.results) : next
    if (!step) return { text: 'All done.' }
    return {
      calls: (Array.isArray(step[0]) ? step : [step]).map(([name, args]) => ({ id: `c${++callCount}`, name, args })),
    }
  }
  const server = await startModelServer((request) => (request.fromAgent ? agent(request) : dsh.helper(request)))

  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(host.workspace, path)), { recursive: true })
    await writeFile(join(host.workspace, path), content)
  }
  return Object.assign(dsh, {
    agentRequests: () => server.requests.filter(({ fromAgent }) => fromAgent),
    helperRequests: () => server.requests.filter(({ fromAgent }) => !fromAgent),
    configure(settings, rows, otherProviders) {
      const providers = ['main', 'one', 'two'].map((id) => [
        id,
        { baseURL: `${server.origin}/${id}/v1`, models: MODELS },
      ])
      // The scratch folder is all that these commands touch, and a container may have no sandbox to offer.
      host.environment.DSH_PERMISSION_MODE = 'danger-full-access'
      return host.configure({
        providers: { ...Object.fromEntries(providers), ...otherProviders },
        agent: { provider: 'main', model: 'chat' },
        squeeze: settings,
        rows,
      })
    },
    /** Runs one headless turn, and gives each tool result as the agent's model received it. */
    async turn(...steps) {
      Object.assign(dsh, { steps, results: [] })
      server.requests.length = 0
      await host.runOrThrow('--profile', 'headless', 'Do the task.')
      return dsh.results
    },
    async close() {
      await host.remove()
      await server.close()
    },
  })
}
