// Makes each npm command enough on a fresh clone. Plain JavaScript, because it starts on Node 20.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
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
// Only this section of the benchmark opens the web app.
const benchSetup = args.some((arg) => arg.includes('local-servers')) ? [BROWSER] : []
const COMMANDS = {
  bundle: [['scripts/bundle.ts']],
  demo: [['scripts/demo/main.ts', ...args]],
  test: [...CHECKS, BROWSER, ['node_modules/vitest/vitest.mjs', 'run', ...args]],
  bench: [...benchSetup, ['--expose-gc', 'bench/main.ts', ...args]],
  screenshots: [BROWSER, ['scripts/screenshots.ts']],
}

function fail(message) {
  console.error(message)
  process.exit(1)
}

function run(program, programArgs, options = {}) {
  const { status, error } = spawnSync(program, programArgs, { cwd: root, stdio: 'inherit', ...options })
  if (error) fail(`Could not run ${program}: ${error.message}`)
  if (status !== 0) process.exit(status ?? 1)
}

/** DSH needs Node 22.19 or newer, and not 23. Those also run TypeScript as it is. */
function suitableNode() {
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
  run('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', '--override-channels', 'nodejs=24'])
  return node
}

function installOnce(folder, lockFile, what, install) {
  const stampPath = join(folder, 'node_modules', '.installed-lock')
  const stamp = createHash('sha256')
    .update(readFileSync(join(folder, lockFile)))
    .digest('hex')
  if (existsSync(stampPath) && readFileSync(stampPath, 'utf8') === stamp) return
  console.error(`Installing ${what} ...`)
  install()
  writeFileSync(stampPath, stamp)
}

const npm = process.env.npm_execpath
if (!npm || !COMMANDS[command]) fail(`Use npm run with one of: ${Object.keys(COMMANDS).join(', ')}.`)

const node = suitableNode()
process.env.PATH = dirname(node) + delimiter + process.env.PATH
installOnce(root, 'package-lock.json', 'the build tools', () =>
  run(node, [npm, 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']),
)
if (command !== 'bundle') {
  const host = join(root, 'test', 'host')
  const pnpm = join(
    root,
    'node_modules',
    'pnpm',
    JSON.parse(readFileSync(join(root, 'node_modules/pnpm/package.json'))).bin.pnpm,
  )
  installOnce(host, 'pnpm-lock.yaml', 'DSH into test/host', () =>
    run(node, [pnpm, 'install', '--frozen-lockfile', '--ignore-scripts', '--config.confirmModulesPurge=false'], {
      cwd: host,
    }),
  )
}
for (const step of COMMANDS[command]) run(node, step)
