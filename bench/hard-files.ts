import { readdir, readFile, stat } from 'node:fs/promises'
import { join, relative } from 'node:path'
import { loadPlugin } from '../test/support/plugin-host.ts'
import { note, reportShare } from './report.ts'

const TARGET = 36 / 42
const isHeldOut = (index) => index % 3 === 2

/** Each case has a file or folder, and patterns that what the helper gets `must` and `mustNot` match. */
export async function run({ packed, options: { cases: folder, verbose } }) {
  if (!folder) return note('skipped', 'it needs --cases <folder>')
  const cases = JSON.parse(await readFile(join(folder, 'cases.json'), 'utf8'))
  const host = await loadPlugin(packed.folder)
  const outcomes = []
  for (const { file, must, mustNot } of cases) {
    Object.assign(host.files, await filesAt(folder, file))
    host.requests.length = 0
    const { status } = await host.squeeze({ file }).catch(({ message }) => ({ status: message }))
    const sent = host.requests.map(({ text }) => text).join('\n')
    const holds = (pattern) => new RegExp(pattern, 'is').test(sent)
    const isRight = sent !== '' && must.every(holds) && !mustNot.some(holds)
    const isSilent = !isRight && status.startsWith('squeeze: ok') && !/\n(?:WARNING|OCR|FILES):/.test(status)
    if (!isRight)
      note(`${file} is wrong`, verbose ? `${status}\n${sent}` : isSilent ? 'silently' : 'and the status speaks')
    outcomes.push({ isRight, isSilent })
  }
  await host.unload()
  const rightAmong = (some) => some.filter(({ isRight }) => isRight).length
  const heldOut = outcomes.filter((_, index) => isHeldOut(index))
  reportShare('cases right', rightAmong(outcomes), cases.length, TARGET)
  note('of every third', `${rightAmong(heldOut)} of ${heldOut.length}`)
  reportShare('cases right or not silent', outcomes.filter(({ isSilent }) => !isSilent).length, cases.length, 1)
}

async function filesAt(folder, name) {
  const top = join(folder, name)
  const entries = (await stat(top)).isDirectory() && (await readdir(top, { recursive: true, withFileTypes: true }))
  const paths = entries
    ? entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name))
    : [top]
  return Object.fromEntries(
    await Promise.all(paths.map(async (path) => [relative(folder, path), await readFile(path)])),
  )
}
