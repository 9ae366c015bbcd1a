// Installs Chromium on a machine that has no browser for the tests.
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { findBrowser } from './dsh/find-browser.ts'
import { ROOT } from './pack.ts'

/** A machine that has just started is often still updating itself. */
const APT_LOCK_WAIT_SECONDS = 180

const hasApt = process.getuid?.() === 0 && !spawnSync('apt-get', ['--version']).error

function run(program: string, args: string[]): void {
  spawnSync(program, args, {
    stdio: ['ignore', 'ignore', 'inherit'],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  })
}

function installWithApt(): void {
  console.error('Installing Chromium with apt ...')
  const options = ['-qq', '-o', `DPkg::Lock::Timeout=${APT_LOCK_WAIT_SECONDS}`]
  run('apt-get', [...options, 'update'])
  // Not every release has the shell, which is the smaller and faster of the two.
  for (const name of ['chromium-headless-shell', 'chromium']) {
    if (!findBrowser()) run('apt-get', [...options, 'install', '-y', '--no-install-recommends', name])
  }
}

function installWithPlaywright(): void {
  console.error("Downloading Chromium into Playwright's cache ...")
  const cli = join(ROOT, 'node_modules/playwright-core/cli.js')
  run(process.execPath, [cli, 'install', '--no-shell', ...(hasApt ? ['--with-deps'] : []), 'chromium'])
}

try {
  if (hasApt && !findBrowser()) installWithApt()
  if (!findBrowser()) installWithPlaywright()
  if (!findBrowser()) throw new Error('No browser could be installed. Install Chrome, Edge or Chromium, and try again.')
} catch (error) {
  console.error((error as Error).message)
  process.exitCode = 1
}
