import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../pack.ts'

/** Ignored by git. Removing it undoes all that this folder's scripts do. */
export const LOCAL_FOLDER = join(ROOT, '.toolchain', 'local')

/** The path of a program, installed on first use from a conda-forge package into a prefix of its own. */
export function installProgram(name: string, packageSpec: string, folder = LOCAL_FOLDER): string {
  const prefix = join(folder, name)
  const places = [join('bin', name), join('bin', `${name}.exe`), join('Library', 'bin', `${name}.exe`)]
  const find = (): string | undefined => places.map((place) => join(prefix, place)).find(existsSync)
  const installed = find()
  if (installed) return installed
  if (spawnSync('micromamba', ['--version']).error) {
    throw new Error(
      `Setting up ${name} needs micromamba, which is not on the PATH. Install it (https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html), and run this again.`,
    )
  }
  console.error(`Installing ${name} from conda-forge into ${prefix} ...`)
  const args = ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', '--override-channels', packageSpec]
  const { status } = spawnSync('micromamba', args, { stdio: ['ignore', 'ignore', 'inherit'] })
  const program = status === 0 && find()
  if (!program) throw new Error(`micromamba could not install ${packageSpec}. Check the connection, and try again.`)
  return program
}
