import { homedir } from 'node:os'
import { IgnoreRules } from '../exclusions.ts'
import { isWindowsPath, parentOf, rootOf, withSlash } from '../paths.ts'
import type { FileEntry, FileResolver } from '../source.ts'
import { isTrue, parseConfig } from './config.ts'
import { trackedPaths } from './tracked.ts'

export interface Repository {
  /** Those that hold before any `.gitignore`. They take real paths. */
  rules: IgnoreRules
  /** Whether git tracks this real path, or for a folder anything in it. */
  tracks(path: string): Promise<boolean>
}

/** Each path ends with "/". A linked worktree has an index of its own, and shares the rest. */
interface Folders {
  work: string
  own: string
  shared: string
}

/** Settings files can include one another in a circle. */
const MAX_INCLUDES = 50

/** Reads git's own files through the host. Like git, it goes on without one that cannot be read. */
export class Repositories {
  readonly #resolve: FileResolver
  readonly #signal: AbortSignal

  constructor(resolve: FileResolver, signal: AbortSignal) {
    this.#resolve = resolve
    this.#signal = signal
  }

  find(path: string): Promise<FileEntry | undefined> {
    return this.#resolve(path, this.#signal).catch(() => void this.#signal.throwIfAborted())
  }

  /** The repository whose top is the folder `work`, if `dotGit` in it is one or leads to one. */
  async open(work: string, dotGit: FileEntry): Promise<Repository | undefined> {
    const folders = await this.#foldersOf(work, dotGit)
    if (!folders) return undefined
    const env = await this.#environment()
    const home = env.HOME || '~'
    const xdg = `${env.XDG_CONFIG_HOME || `${home}/.config`}/git/`
    const system = isWindowsPath(work) ? 'C:/Program Files/Git/etc/gitconfig' : '/etc/gitconfig'
    const config = await this.#settings(folders, home, [
      ...(isTrue(env.GIT_CONFIG_NOSYSTEM) ? [] : [env.GIT_CONFIG_SYSTEM ?? system]),
      ...(env.GIT_CONFIG_GLOBAL ? [env.GIT_CONFIG_GLOBAL] : [`${xdg}config`, `${home}/.gitconfig`]),
      `${folders.shared}config`,
      `${folders.own}config.worktree`,
    ])
    const ignoreCase = isTrue(config.get('core.ignorecase'))
    const globalFile = pathFrom(work, config.get('core.excludesfile') ?? `${xdg}ignore`, home)
    let rules = new IgnoreRules(ignoreCase)
    for (const file of [globalFile, `${folders.shared}info/exclude`]) rules = rules.with(await this.#text(file), work)

    const composes = isTrue(config.get('core.precomposeunicode'))
    const fold = (path: string): string => {
      const composed = composes ? path.normalize() : path
      return ignoreCase ? composed.toLowerCase() : composed
    }
    const hashBytes = config.get('extensions.objectformat') === 'sha256' ? 32 : 20
    const read = (name: string): Promise<Buffer | undefined> => this.#bytes(folders.own + name)
    let tracked: Promise<Set<string> | undefined> | undefined
    return {
      rules,
      tracks: async (path) => {
        // With a damaged index the rules alone decide, so nothing more is sent.
        tracked ??= trackedPaths({ read, hashBytes, fold }).catch(() => void this.#signal.throwIfAborted())
        const paths = await tracked
        const inner = fold(path.slice(work.length))
        // The index lists a submodule as a file.
        return !!paths && (paths.has(inner) || (inner.endsWith('/') && paths.has(inner.slice(0, -1))))
      },
    }
  }

  async #foldersOf(work: string, dotGit: FileEntry): Promise<Folders | undefined> {
    const pointer = dotGit.type === 'file' && /^gitdir: (.+)/.exec(await this.#text(dotGit.realPath))?.[1]
    const entry = pointer ? await this.find(pathFrom(work, pointer.trim())) : dotGit
    const own = entry?.type === 'directory' && withSlash(entry.realPath)
    if (!own || !(await this.find(`${own}HEAD`))) return undefined
    const common = (await this.#text(`${own}commondir`)).trim()
    return { work, own, shared: common ? withSlash(pathFrom(own, common)) : own }
  }

  /** This process's variables say nothing of a filesystem with another home. */
  async #environment(): Promise<NodeJS.ProcessEnv> {
    const [theirs, ours] = await Promise.all([this.find('~'), this.find(homedir())])
    return theirs?.realPath === ours?.realPath ? process.env : {}
  }

  /** The last value of each key. */
  async #settings(folders: Folders, home: string, files: string[]): Promise<Map<string, string>> {
    const settings = new Map<string, string>()
    let includes = 0
    const add = async (file: string): Promise<void> => {
      const folder = parentOf(isWindowsPath(file) ? file.replaceAll('\\', '/') : file)
      for (const [key, value] of parseConfig(await this.#text(file))) {
        settings.set(key, value)
        const isIncluded = key === 'include.path' || (await this.#includesIf(key, folders, folder, home))
        if (isIncluded && ++includes <= MAX_INCLUDES) await add(pathFrom(folder, value, home))
      }
    }
    for (const file of files) await add(file)
    return settings
  }

  /** For a section such as `[includeIf "gitdir:~/work/"]`, in a settings file that lies in `folder`. */
  async #includesIf(key: string, { own }: Folders, folder: string, home: string): Promise<boolean> {
    const [, kind, written] = /^includeif\.(gitdir|gitdir\/i|onbranch):(.+)\.path$/.exec(key) ?? []
    if (!written) return false
    const { default: picomatch } = await import('picomatch')
    const options = { dot: true, windows: false, nobrace: true, noextglob: true, nocase: kind === 'gitdir/i' }
    const matches = (text: string, glob: string): boolean =>
      picomatch.isMatch(text, glob.endsWith('/') ? `${glob}**` : glob, options)
    if (kind === 'onbranch')
      return matches((await this.#text(`${own}HEAD`)).trim().replace('ref: refs/heads/', ''), written)
    const gitFolder = own.slice(0, -1)
    if (!/^[~.]\//.test(written)) return matches(gitFolder, rootOf(written) ? written : `**/${written}`)
    const base = await this.find(written.startsWith('~') ? home : folder)
    const start = base && withSlash(base.realPath)
    return !!start && gitFolder.startsWith(start) && matches(gitFolder.slice(start.length), written.slice(2) || '**')
  }

  async #bytes(path: string): Promise<Buffer | undefined> {
    const entry = await this.find(path)
    if (entry?.type !== 'file') return undefined
    const bytes = await entry.read(this.#signal).catch(() => void this.#signal.throwIfAborted())
    return bytes && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  }

  async #text(path: string): Promise<string> {
    return (await this.#bytes(path))?.toString() ?? ''
  }
}

/** A path as one of git's files gives it. */
function pathFrom(folder: string, path: string, home = '~'): string {
  if (/^~[\\/]/.test(path)) return home + path.slice(1)
  return rootOf(path) ? path : folder + path
}
