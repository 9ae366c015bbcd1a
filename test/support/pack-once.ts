import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pack } from '../../scripts/pack.ts'

/** Vitest's global setup: every test of the bundle runs the same packed build. */
export default async function packOnce({ provide }) {
  const directory = await mkdtemp(join(tmpdir(), 'dsh-squeeze-'))
  provide('packed', await pack(directory))
  return () => rm(directory, { recursive: true, force: true })
}
