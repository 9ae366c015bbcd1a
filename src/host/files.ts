import { readdir, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { Failure } from '../common/failure.ts'
import { MAX_FILE_BYTES } from '../common/input.ts'
import { messageOf } from '../common/text.ts'
import { isWindowsPath, withSlash } from '../sources/paths.ts'
import { SourceFailure, type SourceProblem } from '../sources/problems.ts'
import type { FileEntry, FileResolver } from '../sources/source.ts'
import type { Execution } from '../tools/tool.ts'
import type { HostContext } from './context.ts'

/** A target may be on another machine, so only the service can open it. */
interface Target {
  targetKey: string
}

interface Facts {
  type: string
  size?: number
  version?: string
}

type Child = Facts & { name: string; target: Target }

interface FileSystem {
  resolve(path: string, options: { cwd?: string; signal: AbortSignal }): Promise<Target>
  stat(target: Target, signal: AbortSignal): Promise<Facts | undefined>
  readBytes(target: Target, signal: AbortSignal, maxBytes: number): Promise<Uint8Array>
  listDir(target: Target, signal: AbortSignal): Promise<Child[]>
  /** The target's path on the machine where it lies. */
  processPath?(target: Target): string
}

/** Only DSH 0.2 has this service. */
interface WorkingDirectory {
  ensure(agent: unknown, signal: AbortSignal): Promise<string>
}

const DENIED = /^(?:EACCES|EPERM)$|DENIED|FORBIDDEN/
const MISSING = /^(?:FS_NOT_FOUND|FS_NOT_DIRECTORY|ENOENT|ENOTDIR)$/

/** Resolves paths as DSH's own `read` tool would for this call. */
export function fileResolverFor(ctx: HostContext, { agent }: Execution): FileResolver {
  return (path, signal) =>
    translatingErrors(signal, async () => {
      const fs = ctx.get<FileSystem>('fs')
      if (!fs) throw new SourceFailure({ code: 'no-filesystem' })
      const workingDirectory = ctx.get<WorkingDirectory>('workingDirectory')
      const cwd = agent && (workingDirectory ? await workingDirectory.ensure(agent, signal) : agent.session.header.cwd)
      // DSH 0.1 takes "~" literally. On 0.2 the backend expands it, and knows whose home is meant.
      const expanded = workingDirectory ? path : withHome(path)
      const target = await fs.resolve(expanded, cwd ? { cwd, signal } : { signal })
      const facts = await fs.stat(target, signal)
      return facts && entryOf(fs, target, facts)
    }).catch((error) => (error?.problem?.code === 'file-missing' ? undefined : Promise.reject(error)))
}

/** Undefined on DSH 0.1, where it never changes. */
export async function workingDirectoryFor(
  ctx: HostContext,
  { agent }: Execution,
  signal: AbortSignal,
): Promise<string | undefined> {
  return (
    agent &&
    ctx
      .get<WorkingDirectory>('workingDirectory')
      ?.ensure(agent, signal)
      .catch(() => undefined)
  )
}

function withHome(path: string): string {
  const home = homedir()
  return path.replace(isWindowsPath(home) ? /^~(?=$|[\\/])/ : /^~(?=$|\/)/, () => home)
}

/** Whether the agent's tools could open this path. */
export async function isReachableFile(ctx: HostContext, path: string, signal: AbortSignal): Promise<boolean> {
  const fs = ctx.get<FileSystem>('fs')
  return fs !== undefined && (await fs.stat(await fs.resolve(path, { signal }), signal))?.type === 'file'
}

function entryOf(fs: FileSystem, target: Target, { type, size }: Facts): FileEntry {
  const written = pathOf(fs, target)
  const realPath = written.startsWith('/') ? written : written.replaceAll('\\', '/')
  return {
    type,
    size,
    realPath,
    read: (signal) => translatingErrors(signal, () => fs.readBytes(target, signal, MAX_FILE_BYTES)),
    async list(signal) {
      const children = await translatingErrors(signal, () => childrenOf(fs, target, signal))
      return new Map(children.map((child) => [child.name, entryOf(fs, child.target, child)]))
    },
    contains: (other) => `${other.realPath}/`.startsWith(withSlash(realPath)),
  }
}

const pathOf = (fs: FileSystem, target: Target): string => fs.processPath?.(target) ?? target.targetKey

/**
 * DSH refuses to list a folder if it cannot follow one link in it, and has no other call that gives names.
 * Where the folder is on this machine, Node supplies the names alone, and DSH is asked about each.
 */
async function childrenOf(fs: FileSystem, folder: Target, signal: AbortSignal): Promise<Child[]> {
  try {
    return await fs.listDir(folder, signal)
  } catch (error) {
    const { code = '', cause } = error as { code?: string; cause?: { errno?: number } }
    // A denial that did not come from the operating system is a policy, and stands.
    if (DENIED.test(code) && !cause?.errno) throw error
    const children: Child[] = []
    let hasBadEntry = false
    for (const name of await localNames(fs, folder, signal).catch(() => [])) {
      const path = join(pathOf(fs, folder), name)
      try {
        const target = await fs.resolve(path, { signal })
        children.push({ type: 'other', ...(await fs.stat(target, signal)), name, target })
      } catch {
        signal.throwIfAborted()
        hasBadEntry = true
        children.push({ type: 'other', name, target: { targetKey: path } })
      }
    }
    if (!hasBadEntry) throw error
    return children
  }
}

/** None unless DSH's version of the folder holds the inode and the change time that Node sees at the same path. */
async function localNames(fs: FileSystem, folder: Target, signal: AbortSignal): Promise<string[]> {
  const path = pathOf(fs, folder)
  const { ino, ctimeNs } = await stat(path, { bigint: true })
  const version = (await fs.stat(folder, signal))?.version?.split(':') ?? []
  return [ino, ctimeNs].every((fact) => version.includes(String(fact))) ? (await readdir(path)).sort() : []
}

async function translatingErrors<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    signal.throwIfAborted()
    throw error instanceof Failure ? error : new SourceFailure(problemOf(error))
  }
}

function problemOf(error: unknown): SourceProblem {
  const { code = '', cause } = (error ?? {}) as { code?: string; cause?: { code?: string } }
  const detail = messageOf(error)
  if (DENIED.test(code) || DENIED.test(cause?.code ?? '')) return { code: 'file-denied', detail }
  if (MISSING.test(code)) return { code: 'file-missing' }
  if (code === 'FS_TOO_LARGE') return { code: 'file-too-big', limitBytes: MAX_FILE_BYTES }
  if (code === 'FS_NOT_REGULAR_FILE') return { code: 'not-a-file' }
  return { code: 'file-unreadable', detail }
}
