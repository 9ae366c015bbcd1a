import { mkdtemp, rm } from 'node:fs/promises'
import { availableParallelism, cpus, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { MODEL_OPTIONS } from '../scripts/demo/models.ts'
import { pack } from '../scripts/pack.ts'
import { loadCases } from './corpus.ts'

const SECTIONS = ['conversion-scores', 'conversion-speed', 'host-load', 'tokens', 'parts', 'checking', 'task', 'soak']

const { values: options, positionals } = parseArgs({ options: { ...MODEL_OPTIONS, only: { type: 'string' } }, allowPositionals: true })
const sections = options.model ? ['own-model'] : (options.only?.split(',') ?? SECTIONS)
if (!options.model && !sections.every((name) => SECTIONS.includes(name))) {
  console.error(`--only takes some of: ${SECTIONS.join(', ')}`)
  process.exit(1)
}

const corpus = positionals[0] && resolve(process.env.INIT_CWD ?? '.', positionals[0])
const cases = await loadCases(corpus)
const scratch = await mkdtemp(join(tmpdir(), 'dsh-squeeze-'))
try {
  const packed = await pack(scratch)
  console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}; ${corpus ? 'the corpus' : 'generated files'}`)
  for (const name of sections) {
    console.log(`\n${name}`)
    await (await import(`./${name}.ts`)).run({ cases, packed, scratch, options })
  }
} finally {
  await rm(scratch, { recursive: true, force: true })
}
