// Makes each npm command enough on a fresh clone. Plain JavaScript, because it starts on Node 20.
import { spawn, spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const [command, ...args] = process.argv.slice(2)

const CHECKS = [
  ['node_modules/@biomejs/biome/bin/biome', 'check', '--error-on-warnings'],
  ['node_modules/typescript/bin/tsc'],
]
const BROWSER = ['scripts/ensure-browser.ts']
const VITEST = ['node_modules/vitest/vitest.mjs', 'run']
/** Left to `npm test`: the first takes minutes, and the others use the file service of an installed DSH. */
const NOT_QUICK = ['regular-expressions', 'bad-entries', 'git-ignore'].map(
  (name) => `--exclude=test/unit/${name}.test.ts`,
)
// Only this section of the benchmark opens the web app.
const benchSetup = args.some((arg) => arg.includes('local-servers')) ? [BROWSER] : []
/** The steps in `setup` run side by side with the install of DSH, since the installs mostly wait for the network. */
const COMMANDS = {
  bundle: { main: ['scripts/bundle.ts'] },
  demo: { needsDsh: true, main: ['scripts/demo/main.ts', ...args] },
  test: { needsDsh: true, setup: [...CHECKS, BROWSER], main: [...VITEST, ...args] },
  'test:quick': { main: [...VITEST, '--project=unit', ...NOT_QUICK, ...args] },
  bench: { needsDsh: true, setup: benchSetup, main: ['--expose-gc', 'bench/main.ts', ...args] },
  screenshots: { needsDsh: true, setup: [BROWSER], main: ['scripts/screenshots.ts'] },
}

function fail(message) {
  console.error(message)
  process.exit(1)
}

/** Resolves with the exit code. */
async function run(program, programArgs, cwd = root) {
  const child = spawn(program, programArgs, { cwd, stdio: 'inherit' })
  const [code] = await once(child, 'exit').catch((error) => fail(`Could not run ${program}: ${error.message}`))
  return code ?? 1
}

/** Lets every step end before it gives up, so that no install is left half done. */
async function requireSuccess(...steps) {
  const failure = (await Promise.all(steps)).find((code) => code !== 0)
  if (failure) process.exit(failure)
}

/** DSH needs Node 22.19 or newer, and not 23. Those also run TypeScript as it is. */
async function suitableNode() {
  const [major, minor] = process.versions.node.split('.').map(Number)
  if (major >= 24 || (major === 22 && minor >= 19)) return process.execPath
  const prefix = join(root, '.toolchain')
  const node = process.platform === 'win32' ? join(prefix, 'node.exe') : join(prefix, 'bin', 'node')
  if (existsSync(node)) return node
  if (spawnSync('micromamba', ['--version']).error) {
    fail(
      `This is Node ${process.versions.node}, and DSH needs 22.19 or newer. Install Node 24 from https://nodejs.org, or install micromamba and this command will fetch it.`,
    )
  }
  console.error('Fetching Node 24 from conda-forge into .toolchain ...')
  const create = ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', '--override-channels', 'nodejs=24']
  await requireSuccess(run('micromamba', create))
  return node
}

async function installOnce(folder, lockFile, what, installArgs) {
  const stampPath = join(folder, 'node_modules', '.installed-lock')
  const stamp = createHash('sha256')
    .update(readFileSync(join(folder, lockFile)))
    .digest('hex')
  if (existsSync(stampPath) && readFileSync(stampPath, 'utf8') === stamp) return 0
  console.error(`Installing ${what} ...`)
  const code = await run(node, installArgs, folder)
  if (code === 0) writeFileSync(stampPath, stamp)
  return code
}

function installTools() {
  const options = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']
  return installOnce(root, 'package-lock.json', 'the build tools', [npm, 'ci', ...options])
}

function installDsh() {
  const folder = join(root, 'node_modules', 'pnpm')
  const pnpm = join(folder, JSON.parse(readFileSync(join(folder, 'package.json'))).bin.pnpm)
  const options = ['--frozen-lockfile', '--ignore-scripts', '--config.confirmModulesPurge=false']
  return installOnce(join(root, 'test', 'host'), 'pnpm-lock.yaml', 'DSH into test/host', [pnpm, 'install', ...options])
}

const npm = process.env.npm_execpath
if (!npm || !COMMANDS[command]) fail(`Use npm run with one of: ${Object.keys(COMMANDS).join(', ')}.`)

const { needsDsh, setup = [], main } = COMMANDS[command]
const node = await suitableNode()
process.env.PATH = dirname(node) + delimiter + process.env.PATH
await requireSuccess(installTools())
await requireSuccess(needsDsh ? installDsh() : 0, ...setup.map((step) => run(node, step)))
await requireSuccess(run(node, main))
