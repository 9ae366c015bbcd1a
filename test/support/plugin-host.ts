import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { join, posix } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Context, Service } from '@deepseek-ai/cordis'
import Loader from '@deepseek-ai/cordis-plugin-loader'

export const model = (nickname, extras = {}) => ({ nickname, provider: nickname, model: `${nickname}-1`, ...extras })

export const hostError = (code, message = code) => Object.assign(new Error(message), { code })

/** A registry that, like DSH's, forgets an entry when the plugin that made it is unloaded. */
const registry = (name, entries) =>
  class extends Service {
    constructor(ctx) {
      super(ctx, name)
    }

    register(entry) {
      return this.ctx.effect(() => {
        entries.set(entry.name, entry)
        return () => entries.delete(entry.name)
      })
    }
  }

/** Files by path under /work. An Error in place of a file's content is thrown when it is read. */
export function memoryFs(files) {
  const pathOf = ({ targetKey }) => posix.relative('/work', targetKey)
  const namesIn = (folder) => {
    const prefix = folder && `${folder}/`
    const inside = Object.keys(files).filter((path) => path.startsWith(prefix))
    return [...new Set(inside.map((path) => path.slice(prefix.length).split('/')[0]))]
  }
  const stat = (target) => {
    const content = files[pathOf(target)]
    if (content !== undefined) return { type: 'file', size: content.length }
    return namesIn(pathOf(target)).length > 0 ? { type: 'directory' } : undefined
  }
  return {
    resolve: async (path, { cwd = '/work' }) => ({ targetKey: posix.resolve(cwd, path) }),
    stat: async (target) => stat(target),
    listDir: async (folder) =>
      namesIn(pathOf(folder)).map((name) => {
        const target = { targetKey: posix.join(folder.targetKey, name) }
        return { name, target, ...stat(target) }
      }),
    async readBytes(target) {
      const content = files[pathOf(target)]
      if (content instanceof Error) throw content
      return typeof content === 'string' ? Buffer.from(content) : content
    },
  }
}

/** `reply` gives text, or `{text, usage, finish, failure}`, whose text may be an iterable of pieces. */
function scriptedLlm(host, windows) {
  return {
    async resolveModelInfo(provider, id) {
      if (provider === 'gone') throw hostError('NO_ADAPTER')
      const { window = 128_000, defaultMaxTokens } = windows[provider] ?? {}
      return { name: `Model ${id}`, context: { contextWindow: window }, defaultMaxTokens }
    },
    async *stream(options) {
      const request = { ...options, text: options.messages[0].content[0].text }
      host.requests?.push(request)
      const reply = await host.reply(request)
      const {
        text,
        usage,
        failure,
        finish = failure ? 'error' : 'stop',
      } = typeof reply === 'string' ? { text: reply } : reply
      yield { type: 'reasoning-delta', text: 'private reasoning' }
      for (const piece of typeof text === 'string' ? [text] : (text ?? [])) yield { type: 'text-delta', text: piece }
      if (usage) yield { type: 'usage', usage }
      yield { type: 'finish', reason: { kind: finish, failure } }
    },
  }
}

/**
 * The built plugin under the real Cordis and loader of DSH 0.2, with stand-ins for DSH's services.
 * A service given as `null` is absent.
 */
export async function loadPlugin(
  folder,
  { config = {}, files = {}, windows = {}, reply = () => 'The answer.', services = {} } = {},
) {
  const root = new Context()
  let settings = { models: [model('quick')], ...config }
  const host = {
    root,
    files,
    reply,
    requests: [],
    warnings: [],
    workers: [],
    tools: new Map(),
    commands: new Map(),
    execution: (name, signal = new AbortController().signal) => ({
      name,
      callId: 'call',
      signal,
      agent: { session: { header: { id: 'conversation', cwd: '/work' } } },
    }),
    call: (name, args, signal) => host.tools.get(name).execute(args, host.execution(name, signal)),
    squeeze: (args, signal) => host.call('squeeze', { prompt: 'What does it say?', ...args }, signal),
    liveWorkers: () => host.workers.filter((child) => child.exitCode === null && child.signalCode === null),
    async configure(patch) {
      settings = { ...settings, ...patch }
      await root.loader.update('dsh-squeeze', { config: settings })
      await root.loader.await()
    },
    async unload() {
      await root.fiber.dispose()
      unsubscribe('child_process', onChild)
    },
  }
  const onChild = ({ process: child }) =>
    queueMicrotask(() => child.spawnargs?.[1]?.endsWith('worker.js') && host.workers.push(child))
  subscribe('child_process', onChild)
  root.logger.exporter({ levels: { default: 3 }, export: ({ args }) => host.warnings.push(args.join(' ')) })

  await root.plugin(Loader)
  await root.plugin(registry('tools', host.tools))
  await root.plugin(registry('commands', host.commands))
  const settingsService = { configure: () => () => {}, update: (_row, patch) => host.configure(patch) }
  const all = { llm: scriptedLlm(host, windows), fs: memoryFs(files), settings: settingsService, ...services }
  for (const [name, service] of Object.entries(all)) if (service) root.provide(name, service)
  await root.loader.create({
    id: 'dsh-squeeze',
    name: pathToFileURL(join(folder, 'dist/index.js')).href,
    config: settings,
  })
  await root.loader.await()
  return host
}
