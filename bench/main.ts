import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { availableParallelism, cpus, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { MODEL_OPTIONS } from '../scripts/demo/models.ts'
import { pack } from '../scripts/pack.ts'
import { loadCases } from './corpus.ts'

const SECTIONS = [
  'conversion-scores',
  'hard-files',
  'pages',
  'pdf-scores',
  'other-converters',
  'conversion-speed',
  'host-load',
  'folders',
  'tokens',
  'parts',
  'scans',
  'screenshots',
  'long-pdfs',
  'search',
  'repositories',
  'sql',
  'fields',
  'diff',
  'checking',
  'task',
  'soak',
]
/** These download programs and a model, so they run only when named. */
const ON_REQUEST = ['local-servers', 'local-model']

const { values: options, positionals } = parseArgs({
  options: {
    ...MODEL_OPTIONS,
    only: { type: 'string' },
    filings: { type: 'string' },
    answers: { type: 'string' },
    scans: { type: 'string' },
    tables: { type: 'string' },
    cases: { type: 'string' },
    samples: { type: 'string' },
    python: { type: 'string' },
    set: { type: 'string' },
    replies: { type: 'string' },
    verbose: { type: 'boolean' },
  },
  allowPositionals: true,
})
const sections = options.model ? ['own-model'] : (options.only?.split(',') ?? SECTIONS)
if (!options.model && !sections.every((name) => [...SECTIONS, ...ON_REQUEST].includes(name))) {
  console.error(`--only takes some of: ${[...SECTIONS, ...ON_REQUEST].join(', ')}`)
  process.exit(1)
}

const asTyped = (path) => resolve(process.env.INIT_CWD ?? '.', path)
for (const name of ['filings', 'answers', 'scans', 'tables', 'cases'].filter((each) => options[each])) {
  options[name] = asTyped(options[name])
  if (!existsSync(join(options[name], 'cases.json'))) {
    console.error(`--${name} takes a folder that holds a cases.json, and ${options[name]} has none.`)
    process.exit(1)
  }
}

for (const name of ['samples', 'replies']) options[name] &&= asTyped(options[name])

if (sections.length > 1) {
  const flags = Object.entries(options).filter(([name]) =>
    ['filings', 'answers', 'scans', 'tables', 'cases', 'samples', 'python', 'set', 'replies', 'verbose'].includes(name),
  )
  const passedOn = [
    ...flags.map(([name, value]) => (value === true ? `--${name}` : `--${name}=${value}`)),
    ...positionals,
  ]
  // A process for each, so that none is measured on a heap that another has grown.
  for (const name of sections) {
    const { status } = spawnSync(
      process.execPath,
      [...process.execArgv, process.argv[1], '--only', name, ...passedOn],
      { stdio: 'inherit' },
    )
    if (status !== 0) process.exitCode = 1
  }
} else await runSection(sections[0])

async function runSection(name) {
  const corpus = positionals[0] && asTyped(positionals[0])
  const machine = `Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}`
  const files = corpus ? 'the corpus' : 'generated files'
  console.log(
    `\n${name} (${{ checking: 'labelled answers', search: 'labelled questions', repositories: 'installed packages', scans: 'pictures of pages', screenshots: 'pages that a browser renders', sql: 'tables', 'long-pdfs': 'the filings' }[name] ?? files}; ${machine})`,
  )
  const scratch = await mkdtemp(join(tmpdir(), 'dsh-squeeze-'))
  try {
    const { run } = await import(`./${name}.ts`)
    await run({ cases: await loadCases(corpus), packed: await pack(scratch), scratch, options })
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}
