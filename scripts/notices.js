// Writes the bundle's third-party notices. notices/README.md says how to add one.
import { readdir, readFile } from 'node:fs/promises'
import { join, posix } from 'node:path'

const LICENCE_FILE = /^(?:licen[cs]e|copying|notice|third.party)(?!.*\.(?:[cm]?[jt]s|map)$)/i

function packageFolderOf(path) {
  const parts = path.split('/')
  const nameAt = parts.lastIndexOf('node_modules') + 1
  return nameAt === 0 ? undefined : parts.slice(0, nameAt + (parts[nameAt].startsWith('@') ? 2 : 1)).join('/')
}

/** A package may keep borrowed code in a subfolder with its own licence, so every folder above a file is searched. */
async function licenceFilesOf(root, folder, paths) {
  const folders = new Set([folder])
  for (const path of paths) {
    for (let above = posix.dirname(path); above.length > folder.length; above = posix.dirname(above)) folders.add(above)
  }
  const files = []
  for (const each of [...folders].sort()) {
    for (const entry of await readdir(join(root, each), { withFileTypes: true })) {
      if (!entry.isDirectory() && LICENCE_FILE.test(entry.name)) files.push(`${each}/${entry.name}`)
    }
  }
  return files
}

/** Each of a package's notices, as the file that holds the text and a heading that says what it is for. */
async function noticesOf(root, folder, { inputs, assets, index }) {
  const { name, version, license } = JSON.parse(await readFile(join(root, folder, 'package.json'), 'utf8'))
  const isInside = (path) => packageFolderOf(path) === folder
  const listed = index[name] ?? []
  const own = await licenceFilesOf(root, folder, [...inputs, ...assets].filter(isInside))
  const lacking = assets.find(isInside) ?? (own.length === 0 ? name : undefined)
  if (lacking && listed.length === 0) throw new Error(`${lacking} has no notice. Add one to notices/index.json.`)
  return [
    ...own.map((file) => ({ file, heading: `${name} ${version}${license ? ` (${license})` : ''}` })),
    ...listed.map(({ file, covers, note }) => ({
      file,
      heading: `In ${name} ${version}: ${covers}${note ? `. ${note}` : ''}`,
    })),
  ]
}

/**
 * The notices for the bundled source files (`inputs`) and the copied `assets`, all given as paths from `root`.
 * A text that several packages share is printed once, under all their names.
 */
export async function thirdPartyNotices(root, inputs, assets) {
  const stray = assets.find((path) => !packageFolderOf(path))
  if (stray) throw new Error(`${stray} has no notice, because it is in no package. Take it from one.`)
  const index = JSON.parse(await readFile(join(root, 'notices/index.json'), 'utf8'))
  const folders = new Set([...inputs, ...assets].flatMap((path) => packageFolderOf(path) ?? []))
  const sections = new Map()
  for (const folder of [...folders].sort()) {
    for (const { file, heading } of await noticesOf(root, folder, { inputs, assets, index })) {
      const text = (await readFile(join(root, file), 'utf8')).trimEnd()
      if (!text) throw new Error(`${file} is empty. Put the licence's text in notices/.`)
      const words = text.trim().split(/\s+/).join(' ')
      if (!sections.has(words)) sections.set(words, { text, headings: new Set() })
      sections.get(words).headings.add(heading)
    }
  }
  return [...sections.values()]
    .map(({ text, headings }) => `${[...headings].join('\n')}\n\n${text}\n`)
    .join(`\n${'-'.repeat(80)}\n\n`)
}
