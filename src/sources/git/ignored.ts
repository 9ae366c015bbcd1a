import { unpackText } from '../../documents/document.ts'
import { IgnoreRules } from '../exclusions.ts'
import { foldersDownTo, isWindowsPath, parentOf, withSlash } from '../paths.ts'
import type { FileEntry, FileResolver } from '../source.ts'
import { Repositories, type Repository } from './repository.ts'

/** What holds for the entries of one folder. */
interface Scope {
  rules: IgnoreRules
  repository?: Repository
  /** In an ignored folder, only what git tracks is kept. */
  isIgnored?: boolean
}

/** What git would ignore under the top of a walk. Paths are real, and a folder's ends with "/". */
export class IgnoredFiles {
  readonly #top: FileEntry
  readonly #signal: AbortSignal
  readonly #repositories: Repositories
  readonly #scopes = new Map<string, Scope>()

  constructor(top: FileEntry, resolve: FileResolver, signal: AbortSignal) {
    this.#top = top
    this.#signal = signal
    this.#repositories = new Repositories(resolve, signal)
  }

  async has(path: string): Promise<boolean> {
    const { rules, repository, isIgnored } = await this.#scopeOf(parentOf(path))
    return (isIgnored || rules.ignores(path)) && !(await repository?.tracks(path))
  }

  /** Takes a folder's listing, which saves asking for git's files. No rule against a folder that was named counts. */
  async enter(folder: string, entries: Map<string, FileEntry>, isNamed: boolean): Promise<void> {
    await this.#scopeOf(folder, async (name) => entries.get(name), isNamed)
  }

  async #scopeOf(
    folder: string,
    find = (name: string): Promise<FileEntry | undefined> => this.#repositories.find(folder + name),
    isNamed = false,
  ): Promise<Scope> {
    const known = this.#scopes.get(folder)
    if (known) return known
    const isTop = folder === withSlash(this.#top.realPath)
    const dotGit = await find('.git')
    const repository = dotGit && (await this.#repositories.open(folder, dotGit))
    // A repository inside another owes nothing to the outer one's rules.
    const outer: Scope = repository
      ? { rules: repository.rules, repository }
      : await (isTop ? this.#scopeAbove() : this.#scopeOf(parentOf(folder)))
    const scope = {
      rules: await this.#withFile(outer.rules, folder, await find('.gitignore')),
      repository: outer.repository,
      isIgnored: !repository && !isTop && !isNamed && (outer.isIgnored || outer.rules.ignores(folder)),
    }
    this.#scopes.set(folder, scope)
    return scope
  }

  /** Rules count from the repository's top, or outside a repository from the working directory. */
  async #scopeAbove(): Promise<Scope> {
    const repositories = this.#repositories
    const folders = foldersDownTo(this.#top.realPath).slice(0, -1)
    const working = await repositories.find('.')
    let start = working ? folders.indexOf(withSlash(working.realPath)) : -1
    let repository: Repository | undefined
    for (const [depth, folder] of [...folders.entries()].reverse()) {
      const dotGit = await repositories.find(`${folder}.git`)
      repository = dotGit && (await repositories.open(folder, dotGit))
      // A worktree that was copied away from its repository still marks a project's top.
      if (repository || (dotGit && (start < 0 || depth < start))) start = depth
      if (repository) break
    }
    // On Windows, `git init` would turn core.ignoreCase on.
    let rules = repository?.rules ?? new IgnoreRules(isWindowsPath(this.#top.realPath))
    for (const folder of start < 0 ? [] : folders.slice(start))
      rules = await this.#withFile(rules, folder, await repositories.find(`${folder}.gitignore`))
    return { rules, repository }
  }

  async #withFile(rules: IgnoreRules, folder: string, file: FileEntry | undefined): Promise<IgnoreRules> {
    // Git does not follow a `.gitignore` that is a link.
    if (file?.type !== 'file' || file.realPath !== `${folder}.gitignore`) return rules
    return rules.with(unpackText(await file.read(this.#signal)), folder)
  }
}
