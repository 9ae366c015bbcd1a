import { win32 } from 'node:path'

export const WINDOWS_HOME = 'C:\\Users\\Ann'

/**
 * Stands in for DSH's local filesystem on Windows: either slash and any letter case lead to a file, and a target
 * has the spelling on the disk. `files` has full paths, and a value `{link}` is a junction.
 */
export function windowsFs(files, { expandsHome = true } = {}) {
  const spellings = new Map()
  for (let path of Object.keys(files))
    for (; !spellings.has(path.toLowerCase()); path = win32.dirname(path)) spellings.set(path.toLowerCase(), path)
  function realPath(path) {
    const parent = win32.dirname(path)
    const joined = parent === path ? path : win32.join(realPath(parent), win32.basename(path))
    const spelt = spellings.get(joined.toLowerCase()) ?? joined
    return typeof files[spelt]?.link === 'string' ? files[spelt].link : spelt
  }
  function stat({ targetKey }) {
    if (targetKey in files) return { type: 'file', size: files[targetKey].length }
    return spellings.has(targetKey.toLowerCase()) ? { type: 'directory' } : undefined
  }
  const asked = []
  return {
    asked,
    async resolve(path, { cwd }) {
      const full = win32.resolve(cwd, expandsHome ? path.replace(/^~(?=$|[\\/])/, WINDOWS_HOME) : path)
      asked.push(full)
      return { targetKey: realPath(full) }
    },
    processPath: ({ targetKey }) => targetKey,
    stat: async (target) => stat(target),
    listDir: async ({ targetKey }) =>
      [...spellings.values()]
        .filter((path) => path !== targetKey && win32.dirname(path) === targetKey)
        .map((path) => ({ name: win32.basename(path), target: { targetKey: realPath(path) } }))
        .map((child) => ({ ...child, ...stat(child.target) })),
    readBytes: async ({ targetKey }) => Buffer.from(files[targetKey]),
  }
}
