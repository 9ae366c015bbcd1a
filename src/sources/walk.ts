import { setImmediate as nextTurn } from 'node:timers/promises'
import { MAX_FILES } from '../common/input.ts'
import { type Exclusion, exclusionByName, isPictureName } from './exclusions.ts'
import { IgnoredFiles } from './git/ignored.ts'
import { parentOf, withSlash } from './paths.ts'
import { SourceFailure, type SourceProblem } from './problems.ts'
import type { FileEntry, FileResolver } from './source.ts'

/** What a glob wants. Paths are from the top of the walk. */
export interface Wish {
  matches(path: string): boolean
  /** Whether a file that matches is a picture, and the glob asks for it by its extension. */
  namesPicture(path: string): boolean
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
}

const EVERYTHING: Wish = {
  matches: () => true,
  namesPicture: () => false,
  mayLieIn: () => true,
  overrules: () => false,
}
/** A glob that matches little could otherwise search a whole disk. */
const MAX_ENTRIES = 40 * MAX_FILES
const ENTRIES_PER_TURN = 100

/** A picture that is wanted still has to pass every other rule. */
function exclusionOf(name: string, isFolder: boolean, wantsPicture: boolean): Exclusion | undefined {
  const why = exclusionByName(name, isFolder)
  return why === 'binary' && wantsPicture && isPictureName(name) ? undefined : why
}

/** The files under `top` that may go to a model, each once. */
export async function walk(
  top: FileEntry,
  resolve: FileResolver,
  signal: AbortSignal,
  wish = EVERYTHING,
  maxFiles = MAX_FILES,
): Promise<Walk> {
  const found: Walk = { files: [], skipped: [] }
  const visited = new Set([top.realPath])
  const links: Step[] = []
  let entryCount = 0
  const exclude = (path: string, why: Exclusion): void =>
    void found.skipped.push({ path, problem: { code: 'excluded', why } })

  const topPath = withSlash(top.realPath)
  const ignored = new IgnoredFiles(top, resolve, signal)
  const realPathOf = ({ type, realPath }: FileEntry): string => (type === 'directory' ? withSlash(realPath) : realPath)

  async function list(folder: FileEntry, prefix: string, isNamed: boolean): Promise<void> {
    const entries = await folder.list(signal)
    const folderPath = realPathOf(folder)
    await ignored.enter(folderPath, entries, isNamed)
    for (const [name, entry] of entries) {
      if (++entryCount > MAX_ENTRIES) throw new SourceFailure({ code: 'too-many-files' })
      if (entryCount % ENTRIES_PER_TURN === 0) await nextTurn()
      const isFolder = entry.type === 'directory'
      const path = prefix + name + (isFolder ? '/' : '')
      if (!(isFolder ? wish.mayLieIn(path) : wish.matches(path))) continue
      // To git, a link is a file, whatever it leads to.
      const gitPath = entry.realPath === folderPath + name ? realPathOf(entry) : folderPath + name
      const why =
        exclusionOf(name, isFolder, wish.namesPicture(path)) ?? ((await ignored.has(gitPath)) ? 'ignored' : undefined)
      if (why && !wish.overrules(name, why)) exclude(path, why)
      else if (realPathOf(entry) === topPath + path) await visit({ path, name, entry })
      else links.push({ path, name, entry })
    }
  }

  /** Whether a walk of everything would reach this entry by its own name. */
  async function isAllowed({ entry, path: linkPath }: Step): Promise<boolean> {
    if (!top.contains(entry)) return false
    for (let path = realPathOf(entry); path.length > topPath.length; path = parentOf(path)) {
      const name = path.slice(parentOf(path).length).replace('/', '')
      if (exclusionOf(name, path.endsWith('/'), wish.namesPicture(linkPath)) || (await ignored.has(path))) return false
    }
    return true
  }

  async function visit({ path, name, entry }: Step): Promise<void> {
    if (visited.has(entry.realPath)) return
    visited.add(entry.realPath)
    if (entry.type !== 'file' && entry.type !== 'directory') {
      found.skipped.push({ path, problem: { code: 'file-unreadable', detail: 'a broken link, a pipe or a device' } })
      return
    }
    if (entry.type === 'file') {
      if (found.files.push({ path, entry, isNamed: wish.overrules(name, 'secret') }) <= maxFiles) return
      throw new SourceFailure({ code: 'too-many-files' })
    }
    await list(entry, path, wish.overrules(name, 'ignored')).catch((error) => {
      if (!(error instanceof SourceFailure) || error.problem.code === 'too-many-files') throw error
      found.skipped.push({ path, problem: error.problem })
    })
  }

  await list(top, '', true)
  // Links come last, so that a file goes by its own name. A link is no way round the rules for what it leads to.
  for (const link of links) {
    if (visited.has(link.entry.realPath)) continue
    await nextTurn()
    // Where the rules cannot be read, the link stays out.
    if (await isAllowed(link).catch(() => signal.throwIfAborted())) await visit(link)
    else exclude(link.path, 'link')
  }
  found.files.sort((a, b) => (a.path < b.path ? -1 : 1))
  return found
}
