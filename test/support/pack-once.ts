import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pack } from '../../scripts/pack.ts'

/** Vitest's global setup: every test of the bundle runs the same packed build. */
export default async function packOnce({ provide }) {
  const directory = await mkdtemp(join(tmpdir(), 'dsh-squeeze-'))
  // DSH and pnpm start dozens of times, each in a new home, and would compile their code anew each time.
  process.env.NODE_COMPILE_CACHE = join(directory, 'compile-cache')
  provide('packed', await pack(directory))
  return () => rm(directory, { recursive: true, force: true, maxRetries: 5 })
}
