import { splitEnding } from './ending.ts'
import { isWindowsPath, rootOf } from './paths.ts'
import { SourceFailure } from './problems.ts'
import type { FileEntry, FileResolver } from './source.ts'
import type { Wish } from './walk.ts'

/** What a written path stands for. */
export interface Location {
  /** The path of `entry`, which is only the start of a glob or of a member's path. */
  path: string
  entry: FileEntry
  wish?: Wish
  /** A path inside the archive or mail that `entry` is. */
  member?: string
  /** Such as "#pages=3". It is no part of `path` or `member`. */
  ending?: string
}

export async function locate(written: string, resolve: FileResolver, signal: AbortSignal): Promise<Location> {
  const whole = await existing(spellingsOf(written), resolve, signal)
  if (whole) return whole
  const { bare, ending } = splitEnding(/^@"(.*)"$/.exec(written)?.[1] ?? written)
  if (!ending) return patternOrMember(spellingsOf(written), resolve, signal)
  const paths = spellingsOf(bare)
  return { ...((await existing(paths, resolve, signal)) ?? (await patternOrMember(paths, resolve, signal))), ending }
}

/** The chat box writes a mention as @path, or @"path" where it has spaces. */
const spellingsOf = (written: string): string[] =>
  written.startsWith('@') ? [written, written.slice(1).replace(/^"(.*)"$/, '$1')] : [written]

/** "é" is one character as it is typed, and two in a name that came from macOS. Both look the same. */
async function inAnyForm(path: string, resolve: FileResolver, signal: AbortSignal): Promise<FileEntry | undefined> {
  for (const form of new Set([path, path.normalize('NFC'), path.normalize('NFD')])) {
    const entry = await resolve(form, signal)
    if (entry) return entry
  }
  return undefined
}

async function existing(paths: string[], resolve: FileResolver, signal: AbortSignal): Promise<Location | undefined> {
  for (const path of paths) {
    const entry = await inAnyForm(path, resolve, signal)
    // A folder's path starts the names of its files.
    if (entry) return { path: entry.type === 'directory' ? slashed(path, entry.realPath) : path, entry }
  }
  return undefined
}

async function patternOrMember(paths: string[], resolve: FileResolver, signal: AbortSignal): Promise<Location> {
  const working = await resolve('.', signal).catch(() => signal.throwIfAborted())
  const starts = []
  for (const path of paths) starts.push(await longestStart(slashed(path, working?.realPath ?? path), resolve, signal))
  const [plain, mentioned] = starts
  const start = plain?.path || !mentioned ? plain : mentioned
  if (start?.entry.type === 'file') return { path: start.path, entry: start.entry, member: start.rest.normalize() }
  const wish = start && (await import('./glob.ts')).wishOf(start.rest)
  if (!start || !wish) throw new SourceFailure({ code: 'file-missing' })
  return { path: start.path, entry: start.entry, wish }
}

/** A backslash parts the steps of a path on Windows, and is part of a name elsewhere. `sample` tells which this is. */
const slashed = (path: string, sample: string): string => (isWindowsPath(sample) ? path.replaceAll('\\', '/') : path)

/** As much of the path as exists. A folder named `[id]` or `(shop)` is thus never taken for a pattern. */
async function longestStart(
  written: string,
  resolve: FileResolver,
  signal: AbortSignal,
): Promise<(Location & { rest: string }) | undefined> {
  const root = rootOf(written)
  const steps = written.slice(root.length).split('/')
  for (let count = steps.length - 1; count >= 0; count--) {
    const path = root + steps.slice(0, count).join('/')
    const entry = await inAnyForm(path || '.', resolve, signal).catch(() => signal.throwIfAborted())
    if (entry) return { path, entry, rest: steps.slice(count).filter(Boolean).join('/') }
  }
  return undefined
}
