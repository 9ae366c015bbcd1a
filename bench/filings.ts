import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { unpack } from '../src/loading/unpack.ts'
import { assets } from '../test/support/assets.ts'

export const readCases = async (folder, file = 'cases.json') =>
  JSON.parse(await readFile(join(folder, file), 'utf8')).map((each, index) => ({ ...each, index }))

/** One file as a call that names it would load it. */
export async function loadSource(name, bytes) {
  const [{ document, problem }] = await unpack({ name, bytes, isNamed: true }, { links: false, assets })
  if (!document) throw new Error(`${name} could not be converted: ${problem.code}`)
  return { label: name, document, filter: {} }
}

export const loadFiling = async (folder, file) => loadSource(file, await readFile(join(folder, file)))

/** The questions in `folder`, each with its filing as `source`. Each filing is converted once. */
export async function loadFilings(folder) {
  const questions = await readCases(folder)
  const sources = new Map()
  for (const { file } of questions) if (!sources.has(file)) sources.set(file, await loadFiling(folder, file))
  return questions.map((each) => ({ ...each, source: sources.get(each.file) }))
}
