import { execFileSync } from 'node:child_process'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { convertCase } from './corpus.ts'
import { scorePage } from './pages.ts'
import { scorePdf } from './pdf-scores.ts'
import { note } from './report.ts'

const SAMPLES = [
  { kind: 'pages', ending: '.html.gz', score: scorePage, others: ['trafilatura'] },
  { kind: 'pdfs', ending: '.pdf', score: scorePdf, others: ['pymupdf4llm', 'markitdown'] },
]

/** Scores and CPU time on each sample's untouched third, with the other converters of the Python that `--python` names. */
export async function run({ options: { samples, python } }) {
  if (!samples || !python) return note('skipped', 'it needs --samples <folder> and --python <program>')
  for (const { kind, ending, score, others } of SAMPLES) {
    const truths = JSON.parse(await readFile(join(samples, kind, 'truth.json'), 'utf8'))
    const ids = Object.keys(truths)
      .sort()
      .filter((_, index) => index % 3 === 2)
    const paths = ids.map((id) => join(samples, kind, id + ending))
    for (const name of ['ours', ...others]) {
      const { texts, seconds } = name === 'ours' ? await ours(paths) : theirs(python, name, paths)
      const scores = texts.map((text, index) => score(text, truths[ids[index]]))
      note(`${ids.length} ${kind}, ${name}`, `${means(scores)}, ${seconds.toFixed(1)} s of CPU`)
    }
  }
}

async function ours(paths) {
  const started = process.cpuUsage()
  const texts = []
  for (const path of paths) {
    const stored = await readFile(path)
    const file = path.replace(/\.gz$/, '')
    const document = await convertCase({ file, bytes: file === path ? stored : gunzipSync(stored) }).catch(
      () => undefined,
    )
    texts.push(document?.text ?? '')
  }
  const { user, system } = process.cpuUsage(started)
  return { texts, seconds: (user + system) / 1e6 }
}

function theirs(python, name, paths) {
  const script = join(import.meta.dirname, 'other-converters.py')
  const printed = execFileSync(python, [script, name, ...paths], { encoding: 'utf8', maxBuffer: 2 ** 28 })
  return JSON.parse(printed.trim().split('\n').at(-1))
}

function means(scores) {
  const measures = Map.groupBy(
    scores.flatMap(Object.entries).filter(([, value]) => value !== undefined),
    ([name]) => name,
  )
  const mean = (entries) => entries.reduce((total, [, value]) => total + value, 0) / entries.length
  return [...measures].map(([name, entries]) => `${name} ${mean(entries).toFixed(3)}`).join(', ')
}
