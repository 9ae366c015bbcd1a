import { spawnSync } from 'node:child_process'
import { mkdtemp, rm } from 'node:fs/promises'
import { availableParallelism, cpus, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { MODEL_OPTIONS } from '../scripts/demo/models.ts'
import { pack } from '../scripts/pack.ts'
import { loadCases } from './corpus.ts'

const SECTIONS = [
  'conversion-scores',
  'conversion-speed',
  'host-load',
  'folders',
  'tokens',
  'parts',
  'checking',
  'task',
  'soak',
]

const { values: options, positionals } = parseArgs({
  options: { ...MODEL_OPTIONS, only: { type: 'string' } },
  allowPositionals: true,
})
const sections = options.model ? ['own-model'] : (options.only?.split(',') ?? SECTIONS)
if (!options.model && !sections.every((name) => SECTIONS.includes(name))) {
  console.error(`--only takes some of: ${SECTIONS.join(', ')}`)
  process.exit(1)
}

if (sections.length > 1) {
  // A process for each, so that none is measured on a heap that another has grown.
  for (const name of sections) {
    const { status } = spawnSync(
      process.execPath,
      [...process.execArgv, process.argv[1], ...positionals, '--only', name],
      { stdio: 'inherit' },
    )
    if (status !== 0) process.exitCode = 1
  }
} else await runSection(sections[0])

async function runSection(name) {
  const corpus = positionals[0] && resolve(process.env.INIT_CWD ?? '.', positionals[0])
  const machine = `Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}`
  console.log(`\n${name} (${corpus ? 'the corpus' : 'generated files'}; ${machine})`)
  const scratch = await mkdtemp(join(tmpdir(), 'dsh-squeeze-'))
  try {
    const { run } = await import(`./${name}.ts`)
    await run({ cases: await loadCases(corpus), packed: await pack(scratch), scratch, options })
  } finally {
    await rm(scratch, { recursive: true, force: true })
  }
}
