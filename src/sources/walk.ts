import { setImmediate as nextTurn } from 'node:timers/promises'
import { unpackText } from '../documents/document.ts'
import { type Exclusion, exclusionByName, exclusionOnPath, IgnoreRules } from './exclusions.ts'
import { SourceFailure, type SourceProblem } from './problems.ts'
import { type FileEntry, type FileResolver, MAX_FILES } from './source.ts'

/** What a glob wants. Paths are from the top of the walk. */
export interface Wish {
  matches(path: string): boolean
  mayLieIn(folder: string): boolean
  /** Whether the glob spells this name out, so that the reason does not hold. */
  overrules(name: string, why: Exclusion): boolean
}

interface Walk {
  /** Sorted by path. */
  files: { path: string; entry: FileEntry; isNamed: boolean }[]
  /** A folder's path ends with "/". */
  skipped: { path: string; problem: SourceProblem }[]
}

interface Step {
  path: string
  name: string
  entry: FileEntry
  rules: IgnoreRules
}

const EVERYTHING: Wish = { matches: () => true, mayLieIn: () => true, overrules: () => false }
/** A glob that matches little could otherwise search a whole disk. */
const MAX_ENTRIES = 40 * MAX_FILES
const ENTRIES_PER_TURN = 100

/** The files under `top` that may go to a model, each once. */
export async function walk(
  top: FileEntry,
  resolve: FileResolver,
  signal: AbortSignal,
  wish = EVERYTHING,
): Promise<Walk> {
  const found: Walk = { files: [], skipped: [] }
  const visited = new Set([top.realPath])
  const links: Step[] = []
  let entryCount = 0
  const exclude = (path: string, why: Exclusion): void =>
    void found.skipped.push({ path, problem: { code: 'excluded', why } })

  const realPathOf = (entry: FileEntry): string | undefined =>
    top.contains(entry)
      ? entry.realPath.slice(withSlash(top.realPath).length) + (entry.type === 'directory' ? '/' : '')
      : undefined
  const rulesByFolder = new Map<string, IgnoreRules>()

  /** The rules at a real path. A glob may have kept the walk out of its folders. */
  async function rulesFor(path: string): Promise<IgnoreRules> {
    const folder = path.slice(0, path.lastIndexOf('/', path.length - 2) + 1)
    const known = rulesByFolder.get(folder)
    if (known) return known
    const outerRules = await rulesFor(folder)
    const text = await textOf(await resolve(`${withSlash(top.realPath)}${folder}.gitignore`, signal), signal)
    const rules = text ? outerRules.with(text, folder) : outerRules
    rulesByFolder.set(folder, rules)
    return rules
  }

  async function list(folder: FileEntry, prefix: string, outerRules: IgnoreRules): Promise<void> {
    const entries = await folder.list(signal)
    const rulesText = await textOf(entries.get('.gitignore'), signal)
    const rules = rulesText ? outerRules.with(rulesText, prefix) : outerRules
    rulesByFolder.set(prefix, rules)
    for (const [name, entry] of entries) {
      if (++entryCount > MAX_ENTRIES) throw new SourceFailure({ code: 'too-many-files' })
      if (entryCount % ENTRIES_PER_TURN === 0) await nextTurn()
      const isFolder = entry.type === 'directory'
      const path = prefix + name + (isFolder ? '/' : '')
      if (!(isFolder ? wish.mayLieIn(path) : wish.matches(path))) continue
      const why = exclusionByName(name, isFolder) ?? (rules.ignores(path) ? 'ignored' : undefined)
      if (why && !wish.overrules(name, why)) exclude(path, why)
      else if (realPathOf(entry) === path) await visit({ path, name, entry, rules })
      else links.push({ path, name, entry, rules })
    }
  }

  async function visit({ path, name, entry, rules }: Step): Promise<void> {
    if (visited.has(entry.realPath)) return
    visited.add(entry.realPath)
    if (entry.type !== 'file' && entry.type !== 'directory') {
      found.skipped.push({ path, problem: { code: 'file-unreadable', detail: 'a broken link, a pipe or a device' } })
      return
    }
    if (entry.type === 'file') {
      if (found.files.push({ path, entry, isNamed: wish.overrules(name, 'secret') }) <= MAX_FILES) return
      throw new SourceFailure({ code: 'too-many-files' })
    }
    await list(entry, path, rules).catch((error) => {
      if (!(error instanceof SourceFailure) || error.problem.code === 'too-many-files') throw error
      found.skipped.push({ path, problem: error.problem })
    })
  }

  await list(top, '', await rulesAbove(top, resolve, signal))
  // Links come last, so that a file goes by its own name. A link is no way round the rules for what it leads to.
  for (const link of links) {
    if (visited.has(link.entry.realPath)) continue
    await nextTurn()
    const realPath = realPathOf(link.entry)
    // Where the rules cannot be read, the link stays out.
    const rules = realPath && (await rulesFor(realPath).catch(() => signal.throwIfAborted()))
    if (!realPath || !rules || exclusionOnPath(realPath, rules)) exclude(link.path, 'link')
    else await visit(link)
  }
  found.files.sort((a, b) => (a.path < b.path ? -1 : 1))
  return found
}

/** The rules of the folders above, up to the repository's top, or outside a repository up to the working directory. */
async function rulesAbove(top: FileEntry, resolve: FileResolver, signal: AbortSignal): Promise<IgnoreRules> {
  const steps = top.realPath.split('/')
  const folderAt = (depth: number): string => `${steps.slice(0, depth).join('/')}/`
  const find = (path: string): Promise<FileEntry | undefined> => resolve(path, signal).catch(() => undefined)
  let topmost = steps.length
  while (topmost > 0 && !(await find(`${folderAt(topmost)}.git`))) topmost--
  if (topmost === 0) {
    const working = await find('.')
    topmost = working?.contains(top) ? working.realPath.split('/').length : steps.length
  }
  let rules = new IgnoreRules()
  for (let depth = steps.length - 1; depth >= topmost; depth--) {
    const text = await textOf(await find(`${folderAt(depth)}.gitignore`), signal)
    if (text) rules = rules.withOuter(text, steps.slice(depth))
  }
  return rules
}

const textOf = async (entry: FileEntry | undefined, signal: AbortSignal): Promise<string | undefined> =>
  entry?.type === 'file' ? unpackText(await entry.read(signal)) : undefined

const withSlash = (path: string): string => (path.endsWith('/') ? path : `${path}/`)
