import { mkdir, rm, stat } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

const RETRY_MS = 20
/** A lock is held for one small write. One this old was left by a process that died. */
const ABANDONED_MS = 10_000

/**
 * Runs `work` while no other process does, by making a folder at `path`.
 * The locking libraries install signal handlers and patch `fs`, which a plugin must not do to its host.
 */
export async function whileLocked<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 })
  const release = (): Promise<void> => rm(path, { recursive: true, force: true })
  while (!(await take(path))) {
    const held = await stat(path).catch(() => undefined)
    if (held && Math.abs(Date.now() - held.mtimeMs) > ABANDONED_MS) await release()
    else await sleep(RETRY_MS)
  }
  return work().finally(release)
}

const take = (path: string): Promise<boolean> =>
  mkdir(path).then(
    () => true,
    (error) => (error.code === 'EEXIST' ? false : Promise.reject(error)),
  )
