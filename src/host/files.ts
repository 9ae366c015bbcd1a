import { homedir } from 'node:os'
import { Failure } from '../common/failure.ts'
import { messageOf } from '../common/text.ts'
import { SourceFailure, type SourceProblem } from '../sources/problems.ts'
import { type FileEntry, type FileResolver, MAX_FILE_BYTES } from '../sources/source.ts'
import type { Execution, HostContext } from './context.ts'

/** A target may be on another machine, so only the service can open it. */
interface Target {
  targetKey: string
}

interface Facts {
  type: string
  size?: number
}

interface FileSystem {
  resolve(path: string, options: { cwd?: string; signal: AbortSignal }): Promise<Target>
  stat(target: Target, signal: AbortSignal): Promise<Facts | undefined>
  readBytes(target: Target, signal: AbortSignal, maxBytes: number): Promise<Uint8Array>
  listDir(target: Target, signal: AbortSignal): Promise<(Facts & { name: string; target: Target })[]>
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
      const expanded = workingDirectory ? path : path.replace(/^~(?=$|[\\/])/, () => homedir())
      const target = await fs.resolve(expanded, cwd ? { cwd, signal } : { signal })
      const facts = await fs.stat(target, signal)
      return facts && entryOf(fs, target, facts)
    }).catch((error) => (error?.problem?.code === 'file-missing' ? undefined : Promise.reject(error)))
}

/** Whether the agent's tools could open this path. */
export async function isReachableFile(ctx: HostContext, path: string, signal: AbortSignal): Promise<boolean> {
  const fs = ctx.get<FileSystem>('fs')
  return fs !== undefined && (await fs.stat(await fs.resolve(path, { signal }), signal))?.type === 'file'
}

function entryOf(fs: FileSystem, target: Target, { type, size }: Facts): FileEntry {
  const written = fs.processPath?.(target) ?? target.targetKey
  const realPath = written.startsWith('/') ? written : written.replaceAll('\\', '/')
  return {
    type,
    size,
    realPath,
    read: (signal) => translatingErrors(signal, () => fs.readBytes(target, signal, MAX_FILE_BYTES)),
    async list(signal) {
      const children = await translatingErrors(signal, () => fs.listDir(target, signal))
      return new Map(children.map((child) => [child.name, entryOf(fs, child.target, child)]))
    },
    contains: (other) => `${other.realPath}/`.startsWith(realPath.endsWith('/') ? realPath : `${realPath}/`),
  }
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
