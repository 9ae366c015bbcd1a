import { homedir } from 'node:os'
import { Failure } from '../common/failure.ts'
import { messageOf } from '../common/text.ts'
import { SourceFailure, type SourceProblem } from '../sources/problems.ts'
import { type FileResolver, MAX_FILE_BYTES, type SourceBytes } from '../sources/source.ts'
import type { Execution, HostContext } from './context.ts'

/** A target may be on another machine, so only the service can open it. */
interface Target {
  targetKey: string
}

interface FileSystem {
  resolve(path: string, options: { cwd?: string; signal: AbortSignal }): Promise<Target>
  stat(target: Target, signal: AbortSignal): Promise<{ type: string; size?: number } | undefined>
  readBytes(target: Target, signal: AbortSignal, maxBytes: number): Promise<Uint8Array>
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
      return {
        identity: target.targetKey,
        read: (readSignal, reserve) =>
          translatingErrors(readSignal, () => readFile(fs, target, path, readSignal, reserve)),
      }
    })
}

/** Whether the agent's tools could open this path. */
export async function isReachableFile(ctx: HostContext, path: string, signal: AbortSignal): Promise<boolean> {
  const fs = ctx.get<FileSystem>('fs')
  return fs !== undefined && (await fs.stat(await fs.resolve(path, { signal }), signal))?.type === 'file'
}

async function readFile(
  fs: FileSystem,
  target: Target,
  name: string,
  signal: AbortSignal,
  reserve: (bytes: number) => Promise<void>,
): Promise<SourceBytes> {
  const stat = await fs.stat(target, signal)
  if (!stat) throw new SourceFailure({ code: 'file-missing' })
  if (stat.type !== 'file') throw new SourceFailure({ code: 'not-a-file', type: stat.type })
  if ((stat.size ?? 0) > MAX_FILE_BYTES) {
    throw new SourceFailure({ code: 'file-too-big', limitBytes: MAX_FILE_BYTES, bytes: stat.size })
  }
  await reserve(stat.size ?? MAX_FILE_BYTES)
  return { bytes: await fs.readBytes(target, signal, MAX_FILE_BYTES), name }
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
  if (code === 'FS_NOT_REGULAR_FILE') return { code: 'not-a-file', type: 'other' }
  return { code: 'file-unreadable', detail }
}
