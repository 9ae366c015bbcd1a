import { execFileSync } from 'node:child_process'
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import PQueue from 'p-queue'
import { MAX_FILE_BYTES, MAX_FILES } from '../src/common/input.ts'
import { READS_AT_ONCE } from '../src/loading/fetcher.ts'
import { startRealFs } from '../test/support/disk.ts'
import { loadPlugin } from '../test/support/plugin-host.ts'
import { longestStall, note, report, reportRatio, timeSideBySide } from './report.ts'

const FILES = 2000
const SEARCHED_FILES = 20_000
const FILES_PER_FOLDER = 20
const LINES_PER_FILE = 40
const ROUNDS = 5
const STALL_MS = 100
const TRACKED_FILES = 50_000
const NEEDLE = 'zeppelin'

/** Each file holds its own path, so that our cache never has it from another folder. */
async function writeFolder(top, count) {
  for (let index = 0; index < count; index++) {
    const folder = join(top, `module-${Math.floor(index / FILES_PER_FOLDER)}`)
    if (index % FILES_PER_FOLDER === 0) await mkdir(folder, { recursive: true })
    const path = join(folder, `file-${index}.ts`)
    const lines = Array.from({ length: LINES_PER_FILE }, (_, line) => `export const value${line} = compute(${index})`)
    await writeFile(path, [`// ${path} ${index === count - 1 ? NEEDLE : ''}`, ...lines, ''].join('\n'))
  }
  await writeFile(join(top, '.gitignore'), 'dist/\n*.log\n')
  return { top, count }
}

/** The index is read only once a rule matches, so one file is ignored. */
async function makeLargeRepository({ top, count }) {
  const entries = Array.from({ length: TRACKED_FILES }, (_, n) => `100644 ${'1'.repeat(40)}\tlib/${n % 500}/${n}.ts\n`)
  execFileSync('git', ['init', '-q'], { cwd: top })
  execFileSync('git', ['update-index', '--index-info'], { cwd: top, input: entries.join('') })
  await writeFile(join(top, 'debug.log'), 'Ignored.')
  return { top, count }
}

/** As the plugin does: one listing at a time, then several reads at once. */
async function listAndRead(fs, { top }) {
  const { signal } = new AbortController()
  const files = []
  const folders = [await fs.resolve(top, { signal })]
  for (const folder of folders)
    for (const { type, target } of await fs.listDir(folder, signal)) (type === 'file' ? files : folders).push(target)
  const reads = new PQueue({ concurrency: READS_AT_ONCE })
  await reads.addAll(files.map((file) => () => fs.readBytes(file, undefined, MAX_FILE_BYTES)))
}

export async function run({ packed, scratch }) {
  const fs = await startRealFs()
  const host = await loadPlugin(packed.folder, { services: { fs } })
  let written = 0
  const fresh = (count) => writeFolder(join(scratch, `folder-${written++}`), count)
  const freshForEachRound = (count) => Promise.all(Array.from({ length: ROUNDS }, () => fresh(count)))
  async function ask({ top, count }, how = { find: NEEDLE }) {
    const { files } = (await host.squeeze({ file: top, ...how })).report
    const searched = files.read + files.leftOut.find(({ reason }) => reason === 'no-match').count
    if (searched !== count) throw new Error(`Only ${searched} of ${count} files were loaded.`)
  }
  const stalls = []
  const askNext = (folders) => async () => stalls.push(await longestStall(() => ask(folders.pop())))

  const first = await fresh(FILES)
  await listAndRead(fs, first)
  const [coldMs] = await timeSideBySide([askNext([first])], 1)
  note('the first call, which starts the converters', `${Math.round(coldMs)} ms`)

  const folders = await freshForEachRound(FILES)
  const times = await timeSideBySide([() => listAndRead(fs, folders.at(-1)), askNext(folders)], ROUNDS)
  reportRatio(`a call on ${FILES} small files, against listing and reading them`, times.reverse(), 2)

  const sizes = [await freshForEachRound(MAX_FILES), await freshForEachRound(MAX_FILES / 10)]
  reportRatio(`${MAX_FILES} files against a tenth of them`, await timeSideBySide(sizes.map(askNext), ROUNDS), 12)

  const large = await fresh(SEARCHED_FILES)
  const search = async () => stalls.push(await longestStall(() => ask(large, { search: [NEEDLE] })))
  const searchTimes = await timeSideBySide([search, () => listAndRead(fs, large)], 1)
  reportRatio(`a search of ${SEARCHED_FILES} files, against listing and reading them`, searchTimes, 2)

  await askNext([await makeLargeRepository(await fresh(FILES_PER_FOLDER))])()
  note(`longest stall with ${TRACKED_FILES} files in git's index`, `${Math.round(stalls.at(-1))} ms`)

  const stall = Math.max(...stalls)
  report('longest stall in all these calls', `${Math.round(stall)} ms`, `≤ ${STALL_MS} ms`, stall <= STALL_MS)
  await host.unload()
}
