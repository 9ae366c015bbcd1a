import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { convert } from '../src/formats/convert.ts'
import { assets } from '../test/support/assets.ts'
import { generatedCases } from './generated-cases.ts'

/** The cases of the corpus in `folder`, or without one a few generated files, each with its bytes. */
export async function loadCases(folder) {
  if (!folder) return generatedCases()
  const cases = JSON.parse(await readFile(join(folder, 'cases.json'), 'utf8'))
  return Promise.all(cases.map(async (each) => ({ ...each, bytes: await readFile(join(folder, each.file)) })))
}

export const ofKind = (cases, kind) => cases.filter(({ file }) => file.startsWith(`${kind}/`))

/** As a helper gets it, without what was cut from a web page. */
export async function convertCase({ bytes, file }, options) {
  const { document } = await convert({ bytes, name: file }, { links: false, assets, ...options })
  return document && { ...document, text: document.text.slice(0, document.cutStart) }
}
