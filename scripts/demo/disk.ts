import { readdirSync, type Stats, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'

export interface UserPlaces {
  /** The folder in which the user started the demo. */
  startFolder: string
  /** The user's own. DSH would take "~" for its scratch home. */
  home: string
}

/** Where the paths in a message are looked for. */
export interface Places extends UserPlaces {
  workspace: string
}

export const pathOf = (written: string, folder: string, home: string): string =>
  resolve(
    folder,
    written.replace(/^~(?=$|[\\/])/, () => home),
  )

/** Most texts that are tried are no path, and some are too long to be one. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch {
    return []
  }
}

/** Only squeeze can tell what a glob, or a path that goes on into an archive, stands for. */
export function isGlobOrMember(path: string): boolean {
  let start = path
  while (!statOf(start) && start !== dirname(start)) start = dirname(start)
  return start !== path && (path.includes('*', start.length) || statOf(start)?.isFile() === true)
}
