/** The filesystem may be on another machine, so a path's own form tells its kind, and `node:path` cannot. */

const WINDOWS_ROOT = /^(?:[a-z]:[\\/]|[\\/]{2}[^\\/]+[\\/][^\\/]+[\\/]?)/i

/** Whether a full path starts with a drive or a network share. */
export const isWindowsPath = (path: string): boolean => WINDOWS_ROOT.test(path)

/** Such as "/", "D:/" or "//server/share/". Empty for a relative path. */
export const rootOf = (path: string): string => WINDOWS_ROOT.exec(path)?.[0] ?? (path.startsWith('/') ? '/' : '')

export const withSlash = (path: string): string => (path.endsWith('/') ? path : `${path}/`)

/** The folder that holds a file or a folder, with its closing "/". */
export const parentOf = (path: string): string => path.slice(0, path.lastIndexOf('/', path.length - 2) + 1)

/** The folders from the root down to `folder` itself, each with its closing "/". */
export function foldersDownTo(folder: string): string[] {
  const folders = [withSlash(folder)]
  const root = withSlash(rootOf(folder))
  for (let path = withSlash(folder); path.length > root.length; path = parentOf(path)) folders.unshift(parentOf(path))
  return folders
}
